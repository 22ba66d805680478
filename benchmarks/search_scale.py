"""How long search, facets, completion, similar documents and trends take on a large index.

The documents are copies of real abstracts, each tagged once. A real collection's distinct keys grow
with it, so in each copy the keys that only one abstract has get another word before them.
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from benchmarks.cluster_bench import abstracts, bench_site
from benchmarks.figures import Figure
from benchmarks.served import Api, served
from enricher.evaluation.beir import FIELDS
from enricher.types import Json
from tests.support.environment import clean_environment
from tests.support.product import Site

DOCUMENTS, _QUICK_DOCUMENTS = 100_000, 600
# A quick typist presses a key about this often.
KEYSTROKE_MILLISECONDS = 150
_TAGGED, _QUERIES, _BULK = 5000, 30, 2000
# The service reads a mapping again within this time.
_VIEW_SECONDS = 6


def run(data: Path, quick: bool) -> Iterator[Figure]:
    originals = abstracts(data)[: 200 if quick else _TAGGED]
    with (
        clean_environment(),
        bench_site() as site,
        served(site.url, {str(n): each for n, each in enumerate(originals)}) as api,
    ):
        fill(site, api.index, _QUICK_DOCUMENTS if quick else DOCUMENTS)
        time.sleep(_VIEW_SECONDS)
        yield from figures(site, api, 3 if quick else _QUERIES)


def fill(site: Site, index: str, count: int) -> None:
    """Copies the index's tagged documents until there are `count`, and dates them all."""
    site.ask("PUT", f"/{index}/_mapping", {"properties": {"day": {"type": "date"}}})
    hits = site.ask("POST", f"/{index}/_search", {"size": _TAGGED})["hits"]["hits"]
    holders = Counter(key for hit in hits for key in hit["_source"]["keyphrases"])
    words, chance = sorted({word for key in holders for word in key.split()}), random.Random(0)

    def copied(source: Json) -> Json:
        keys = [
            k if holders[k] > 1 else f"{chance.choice(words)} {k}" for k in source["keyphrases"]
        ]
        day = date(2020, 1, 1) + timedelta(chance.randrange(5 * 365))
        return source | {"keyphrases": keys, "day": str(day)}

    numbered = enumerate(islice(cycle(hits), count))
    while chunk := list(islice(numbered, _BULK)):
        lines = ([{"index": {"_id": n}}, copied(hit["_source"])] for n, hit in chunk)
        site.bulk(index, [line for pair in lines for line in pair])
    site.ask("POST", f"/{index}/_refresh")


def figures(site: Site, api: Api, count: int) -> Iterator[Figure]:
    keys = sorted(each["key"] for each in api.facets(size=300) if " " in each["key"])
    queries = random.Random(0).sample(keys, min(count, len(keys)))
    ids = [str(n) for n in range(len(queries))]

    def plain(q: str) -> float:
        began = time.perf_counter()
        body = {"query": {"multi_match": {"query": q, "fields": FIELDS}}}
        site.ask("POST", f"/{api.index}/_search", body)
        return 1000 * (time.perf_counter() - began)

    def timed(route: str, name: str, value: str, **more: object) -> float:
        return api.timed(route, **{name: value}, **more)[1]

    def times(ask: Callable[[str], float], values: Sequence[str]) -> list[float]:
        """The engine caches counts, so the values that warm it up are not the timed ones."""
        return [ask(value) for value in values][len(values) // 3 :]

    usual = median(times(plain, queries))
    yield Figure("a plain match query, sent to the engine", "", f"{usual:.0f} ms", None)
    typed = list(dict.fromkeys(q[:n] for q in queries[:10] for n in range(1, len(q) + 1)))
    hits = api.search(query={"ids": {"values": ids}}, size=len(ids))["hits"]
    rare = [max(hit["keyphrases"], key=len)[:-2] for hit in hits]
    mistyped = [q[0] + q[2] + q[1] + q[3:] for q in queries]
    for what, ask, values in [
        ("search, with facets and highlights", partial(timed, "search", "q"), queries),
        ("an expanded search", partial(timed, "search", "q", expand=True), queries),
        ("distinctive facets", partial(timed, "facets", "q", distinctive=True), queries),
        ("completion, at each keystroke", partial(timed, "complete", "prefix"), typed),
        ("completion of a rare key", partial(timed, "complete", "prefix"), rare),
        ("completion with a typo", partial(timed, "complete", "prefix"), mistyped),
        ("similar documents", partial(timed, "similar", "id"), ids),
        ("trends of a search", partial(timed, "trends", "q"), queries),
    ]:
        taken = times(ask, values)
        middle, slow = median(taken), quantiles(taken, n=10, method="inclusive")[-1]
        is_typing = what.startswith("completion, at")
        yield Figure(
            what,
            f"9 in 10 within {KEYSTROKE_MILLISECONDS} ms" if is_typing else "",
            f"{middle:.0f} ms, or {middle / usual:.0f}×; 9 in 10 within {slow:.0f} ms",
            slow <= KEYSTROKE_MILLISECONDS if is_typing else None,
        )
    yield Figure("trends of the whole index", "", f"{timed('trends', 'q', ''):.0f} ms", None)
