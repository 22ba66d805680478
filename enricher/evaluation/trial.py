"""A temporary index of tagged documents, to measure search on."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from enricher.engine import indices, writes
from enricher.engine.cluster import Cluster, Json
from enricher.engine.documents import Ref
from enricher.engine.errors import Outcome
from enricher.engine.scratch import scratch_index
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.setup import init
from enricher.search.ingest import stamps

Progress = Callable[[int, int], None]

_BATCH = 100


@dataclass(frozen=True)
class Trial:
    cluster: Cluster
    name: str


def tagged(
    profile: Profile, sources: Mapping[str, Json], progress: Progress
) -> Iterator[dict[str, Json]]:
    """The sources with our fields, by id, a batch at a time."""
    ids, done = iter(sources), 0
    while batch := list(islice(ids, _BATCH)):
        found = stamps(profile, [sources[id] for id in batch])
        yield {id: sources[id] | fields for id, fields in zip(batch, found, strict=True)}
        done += len(batch)
        progress(done, len(sources))


@contextmanager
def trial_index(
    cluster: Cluster,
    sources: Mapping[str, Json],
    choices: init.Choices,
    analyzer: str,
    progress: Progress,
) -> Iterator[Trial]:
    """One shard, so that BM25 has the whole collection's word counts."""
    text = {"type": "text", "analyzer": analyzer}
    body = {
        "settings": {"number_of_shards": 1, "number_of_replicas": 0},
        "mappings": {"dynamic": False, "properties": dict.fromkeys(choices.fields, text)},
    }
    with scratch_index(cluster, body) as (own, name):
        planned = init.plan(own, name, replace(choices, ingest_only=True))
        for batch in tagged(init.apply(own, planned).profile, sources, progress):
            pending = [writes.create(Ref(id, None, 0), source) for id, source in batch.items()]
            for id, result in zip(batch, writes.send(own, name, pending), strict=True):
                if result.outcome is not Outcome.WRITTEN:
                    raise EnricherError(f"Document {id!r} was not indexed: {result.reason}.")
        indices.refresh(own, name)
        yield Trial(own, name)
