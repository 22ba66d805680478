"""Counts each index's fresh, stale and failed documents, a group of indices at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from enricher.batching import batched
from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.documents import ShardQuery, all_of
from enricher.engine.errors import EngineError, UnreachableError, is_unoffered
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mappings
from enricher.engine.shards import read_checkpoints
from enricher.enrichment.output_fields import SUBJECT_LABELS
from enricher.enrichment.profile import Profile
from enricher.pipeline.scan.checkpoints import rough_size
from enricher.pipeline.scan.pager import Pager
from enricher.pipeline.setup import learning, preflight, tenants, writers
from enricher.pipeline.state import cursors, failures
from enricher.pipeline.state.profiles import Scope, UnfitIndexError
from enricher.types import Json

# Only its text shows that a tagged document was edited, so only so many are read of an index.
_MOST_READ = 20_000
# Short ranges of sequence numbers share a request, up to this many numbers in all.
_SHORT_RANGES = 250
# How many failed documents one request looks up.
_LOOKED_UP = 500
# The most reasons of failure that an index lists, and the most ids for each.
_MOST_REASONS = 5
_MOST_EXAMPLES = 10

# An index, and the sequence numbers after the first up to the second.
Range = tuple[Index, int, int]


@dataclass(frozen=True)
class Failure:
    """One reason for which documents failed, with their number and some of their ids."""

    reason: str
    count: int
    example: str
    examples: list[str]


@dataclass
class IndexStatus:
    """One index's counts, in which every document is `fresh`, `stale` or `failed`.

    The counts are None where they could not be read, and `problem` then says why.
    `lag` counts writes that the watcher has not passed, or under an alias's filter the documents
    that they wrote; None if no watcher has run, or stats are refused.
    `exact` is false when there were too many of those writes to check, so more may be stale.
    `fields` counts the documents that have people, subjects and so on, if the profile gives those.
    """

    index: str
    documents: int | None = None
    fresh: int | None = None
    stale: int | None = None
    failed: int | None = None
    exact: bool = True
    lag: int | None = None
    watcher: str | None = None
    statuses: dict[str, int] = field(default_factory=dict)
    languages: dict[str, int] = field(default_factory=dict)
    fields: dict[str, int] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    problem: str | None = None
    warnings: list[str] = field(default_factory=list)
    advice: str | None = None

    @property
    def coverage(self) -> float | None:
        if self.fresh is None:
            return None
        return round(self.fresh / self.documents, 4) if self.documents else 1.0


def status(cluster: Cluster, scope: Scope) -> list[IndexStatus]:
    """Each index's status, as search sees it: none of the user's indices is refreshed."""

    def of(group: Sequence[Index]) -> list[IndexStatus]:
        try:
            return _statuses(cluster, scope.profile, group)
        except EngineError as error:
            if len(group) == 1 or isinstance(error, UnreachableError):
                return [IndexStatus(each.name, exact=False, problem=str(error)) for each in group]
        # One index in trouble fails the requests of all, so find it.
        return of(group[: len(group) // 2]) + of(group[len(group) // 2 :])

    statuses = [each for group in indices.groups(scope.indices) for each in of(group)]
    if statuses and all(each.documents is None for each in statuses):
        return statuses  # The cluster may be away, and each question would wait.
    with suppress(EngineError):  # The counts stand without advice.
        # Learning is the whole profile's affair, and its advice tells of all the documents.
        if statuses and not tenants.is_tenant(cluster, scope):
            total = sum(each.documents or 0 for each in statuses)
            statuses[-1].advice = tenants.advice(cluster, scope.profile) or learning.advice(
                scope.profile, total
            )
    return statuses + [
        IndexStatus(
            name, exact=False, problem=f"Index {name!r} is closed. Open it to have it tagged."
        )
        for name in indices.closed(cluster, scope.name)
    ]


def count_failed(cluster: Cluster, scope: Scope) -> int:
    profile = scope.profile
    recorded = _recorded_failures(cluster, profile, scope.indices).values()
    marked = all_of(profile.current_query, _failed_query(profile))
    return documents.count(cluster, scope.indices, marked) + sum(
        f.count for r in recorded for f in r
    )


def _failed_query(profile: Profile) -> Json:
    return {"term": {profile.output.meta_path("status"): "failed"}}


def _statuses(cluster: Cluster, profile: Profile, group: Sequence[Index]) -> list[IndexStatus]:
    mappings = read_mappings(cluster, group)
    mapped = [i for i in group if preflight.has_our_mapping(profile, mappings[i.name])]
    buckets = documents.by_index(cluster, mapped, _aggregations(profile))
    buckets |= documents.by_index(cluster, [i for i in group if i not in mapped], {})
    recorded = _recorded_failures(cluster, profile, group)
    statuses = {
        i.name: IndexStatus(i.name, problem=_problem(profile, i, mappings[i.name])) for i in group
    }
    edited = _count_edited(cluster, profile, group, statuses)
    for name, warning in writers.warnings(cluster, profile, group):
        statuses[name].warnings.append(warning)
    for name, each in statuses.items():
        bucket = buckets.get(name, {})
        current = bucket.get("current", {})
        marked = current.get("failed", {})
        each.statuses, each.languages = _counts(current, "statuses"), _counts(current, "languages")
        each.fields = {
            n: current.get(n, {}).get("doc_count", 0)
            for n in profile.output.extras
            if n != SUBJECT_LABELS
        }
        each.failures = [
            Failure(reason["key"], reason["doc_count"], ids[0], ids)
            for reason in marked.get("reasons", {}).get("buckets", [])
            for ids in [[hit["_id"] for hit in reason["example"]["hits"]["hits"]]]
        ] + recorded[name][:_MOST_REASONS]
        total, tagged, failed = (part.get("doc_count", 0) for part in (bucket, current, marked))
        each.documents, each.fresh = total, tagged - failed - edited[name]
        each.failed = failed + sum(failure.count for failure in recorded[name])
        each.stale = max(0, total - each.fresh - each.failed)
    return list(statuses.values())


def _problem(profile: Profile, index: Index, mapping: Json) -> str | None:
    try:
        preflight.check(profile, index, mapping)
    except UnfitIndexError as error:
        return str(error)
    return index.write_block and f"Index {index.name!r} has {index.write_block} set."


def _aggregations(profile: Profile) -> Json:
    def terms(name: str, size: int) -> Json:
        return {"terms": {"field": profile.output.meta_path(name), "size": size}}

    example = {"example": {"top_hits": {"size": _MOST_EXAMPLES, "_source": False}}}
    failed = {
        "filter": _failed_query(profile),
        "aggs": {"reasons": terms("reason", _MOST_REASONS) | {"aggs": example}},
    }
    inner = {"statuses": terms("status", 10), "languages": terms("language", 50), "failed": failed}
    for name in profile.output.extras:
        inner[name] = {"filter": {"exists": {"field": profile.output.extra(name)}}}
    return {"current": {"filter": profile.current_query, "aggs": inner}}


def _counts(bucket: Json, name: str) -> dict[str, int]:
    return {each["key"]: each["doc_count"] for each in bucket.get(name, {}).get("buckets", [])}


def _recorded_failures(
    cluster: Cluster, profile: Profile, group: Sequence[Index]
) -> dict[str, list[Failure]]:
    """Each index's failures that are kept in the state index, the commonest first."""
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], list[str]] = defaultdict(list)
    standing: dict[str, list[Json]] = defaultdict(list)
    for index, record, stands in failures.review(cluster, group):
        if stands and record.body["digest"] == profile.stamp:
            standing[index.name].append(record.body)
    for index in group:
        for failure in _inside_filter(cluster, index, standing[index.name]):
            counts[key := (index.name, failure["reason"])] += 1
            if counts[key] <= _MOST_EXAMPLES:
                examples[key].append(failure["document"]["id"])
    recorded = defaultdict(list)
    for (name, reason), count in counts.most_common():
        ids = examples[name, reason]
        recorded[name].append(Failure(reason, count, ids[0], ids))
    return recorded


def _inside_filter(cluster: Cluster, index: Index, recorded: list[Json]) -> Iterator[Json]:
    """The recorded failures of the documents that the index's alias shows."""
    if not index.filter:
        yield from recorded
        return
    for start in range(0, len(recorded), _LOOKED_UP):
        part = recorded[start : start + _LOOKED_UP]
        ids = {"ids": {"values": [each["document"]["id"] for each in part]}}
        body = {"query": all_of(index.filter, ids), "size": index.result_window, "_source": False}
        hits = documents.search(cluster, index.name, body)["hits"]["hits"]
        # Tenants with a routing of their own may use one id.
        shown = {(hit["_id"], hit.get("_routing")) for hit in hits}
        yield from (e for e in part if (e["document"]["id"], e["document"]["routing"]) in shown)


def _count_edited(
    cluster: Cluster, profile: Profile, group: Sequence[Index], statuses: dict[str, IndexStatus]
) -> Counter[str]:
    """Counts the tagged documents whose text has changed, among those beyond the cursors."""
    return Counter(
        name
        for shard, ranges in _beyond_cursors(cluster, profile, group, statuses).items()
        for name, source in _read(cluster, profile, shard, ranges, statuses)
        if source[profile.output.meta].get("status") != "failed" and profile.is_stale(source)
    )


def _beyond_cursors(
    cluster: Cluster, profile: Profile, group: Sequence[Index], statuses: dict[str, IndexStatus]
) -> dict[int, list[Range]]:
    """The ranges that no watcher has passed, by shard number. It notes each index's lag."""
    try:
        checkpoints = read_checkpoints(cluster, indices.names(group))
    except EngineError as error:
        if not is_unoffered(error):
            raise
        checkpoints = {}
    ranges: dict[int, list[Range]] = defaultdict(list)
    for index, stored in zip(group, cursors.load_many(cluster, profile, group), strict=True):
        ends = checkpoints.get(index.uuid, {}) if index.has_seq_nos else {}
        shards = {s: cursors.aligned(stored.shards.get(s), end, False) for s, end in ends.items()}
        each = statuses[index.name]
        each.exact = len(ends) == index.shards
        if stored.shards and ends:
            each.lag = sum(
                _lag(cluster, index, shard, cursor.live, ends[shard].seq_no)
                for shard, cursor in shards.items()
            )
            each.watcher = stored.owner
        for shard, cursor in shards.items():
            both = (cursor.live, ends[shard].seq_no), (cursor.backlog, cursor.backlog_end)
            if profile.has_unchecked_edits:
                both = (-1, ends[shard].seq_no), (0, 0)  # The change may affect any document.
            ranges[shard] += [(index, after, end) for after, end in both if after < end]
    return ranges


def _lag(cluster: Cluster, index: Index, shard: int, after: int, end: int) -> int:
    """A shard's writes in a range of sequence numbers; under a filter, its documents there."""
    if not index.filter or end <= after:
        return end - after
    written = all_of(index.filter, {"range": {"_seq_no": {"gt": after, "lte": end}}})
    body = {"query": written, "size": 0, "track_total_hits": True}
    answer = documents.search(cluster, index.name, body, f"_shards:{shard}")
    return int(answer["hits"]["total"]["value"])


def _read(
    cluster: Cluster,
    profile: Profile,
    shard: int,
    ranges: Sequence[Range],
    statuses: dict[str, IndexStatus],
) -> Iterator[tuple[str, Json]]:
    """Yields the index and source of the tagged documents in the ranges.

    Where there are too many to read, it marks the index's status as not exact.
    """
    fields, tagged = profile.read_fields, profile.current_query
    short = [
        (i, after, end)
        for i, after, end in ranges
        if end - after <= _SHORT_RANGES <= i.result_window
    ]
    for together in batched(short, lambda each: each[2] - each[1], len(short), _SHORT_RANGES):
        yield from documents.in_ranges(cluster, shard, together, fields, tagged)
    for index, position, end in (each for each in ranges if each not in short):
        pager, left = (
            Pager(cluster, ShardQuery(index, shard, fields, tagged)),
            _MOST_READ // index.shards,
        )
        while position < end and left > 0:
            read, position = pager.read(position, end)
            pager.fit(len(read), sum(map(rough_size, read)))
            left -= len(read)
            yield from ((index.name, each.source) for each in read)
        statuses[index.name].exact &= position >= end
