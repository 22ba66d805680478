"""`remove`: retires a profile, then takes our fields out of its documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from enricher.connect import record
from enricher.engine import by_query, documents, indices, rewrites, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Ref, ShardQuery, Whole
from enricher.engine.errors import Outcome, UnavailableError
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mapping
from enricher.engine.shards import refresh_if_allowed
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.scan.checkpoints import visible_checkpoints, walk
from enricher.pipeline.setup import harms, preflight
from enricher.pipeline.setup.preflight import check_unblocked
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import NoProfileError
from enricher.pipeline.write.retry import obstacle, retry_writes
from enricher.types import Json, Progress

# A worker checks its profile right before it writes. This outlasts a write already on its way.
_SETTLE = 2.0
# How often an index is cleared before we give up on writers that put our fields back.
_MOST_ROUNDS = 20


@dataclass(frozen=True)
class Removal:
    """What `remove` would take out: a profile, and our fields in so many documents.

    `connected` are its names whose pipelines in the engine call our service.
    """

    profile: Profile
    indices: list[Index]
    documents: int
    connected: list[str]


def plan(cluster: Cluster, name: str, keep_fields: bool, ignore_versions: bool = False) -> Removal:
    """Finds what there is to remove, and refuses what could not be finished."""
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
    covered = (
        [] if keep_fields else [replace(i, filter=None) for i in indices.granted(cluster, name)]
    )
    tagged = []
    total = 0
    for index in covered:
        if profiles.holder(cluster, index) not in (None, name):
            continue
        # First, as field-level security can hide our own fields, from the mapping too.
        with _or_keep_fields():
            preflight.check_sees_all(cluster, index)
        mapping = read_mapping(cluster, index.name)
        if profile.output.meta not in preflight.our_fields(mapping):
            continue
        refresh_if_allowed(cluster, index.name)
        if count := documents.count(cluster, [index], profile.output.tagged_query):
            with _or_keep_fields():
                preflight.check_rewritable(cluster, index, mapping)
                check_unblocked(index)
                if preflight.keeps_versions(profile, index, mapping):
                    _check_versions(cluster, profile, index, mapping, ignore_versions)
        tagged.append(index)
        total += count
    return Removal(profile, tagged, total, record.names_of(cluster, profile.name))


def _check_versions(
    cluster: Cluster, profile: Profile, index: Index, mapping: Json, may_raise: bool
) -> None:
    harm = harms.of_keeping_versions(index, mapping)
    if not harm:
        writes.probe(cluster, index.name, preflight.must_delete(profile, index))
    elif not may_raise:
        raise EnricherError(
            f"Index {index.name!r} {harm}, unless _version is raised. If no writer sets versions, "
            "pass --ignore-versions."
        )


@contextmanager
def _or_keep_fields() -> Iterator[None]:
    try:
        yield
    except EnricherError as error:
        raise EnricherError(f"{error} Or pass --keep-fields.") from None


def remove(
    cluster: Cluster, removal: Removal, progress: Progress, clock: Clock | None = None
) -> int:
    """Returns the documents cleared. If interrupted, a second call finishes the work."""
    clock = clock or Clock()
    profile = profiles.change(
        cluster,
        removal.profile.name,
        lambda stored: replace(stored or removal.profile, retired=True),
    )
    if removal.indices:
        clock.sleep(_SETTLE)
    cleared = 0
    for index in removal.indices:
        for count in _clear(cluster, clock, profile, index):
            cleared += count
            progress(cleared, max(cleared, removal.documents))
    retry_outages(clock, partial(profiles.forget, cluster, profile))
    return cleared


def _clear(cluster: Cluster, clock: Clock, profile: Profile, index: Index) -> Iterator[int]:
    """Clears one index, and yields how many documents each request cleared."""

    # A partial update can only null a field, so each document is written whole.
    mapping = retry_outages(clock, partial(read_mapping, cluster, index.name))
    can_keep = not harms.of_keeping_versions(index, mapping)  # Else the user has let it rise.
    keeps = can_keep and preflight.keeps_versions(profile, index, mapping)
    whole = rewrites.rewrite if keeps else writes.replace

    def allowed() -> bool:
        by_query.check_free(cluster, [index])
        return indices.still_exists(cluster, index)

    def strip(page: list[Document]) -> dict[Ref, writes.Result]:
        pending = [whole(each, profile.output.removed_from(each.source)) for each in page]
        results = retry_writes(cluster, clock, index, pending, allowed)
        if reason := obstacle(results):
            raise UnavailableError(f"Index {index.name!r} takes no writes now: {reason}.")
        return results

    problem = "writers keep putting them back"
    for _ in range(_MOST_ROUNDS):
        checkpoints = retry_outages(clock, partial(visible_checkpoints, cluster, index))
        query_of = partial(
            ShardQuery, index, wanted=Whole.of(index), query=profile.output.tagged_query
        )
        seen = refused = 0
        for page in walk(cluster, clock, query_of, checkpoints):
            ours = [each for each in page if profile.output.stored_meta(each.source)]
            results = retry_outages(clock, partial(strip, ours))
            yield sum(each.outcome is Outcome.WRITTEN for each in results.values())
            seen += len(ours)
            for ref, each in results.items():
                if each.outcome is Outcome.REJECTED:
                    refused, problem = refused + 1, f"document {ref.id!r}: {each.reason}"
        if not seen:
            return
        if seen == refused:
            break
        if None in checkpoints:
            clock.sleep(index.refresh_interval or 1)  # We may not refresh, so wait for the engine.
    raise EnricherError(
        f"Some documents of {index.name!r} still have our fields ({problem}). Mend that and run "
        "`enricher remove` again, or pass --keep-fields."
    )
