"""The checkpoints that bound a finite scan, and a walk up to them that needs no queue."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from enricher.engine import documents, exact, indices
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, ShardQuery
from enricher.engine.errors import EngineError, UnavailableError, is_unoffered
from enricher.engine.indices import Checkpoint, Index
from enricher.errors import EnricherError
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.scan.pager import Pager

# By shard. Where the cluster refuses stats or refresh, the one key None stands for all shards.
Checkpoints = dict[int | None, Checkpoint]


def visible_checkpoints(cluster: Cluster, index: Index) -> Checkpoints:
    """The checkpoints, with everything up to them made visible to search."""
    try:
        checkpoints = indices.checkpoints(cluster, index.name).get(index.uuid, {})
        if len(checkpoints) < index.shards:
            present(cluster, index)
            raise UnavailableError(f"A shard of {index.name!r} is down.")
        indices.refresh(cluster, index.name)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        indices.refresh_if_allowed(cluster, index.name)
        return {None: Checkpoint(documents.highest_seq_no(cluster, index), "")}
    return dict(checkpoints.items())


def resumed(
    done: Mapping[int | None, Checkpoint], shard: int | None, checkpoint: Checkpoint
) -> int:
    """Where to go on from. Across all shards at once, a new write can have any number.

    Under a new primary, writes that we took for done may have been undone.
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
    """Pages of documents, for work that needs no queue."""
    for shard, checkpoint in checkpoints.items():
        pager = Pager(cluster, query_of(shard))
        position = resumed(done or {}, shard, checkpoint)
        while position < checkpoint.seq_no:
            found, position = retry_outages(clock, partial(pager.read, position, checkpoint.seq_no))
            pager.fit(len(found), sum(rough_size(each) for each in found))
            if found:
                yield found


def rough_size(document: Document) -> int:
    return len(exact.with_headroom(repr, document.source))


def present(cluster: Cluster, index: Index) -> Index:
    """The index as it is now, with its settings."""
    for each in indices.resolve(cluster, index.name):
        if each.uuid == index.uuid:
            return each
    raise EnricherError(f"Index {index.name!r} was deleted or closed meanwhile.")
