"""`remove`: retires a profile, then takes our two fields out of its documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from enricher.engine import documents, indices, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Scan
from enricher.engine.errors import Outcome, UnavailableError
from enricher.engine.indices import Index
from enricher.enrichment.output_fields import our_meta, tagged_query, without_stamp
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.backfill.rounds import check_unblocked, visible_marks, walk
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.setup import preflight
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import NoProfileError
from enricher.pipeline.write import retry

# A worker checks its profile right before it writes. This outlasts a write already on its way.
_SETTLE = 2.0
_MOST_ROUNDS = 20


@dataclass(frozen=True)
class Removal:
    profile: Profile
    indices: list[Index]
    documents: int


def plan(cluster: Cluster, name: str, keep_fields: bool) -> Removal:
    """Refuses now what could not be finished, while the profile is still whole."""
    profile = profiles.load(cluster, name)
    if profile is None:
        covering = profiles.sharing(cluster, profiles.existing(cluster, name))
        if not covering:
            raise NoProfileError(
                f"{name!r} has no profile to remove; `enricher status` lists those there are. To "
                "take out fields that outlived their profile, run `enricher init` on it first."
            )
        whole = covering[0][0].name
        raise NoProfileError(
            f"{name!r} is covered by the profile of {whole!r}. Run: enricher remove '{whole}'"
        )
    # No filter: a document may have left the alias since it was tagged.
    found = [] if keep_fields else [replace(i, filter=None) for i in indices.resolve(cluster, name)]
    tagged = []
    total = 0
    for index in found:
        mapping = indices.mapping(cluster, index.name)
        if not preflight.has_our_mapping(profile, mapping) or profiles.holder(
            cluster, index
        ) not in (
            None,
            name,
        ):
            continue
        indices.refresh_if_allowed(cluster, index.name)
        if count := documents.count(cluster, index.name, tagged_query(profile)):
            try:
                preflight.check_rewritable(index, mapping)
                check_unblocked(index)
            except EnricherError as error:
                raise EnricherError(f"{error} Or pass --keep-fields.") from None
        tagged.append(index)
        total += count
    return Removal(profile, tagged, total)


def remove(
    cluster: Cluster, clock: Clock, removal: Removal, progress: Callable[[int], None]
) -> None:
    """If interrupted, the profile stays retired, and a second call finishes the work."""
    profile = profiles.change(
        cluster,
        removal.profile.name,
        lambda stored: replace(stored or removal.profile, retired=True),
    )
    if removal.indices:
        clock.sleep(_SETTLE)
    for index in removal.indices:
        _clear(cluster, clock, profile, index, progress)
    retry_outages(clock, partial(profiles.forget, cluster, profile))


def _clear(
    cluster: Cluster, clock: Clock, profile: Profile, index: Index, progress: Callable[[int], None]
) -> None:
    def strip(found: list[Document]) -> list[str]:
        """A partial update can only null a field, so each document is written whole."""
        pending = [writes.replace(each, without_stamp(profile, each.source)) for each in found]
        exists = partial(indices.still_exists, cluster, index.name, index.uuid)
        results = retry.write(cluster, clock, index.name, pending, exists)
        if reason := retry.obstacle(results):
            raise UnavailableError(f"Index {index.name!r} takes no writes now: {reason}.")
        progress(sum(each.outcome is Outcome.WRITTEN for each in results.values()))
        return [
            f"document {ref.id!r}: {each.reason}"
            for ref, each in results.items()
            if each.outcome is Outcome.REJECTED
        ]

    problem = "writers keep putting them back"
    for _ in range(_MOST_ROUNDS):
        marks = retry_outages(clock, partial(visible_marks, cluster, index))
        scan_of = partial(Scan, index, wanted="whole", query=tagged_query(profile))
        seen = refused = 0
        for found in walk(cluster, clock, scan_of, marks):
            ours = [each for each in found if our_meta(profile, each.source)]
            reasons = retry_outages(clock, partial(strip, ours))
            seen, refused = seen + len(ours), refused + len(reasons)
            problem = reasons[0] if reasons else problem
        if not seen:
            return
        if seen == refused:
            break
        if None in marks:
            clock.sleep(index.refresh_interval or 1)  # We may not refresh, so wait for the engine.
    raise EnricherError(
        f"Some documents of {index.name!r} still have our fields ({problem}). Mend that and run "
        "`enricher remove` again, or pass --keep-fields."
    )
