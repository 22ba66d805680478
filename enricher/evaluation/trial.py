"""A temporary index of tagged documents, to measure search on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from enricher.engine import writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.engine.errors import Outcome
from enricher.engine.scratch import scratch_index
from enricher.engine.shards import refresh
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import enrich_many, sampled, with_learnt
from enricher.errors import EnricherError
from enricher.pipeline.setup import init
from enricher.search.view import View, load_view
from enricher.types import Json, Progress

# How many documents are tagged and indexed at a time.
_CHUNK_DOCUMENTS = 100


@contextmanager
def trial_index(
    cluster: Cluster,
    sources: Mapping[str, Json],
    choices: Choices,
    analyzer: str,
    progress: Progress,
) -> Iterator[View]:
    """An index of the tagged sources. It has one shard, so that BM25 has all the word counts."""
    text = {"type": "text", "analyzer": analyzer}
    body = {
        "settings": {"number_of_shards": 1, "number_of_replicas": 0},
        "mappings": {"dynamic": False, "properties": dict.fromkeys(choices.fields, text)},
    }
    with scratch_index(cluster, body) as (isolated, name):
        planned = init.plan(isolated, name, replace(choices, ingest_only=True), learn=False)
        if choices.must_learn():
            texts = list(map(planned.profile.text, sources.values()))
            options = with_learnt(
                planned.profile.options, sampled(texts), len(texts), planned.profile.drafting
            )
            planned = replace(
                planned, profile=replace(planned.profile, options=options).succeeding(None)
            )
        profile, ids = init.apply(isolated, planned).profile, list(sources)
        for start in range(0, len(ids), _CHUNK_DOCUMENTS):
            chunk = ids[start : start + _CHUNK_DOCUMENTS]
            tagged = zip(chunk, enrich_many(profile, [sources[id] for id in chunk]), strict=True)
            pending = [
                writes.create(Ref(id, None, 0), sources[id] | fields) for id, fields in tagged
            ]
            for id, result in zip(chunk, writes.send(isolated, name, pending), strict=True):
                if result.outcome is not Outcome.WRITTEN:
                    raise EnricherError(f"Document {id!r} was not indexed: {result.reason}.")
            progress(start + len(chunk), len(ids))
        refresh(isolated, name)
        yield load_view(isolated, name)
