"""What query expansion does to ranking and to time, through the HTTP API."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, median

from benchmarks.cluster_bench import bench_site
from benchmarks.figures import Figure
from benchmarks.served import Api, served, stop
from enricher.evaluation import retrieval
from enricher.evaluation.beir import FIELDS, Collection, JudgedQuery, read_collection
from enricher.text.fields import prose_values
from tests.support.environment import clean_environment
from tests.support.product import Site

COLLECTIONS = ("cranfield", "cisi", "cacm")
LEAST_MEAN_GAIN, LEAST_GAIN = 0.11, 0.04
MOST_SLOWDOWN = 4

_QUICK = 5
_TIMED_QUERIES = 50


def run(data: Path, quick: bool) -> Iterator[Figure]:
    with clean_environment(), bench_site() as site:
        yield from figures(site, data, quick)


def figures(site: Site, data: Path, quick: bool) -> Iterator[Figure]:
    gains = []
    for name in COLLECTIONS[: 1 if quick else None]:
        collection = read_collection(data / "retrieval" / name, stop)
        topics = collection.queries[: _QUICK if quick else None]
        joined = joined_bm25(site, name, collection, topics)
        with served(site.url, collection.sources) as api:
            plain, expanded = (
                retrieval.measure(topics, partial(_ranking, api, each)) for each in (False, True)
            )
            gains.append(expanded.map / max(plain.map, joined.map) - 1)
            yield Figure(
                f"MAP@1000 on {name}: plain, BM25 on one joined field, expanded",
                f"at least {LEAST_GAIN:+.0%} over the better",
                f"{plain.map:.3f}, {joined.map:.3f}, {expanded.map:.3f} ({gains[-1]:+.1%}); "
                f"nDCG@10 {plain.ndcg:.3f}, {joined.ndcg:.3f}, {expanded.ndcg:.3f}",
                None if quick else gains[-1] >= LEAST_GAIN,
            )
            yield _latency(api, name, [topic.text for topic in topics[:_TIMED_QUERIES]])
    mean = fmean(gains)
    met = None if quick else mean >= LEAST_MEAN_GAIN
    yield Figure("mean gain in MAP@1000", f"at least {LEAST_MEAN_GAIN:+.0%}", f"{mean:+.1%}", met)


def joined_bm25(
    site: Site, name: str, collection: Collection, topics: Sequence[JudgedQuery]
) -> retrieval.Quality:
    mappings = {"properties": {"text": {"type": "text", "analyzer": "english"}}}
    index = site.create(name, shards=1, mappings=mappings)
    joined = {id: " ".join(prose_values(each, FIELDS)) for id, each in collection.sources.items()}
    site.put(index, {id: {"text": text} for id, text in joined.items()})

    def ranking(text: str) -> list[str]:
        body = {"query": {"match": {"text": text}}, "size": retrieval.DEPTH, "_source": False}
        return [hit["_id"] for hit in site.ask("POST", f"/{index}/_search", body)["hits"]["hits"]]

    return retrieval.measure(topics, ranking)


def _ranking(api: Api, expand: bool, text: str) -> list[str]:
    answer = api.search(q=text, size=retrieval.DEPTH, expand=expand, highlight=False)
    return [hit["id"] for hit in answer["hits"]]


def _latency(api: Api, name: str, queries: list[str]) -> Figure:
    # In turn, so that a change in the machine's load falls on both alike.
    pairs = [[api.timed(q=q, expand=each)[1] for each in (False, True)] for q in 3 * queries]
    plain, expanded = map(median, zip(*pairs, strict=True))
    return Figure(
        f"median latency on {name}, expanded over plain",
        f"at most {MOST_SLOWDOWN}×",
        f"{expanded / plain:.1f}× ({expanded:.1f} ms, {plain:.1f} ms)",
        expanded <= MOST_SLOWDOWN * plain,
    )
