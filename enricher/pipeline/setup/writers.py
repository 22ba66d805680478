"""What an index's writers do that clashes with tagging, as far as the engine shows it."""

from collections.abc import Iterator, Sequence

from enricher.engine import by_query, documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.enrichment.profile import Profile
from enricher.types import Json

# How many of an index's oldest and newest documents have their versions looked at.
_SAMPLE = 20
# Fewer rewritten documents than this are no sign of a job that wipes tags.
_FEWEST = 5
# A document at this version or above has been written more than once.
_REWRITTEN_VERSION = 2
# Tags seem to be wiped if this share of an index is untagged, and the second share of the latest
# untagged documents has been rewritten.
_UNTAGGED_SHARE = 0.1
_REWRITTEN_SHARE = 0.8


def warnings(
    cluster: Cluster, profile: Profile, covered: Sequence[Index], tagged: bool = True
) -> Iterator[tuple[str, str]]:
    """Yields each index's name with a warning about its writers.

    Pass `tagged=False` before the first tagging, when missing tags mean nothing.
    """
    if profile.ingest_only:
        return
    yield from by_query.holds(cluster, covered).items()
    untagged = {"bool": {"must_not": profile.output.tagged_query}}
    aggs = {
        "oldest": _versions("asc"),
        "newest": _versions("desc"),
        "untagged": {"filter": untagged, "aggs": {"newest": _versions("desc")}},
    }
    for group in indices.groups(index for index in covered if index.has_seq_nos):
        for name, bucket in documents.by_index(cluster, group, aggs).items():
            external = _external(bucket)
            if external and profile.ignore_versions:
                yield (
                    name,
                    f"Its writers set {external}, and under --ignore-versions tagging raises "
                    "_version, so their later updates and deletes can be refused. Run: enricher "
                    f"init '{profile.name}' --no-ignore-versions",
                )
            elif tagged and not external and (warning := _wiping(bucket)):
                yield name, warning


def _versions(order: str) -> Json:
    shown = {"_source": False, "version": True, "seq_no_primary_term": True}
    return {"top_hits": {"size": _SAMPLE, "sort": documents.by_seq_no(order), **shown}}


def _external(bucket: Json) -> str | None:
    """Returns evidence of external versions: one higher than its shard has had writes."""
    for hit in (*bucket["newest"]["hits"]["hits"], *bucket["oldest"]["hits"]["hits"]):
        if hit["_version"] > hit["_seq_no"] + 1:
            return f"external versions (document {hit['_id']!r} has _version {hit['_version']})"
    return None


def _wiping(bucket: Json) -> str | None:
    """Returns a warning if a writer seems to wipe the tags by writing documents whole."""
    untagged = bucket["untagged"]
    hits = untagged["newest"]["hits"]["hits"]
    rewritten = sum(hit["_version"] >= _REWRITTEN_VERSION for hit in hits)
    if untagged["doc_count"] < _UNTAGGED_SHARE * bucket["doc_count"] or rewritten < max(
        _FEWEST, _REWRITTEN_SHARE * len(hits)
    ):
        return None
    return (
        f"{rewritten} of the {len(hits)} latest untagged documents have been written more than "
        "once. If they were tagged before, a job writes them whole, which wipes their tags each "
        "time: have it skip unchanged ones, send partial updates, or tag before indexing. See "
        "docs/guides/tagging.md."
    )
