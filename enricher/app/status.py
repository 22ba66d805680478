"""`status`: how much of an index is tagged, what failed and why, and the watcher's lag."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.documents import ShardQuery, all_of
from enricher.engine.errors import EngineError, is_unoffered
from enricher.engine.indices import Checkpoint, Index
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import PRIORITIES
from enricher.pipeline.scan.checkpoints import rough_size
from enricher.pipeline.scan.pager import Pager
from enricher.pipeline.setup import preflight
from enricher.pipeline.state import cursors, failures, profiles
from enricher.pipeline.state.profiles import Scope, UnfitIndexError
from enricher.settings import Settings
from enricher.types import Json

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
    """One index's counts, in which every document is `fresh`, `stale` or `failed`.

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


def scopes(cluster: Cluster, names: Sequence[str] = ()) -> list[Scope]:
    """The scopes of these names; with none, those of every profile."""
    return [profiles.scope(cluster, name) for name in names] or [
        Scope(each.name, each, indices.resolve(cluster, each.name))
        for each in profiles.load_all(cluster)
    ]


def status(cluster: Cluster, scope: Scope) -> list[IndexStatus]:
    """Each index's status, as search sees it: none of the user's indices is refreshed."""
    return [_index_status(cluster, scope.profile, index) for index in scope.indices]


def rows(cluster: Cluster, wanted: Sequence[Scope]) -> list[Json]:
    """The statuses as JSON, one for each index."""
    return [
        {"profile": scope.profile.name, **asdict(each), "coverage": round(each.coverage, 4)}
        for scope in wanted
        for each in status(cluster, scope)
    ]


def queue(settings: Settings) -> Json | None:
    """The broker's waiting batches and its workers, if a broker is set."""
    if not settings.broker:
        return None
    from enricher.broker.queue import CeleryQueue  # Celery is slow to import.

    with closing(CeleryQueue(settings)) as broker:
        return {"waiting": {p: broker.depth(p) for p in PRIORITIES}, "workers": broker.workers()}


def count_failed(cluster: Cluster, profile: Profile, index: Index) -> int:
    marked = all_of(profile.current_query, _failed_query(profile))
    found = IndexStatus(index.name, failed=documents.count(cluster, index, marked))
    _add_recorded_failures(cluster, profile, index, found)
    return found.failed


def _failed_query(profile: Profile) -> Json:
    return {"term": {profile.output.meta_path("status"): "failed"}}


def _index_status(cluster: Cluster, profile: Profile, index: Index) -> IndexStatus:
    found = IndexStatus(index.name)
    mapping = indices.mapping(cluster, index.name)
    try:
        preflight.check(profile, index, mapping)
        if index.write_block:
            found.problem = f"Index {index.name!r} has {index.write_block} set."
        if preflight.has_our_mapping(profile, mapping):
            _add_counts(cluster, profile, index, found)
        found.documents = found.documents or documents.count(cluster, index)
        _add_recorded_failures(cluster, profile, index, found)
        _add_lag(cluster, profile, index, found)
    except (EngineError, UnfitIndexError) as error:
        found.problem, found.exact = str(error), False
    found.stale = max(0, found.documents - found.fresh - found.failed)
    return found


def _add_counts(cluster: Cluster, profile: Profile, index: Index, found: IndexStatus) -> None:
    def terms(name: str, size: int) -> Json:
        return {"terms": {"field": profile.output.meta_path(name), "size": size}}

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
        "aggs": {"current": {"filter": profile.current_query, "aggs": inner}},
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
        checkpoints: dict[int, Checkpoint] = indices.checkpoints(cluster, index.name).get(
            index.uuid, {}
        )
    except EngineError as error:
        if not is_unoffered(error):
            raise
        found.exact = False
        return
    stored = cursors.load(cluster, profile, index)
    shards = {
        s: cursors.aligned(stored.shards.get(s), checkpoint, False)
        for s, checkpoint in checkpoints.items()
    }
    if stored.shards:
        found.lag = sum(checkpoints[shard].seq_no - cursor.live for shard, cursor in shards.items())
        found.watcher = stored.owner
    left = _MOST_READ
    for shard, cursor in shards.items():
        pager = Pager(cluster, ShardQuery(index, shard, profile.read_fields, profile.current_query))
        for position, end in (
            (cursor.live, checkpoints[shard].seq_no),
            (cursor.backlog, cursor.backlog_end),
        ):
            while position < end and left > 0:
                read, position = pager.read(position, end)
                pager.fit(len(read), sum(map(rough_size, read)))
                left -= len(read)
                found.fresh -= sum(
                    each.source[profile.output.meta].get("status") != "failed"
                    and profile.is_stale(each.source)
                    for each in read
                )
            found.exact &= position >= end
