"""The stamps of every profile that the state index has known, to tell when it has lost one.

A tagged document bears the stamp of its profile. If we do not know that stamp, tagging the document
again would replace its tags with those of other options, so only `init` may go on from there.
"""

from collections.abc import Sequence

from enricher.engine import documents, indices, state
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mappings
from enricher.engine.shards import refresh_writable
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.setup.preflight import our_metas
from enricher.types import Json

_KEY = "stamps"
# Older ones are dropped, as a query takes only so many terms.
_MOST_KEPT = 10_000


class UnknownProfileError(EngineError):
    """Documents were tagged under a profile that the state index does not have."""

    def __init__(self, cluster: Cluster, name: str) -> None:
        super().__init__(
            f"Documents of {name!r} were tagged under a profile that the state index "
            f"{cluster.state_index!r} does not have, so tagging now could undo its options, "
            "vocabulary and learning. If that index was lost, restore it from your latest "
            f"snapshot: POST /_snapshot/REPOSITORY/SNAPSHOT/_restore with "
            f'{{"indices": "{cluster.state_index}"}}. If it has another name, set '
            "ENRICHER_STATE_INDEX. To start afresh instead, run, with the options that you want: "
            f"enricher init '{name}'"
        )


def are_listed(cluster: Cluster, profile: Profile) -> bool:
    """Whether the profile's earlier stamps are known. One of format 1 or 2 came without them."""
    return profile.id in _read(cluster)["profiles"]


def check(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> None:
    """Raises UnknownProfileError if a document of a saved profile bears a stamp that we lack."""
    listed = _read(cluster)
    known = [*listed["stamps"], profile.stamp]
    if profile.id in listed["profiles"] and borne(cluster, covered, profile.output.meta, known):
        raise UnknownProfileError(cluster, profile.name)


def check_untagged(cluster: Cluster, name: str, covered: Sequence[Index]) -> None:
    """Raises unless indices that have no profile are free of our tags, under any target field."""
    mappings = read_mappings(cluster, covered)
    mapped = [index for index in covered if our_metas(mappings[index.name])]
    refresh_writable(cluster, mapped)
    if not (stamps := borne(cluster, mapped, None)):
        return
    if not set(stamps) <= set(_read(cluster)["stamps"]):
        raise UnknownProfileError(cluster, name)
    raise EnricherError(
        f"Documents of {name!r} have the tags of a removed profile, or of another index's, which "
        f"new options would replace. Run, with the options that you want: enricher init '{name}'"
    )


def accept(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> None:
    """Records the profile's stamp as known, and every stamp that its documents bear."""
    others = borne(cluster, covered, profile.output.meta, _read(cluster)["stamps"])
    note(cluster, [*others, profile.stamp], [profile.id])


def note(cluster: Cluster, stamps: Sequence[str], profile_ids: Sequence[str] = ()) -> None:
    """Adds stamps to the known ones, and ids to the profiles whose stamps are all known."""

    def noted(body: Json | None) -> Json:
        added = {"stamps": stamps, "profiles": profile_ids}
        return {
            name: list(dict.fromkeys([*(body or {}).get(name, []), *values]))[-_MOST_KEPT:]
            for name, values in added.items()
        }

    state.change(cluster, _KEY, noted)


def borne(
    cluster: Cluster, covered: Sequence[Index], meta: str | None, known: Sequence[str] = ()
) -> list[str]:
    """Returns the stamps that documents bear, other than those `known`.

    It reads the meta object named `meta`, or with None every meta object of ours.
    """
    mappings = read_mappings(cluster, covered)
    metas = {index.name: our_metas(mappings[index.name]) for index in covered}
    return [
        stamp
        for name in ([meta] if meta else set().union(*metas.values()))
        for group in indices.groups(index for index in covered if name in metas[index.name])
        for stamp in documents.values(cluster, group, f"{name}.profile", known)
    ]


def _read(cluster: Cluster) -> Json:
    record = state.read(cluster, _KEY)
    return record.body if record else {"stamps": [], "profiles": []}
