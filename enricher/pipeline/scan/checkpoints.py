"""The checkpoints that bound a finite scan, and a walk up to them that needs no queue."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from enricher.engine import documents, exact, indices
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, ShardQuery
from enricher.engine.errors import EngineError, UnavailableError, is_unoffered
from enricher.engine.indices import Index
from enricher.engine.shards import Checkpoint, read_checkpoints, refresh, refresh_if_allowed
from enricher.errors import EnricherError
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.scan.pager import Pager

# By shard. Where the cluster refuses stats or refresh, the one key None stands for all shards.
Checkpoints = dict[int | None, Checkpoint]


def visible_checkpoints(cluster: Cluster, index: Index) -> Checkpoints:
    """The checkpoints, with everything up to them made visible to search."""
    return visible_in_each(cluster, [index])[0]


def visible_in_each(cluster: Cluster, group: Sequence[Index]) -> list[Checkpoints]:
    """Returns `visible_checkpoints` for each index, in no more requests than one would take."""
    try:
        by_uuid = read_checkpoints(cluster, indices.names(group))
        for index in group:
            if len(by_uuid.get(index.uuid, {})) < index.shards:
                present(cluster, [index])
                raise UnavailableError(f"A shard of {index.name!r} is down.")
        refresh(cluster, indices.names(group))
    except EngineError as error:
        if not is_unoffered(error):
            raise
        refresh_if_allowed(cluster, indices.names(group))
        return [{None: Checkpoint(documents.highest_seq_no(cluster, i), "")} for i in group]
    return [dict(by_uuid[index.uuid].items()) for index in group]


def refusal(cluster: Cluster, index: Index) -> str:
    """The engine's reason for refusing stats or refresh."""
    try:
        read_checkpoints(cluster, index.name)
        refresh(cluster, index.name)
    except EngineError as error:
        return str(error)
    return "They were refused a moment ago: try again."


def resumed(
    done: Mapping[int | None, Checkpoint], shard: int | None, checkpoint: Checkpoint
) -> int:
    """Returns the sequence number from which a shard's scan goes on; -1 is its start.

    A scan of all shards at once starts again, as a new write can have any number there. So does one
    under a new primary, where writes that we took for done may have been undone.
    """
    before = done.get(shard)
    if (
        shard is None
        or before is None
        or (before.history, before.primary) != (checkpoint.history, checkpoint.primary)
    ):
        return -1
    return min(before.seq_no, checkpoint.seq_no)


def walk(
    cluster: Cluster,
    clock: Clock,
    query_of: Callable[[int | None], ShardQuery],
    checkpoints: Checkpoints,
    done: Checkpoints | None = None,
) -> Iterator[list[Document]]:
    """Yields pages of the documents up to the checkpoints, for work that needs no queue."""
    for shard, checkpoint in checkpoints.items():
        pager = Pager(cluster, query_of(shard))
        position = resumed(done or {}, shard, checkpoint)
        while position < checkpoint.seq_no:
            page, position = retry_outages(clock, partial(pager.read, position, checkpoint.seq_no))
            pager.fit(len(page), sum(rough_size(each) for each in page))
            if page:
                yield page


def rough_size(document: Document) -> int:
    return len(exact.with_headroom(repr, document.source))


def present(cluster: Cluster, group: Sequence[Index]) -> list[Index]:
    """The indices as they are now, with their settings."""
    now = {each.uuid: each for each in indices.resolve(cluster, indices.names(group))}
    for index in group:
        if index.uuid not in now:
            raise EnricherError(f"Index {index.name!r} was deleted or closed meanwhile.")
    return [now[index.uuid] for index in group]
