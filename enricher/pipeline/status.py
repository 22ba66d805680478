"""`status`: how much of an index is tagged, what failed and why, and the watcher's lag."""

from collections import Counter
from dataclasses import dataclass, field

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster, Json
from enricher.engine.documents import Scan, all_of
from enricher.engine.errors import EngineError, is_unoffered
from enricher.engine.indices import Checkpoint, Index
from enricher.enrichment.output_fields import Redo, current_query, is_stale
from enricher.enrichment.profile import Profile
from enricher.pipeline.backfill.rounds import rough_size
from enricher.pipeline.scan.pager import Pager
from enricher.pipeline.setup import preflight
from enricher.pipeline.state import cursors, failures
from enricher.pipeline.state.profiles import Scope, UnfitIndexError

# Only its text shows that a tagged document was edited, so only so many are read.
_MOST_READ = 20_000
_MOST_REASONS = 5


@dataclass(frozen=True)
class Failure:
    reason: str
    count: int
    example: str


@dataclass
class IndexStatus:
    """Every document is `fresh`, `stale` or `failed`.

    `lag` counts writes that the watcher has not passed; None if none has run, or stats are refused.
    `exact` is false when there were too many of those writes to check, so more may be stale.
    """

    index: str
    documents: int = 0
    fresh: int = 0
    stale: int = 0
    failed: int = 0
    exact: bool = True
    lag: int | None = None
    watcher: str | None = None
    statuses: dict[str, int] = field(default_factory=dict)
    languages: dict[str, int] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    problem: str | None = None

    @property
    def coverage(self) -> float:
        return self.fresh / self.documents if self.documents else 1.0


def status(cluster: Cluster, scope: Scope) -> list[IndexStatus]:
    """Counts what search can see: it refreshes none of the user's indices."""
    return [_index_status(cluster, scope.profile, index) for index in scope.indices]


def count_failed(cluster: Cluster, profile: Profile, index: Index) -> int:
    marked = all_of(index.filter, current_query(profile), _failed_query(profile))
    found = IndexStatus(index.name, failed=documents.count(cluster, index.name, marked))
    _add_recorded_failures(cluster, profile, index, found)
    return found.failed


def _failed_query(profile: Profile) -> Json:
    return {"term": {f"{profile.meta_field}.status": "failed"}}


def _index_status(cluster: Cluster, profile: Profile, index: Index) -> IndexStatus:
    found = IndexStatus(index.name)
    mapping = indices.mapping(cluster, index.name)
    try:
        preflight.check(profile, index, mapping)
        if index.write_block:
            found.problem = f"Index {index.name!r} has {index.write_block} set."
        if preflight.has_our_mapping(profile, mapping):
            _add_counts(cluster, profile, index, found)
        found.documents = found.documents or documents.count(
            cluster, index.name, all_of(index.filter)
        )
        _add_recorded_failures(cluster, profile, index, found)
        _add_lag(cluster, profile, index, found)
    except (EngineError, UnfitIndexError) as error:
        found.problem, found.exact = str(error), False
    found.stale = max(0, found.documents - found.fresh - found.failed)
    return found


def _add_counts(cluster: Cluster, profile: Profile, index: Index, found: IndexStatus) -> None:
    def terms(name: str, size: int) -> Json:
        return {"terms": {"field": f"{profile.meta_field}.{name}", "size": size}}

    example = {"example": {"top_hits": {"size": 1, "_source": False}}}
    failed = {
        "filter": _failed_query(profile),
        "aggs": {"reasons": terms("reason", _MOST_REASONS) | {"aggs": example}},
    }
    inner = {"statuses": terms("status", 10), "languages": terms("language", 50), "failed": failed}
    body = {
        "size": 0,
        "track_total_hits": True,
        "query": all_of(index.filter),
        "aggs": {"current": {"filter": current_query(profile), "aggs": inner}},
    }
    answer = documents.search(cluster, index.name, body)
    current = answer["aggregations"]["current"]
    found.documents = answer["hits"]["total"]["value"]
    found.statuses = {each["key"]: each["doc_count"] for each in current["statuses"]["buckets"]}
    found.languages = {each["key"]: each["doc_count"] for each in current["languages"]["buckets"]}
    found.failed = current["failed"]["doc_count"]
    found.fresh = current["doc_count"] - found.failed
    found.failures = [
        Failure(each["key"], each["doc_count"], each["example"]["hits"]["hits"][0]["_id"])
        for each in current["failed"]["reasons"]["buckets"]
    ]


def _add_recorded_failures(
    cluster: Cluster, profile: Profile, index: Index, found: IndexStatus
) -> None:
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for record, stands in failures.review(cluster, index):
        if stands and record.body["digest"] == profile.digest:
            counts[record.body["reason"]] += 1
            examples.setdefault(record.body["reason"], record.body["document"]["id"])
    found.failed += counts.total()
    found.failures += [Failure(r, n, examples[r]) for r, n in counts.most_common(_MOST_REASONS)]


def _add_lag(cluster: Cluster, profile: Profile, index: Index, found: IndexStatus) -> None:
    try:
        marks: dict[int, Checkpoint] = indices.checkpoints(cluster, index.name).get(index.uuid, {})
    except EngineError as error:
        if not is_unoffered(error):
            raise
        found.exact = False
        return
    stored = cursors.load(cluster, profile, index)
    shards = {s: cursors.aligned(stored.shards.get(s), mark, False) for s, mark in marks.items()}
    if stored.shards:
        found.lag = sum(marks[shard].seq_no - cursor.live for shard, cursor in shards.items())
        found.watcher = stored.owner
    left = _MOST_READ
    for shard, cursor in shards.items():
        pager = Pager(cluster, Scan(index, shard, profile.read_fields, current_query(profile)))
        for position, end in (
            (cursor.live, marks[shard].seq_no),
            (cursor.backlog, cursor.backlog_end),
        ):
            while position < end and left > 0:
                read, position = pager.read(position, end)
                pager.fit(len(read), sum(map(rough_size, read)))
                left -= len(read)
                found.fresh -= sum(
                    each.source[profile.meta_field].get("status") != "failed"
                    and is_stale(profile, each.source, profile.text(each.source), Redo())
                    for each in read
                )
            found.exact &= position >= end
