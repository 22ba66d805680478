"""Whether a short query finds what was typed, a report its duplicate, and trends a planted rise."""

import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from statistics import fmean

from benchmarks.cluster_bench import bench_site
from benchmarks.figures import Figure
from benchmarks.served import Api, served, stop
from enricher.evaluation.beir import FIELDS
from enricher.files import read_documents
from enricher.search.selection import MAX_SIZE
from enricher.search.tags import stems
from enricher.types import Json
from tests.support.environment import clean_environment
from tests.support.product import Site

_QUERIES, _BEST_HITS = 40, 10
_SIMILAR = 5
_TRIALS = 20
# The service reads a mapping again within this time.
_VIEW_SECONDS = 6
# Half the documents of a key that has this many are moved into the last of `_DAYS`.
_PLANTED_ON, _DAYS = range(20, 41), 730
# How many days they are moved into. The last quarter has 23% of all documents anyway, so that rise
# is close to what chance gives one of several hundred keys.
_MONTH, _QUARTER = 30, 90


def run(data: Path, quick: bool) -> Iterator[Figure]:
    with clean_environment(), bench_site() as site:
        stories = _sources(data / "clusters" / "bbc.jsonl.gz", 10 if quick else 1)
        with served(site.url, stories) as api:
            yield from _judged(quick, short_queries(api, 3 if quick else _QUERIES))
            yield from _judged(quick, planted_rises(site, api, 1 if quick else _TRIALS))
        reports = _sources(data / "tickets" / "seamonkey.jsonl.gz", 3 if quick else 1)
        with served(site.url, reports) as api:
            yield from _judged(quick, duplicates(site, api, reports))


def _judged(quick: bool, figures: Iterator[Figure]) -> Iterator[Figure]:
    return (replace(each, met=None) if quick else each for each in figures)


def _sources(file: Path, step: int) -> dict[str, Json]:
    return {each.id: dict(each.source) for each in list(read_documents([file], stop))[::step]}


def short_queries(api: Api, count: int) -> Iterator[Figure]:
    """The queries are a seeded draw of the commonest keys that have two words or three."""
    keys = [each["key"] for each in api.facets(size=MAX_SIZE // 2)]
    queries = random.Random(0).sample(sorted(k for k in keys if 1 <= k.count(" ") <= 2), count)
    with_words, with_phrase = [], []
    for q in queries:
        hits = api.search(q=q, size=MAX_SIZE, highlight=False)["hits"]
        texts = [_stems(" . ".join(hit["source"][name] for name in FIELDS)) for hit in hits]
        with_words += [set(_stems(q).split()) <= set(text.split()) for text in texts]
        has_phrase = [_stems(q) in text for text in texts]
        with_phrase += has_phrase[: min(_BEST_HITS, sum(has_phrase))]
    for what, shares in (
        ("hits that have every word", with_words),
        ("best hits that have the phrase", with_phrase),
    ):
        share = fmean(shares)
        yield Figure(f"bbc, short queries: {what}", "95%", f"{share:.0%}", share >= 0.95)


def _stems(text: str) -> str:
    return f" {' '.join(stems(re.findall(r'[a-z0-9]+', text.lower()), 'en'))} "


def duplicates(site: Site, api: Api, reports: Mapping[str, Json]) -> Iterator[Figure]:
    known = {id: set(each["duplicates"]) & reports.keys() for id, each in reports.items()}
    known = {id: others for id, others in known.items() if others}

    def by_engine(id: str, query: Json) -> list[str]:
        others = {"bool": {"must": query, "must_not": {"ids": {"values": [id]}}}}
        answer = site.ask("POST", f"/{api.index}/_search", {"query": others, "size": _SIMILAR})
        return [hit["_id"] for hit in answer["hits"]["hits"]]

    found: Counter[str] = Counter()
    for id, others in known.items():
        alike = {"fields": FIELDS, "like": [{"_id": id}], "min_term_freq": 1, "min_doc_freq": 1}
        listed = {
            "ours": [hit["id"] for hit in api.ask("similar", id=id, size=_SIMILAR)["hits"]],
            "alike": by_engine(id, {"more_like_this": alike}),
            "title": by_engine(
                id, {"multi_match": {"query": reports[id]["title"], "fields": FIELDS}}
            ),
        }
        found.update(name for name, ids in listed.items() if others.intersection(ids))
    yield Figure(
        f"of {len(known)} bug reports, those with their duplicate among five: `similar`, "
        "`more_like_this`, a search for the title",
        "a tenth more than the better of the others",
        f"{found['ours']}, {found['alike']}, {found['title']}",
        found["ours"] >= 1.1 * max(found["alike"], found["title"]),
    )


def planted_rises(site: Site, api: Api, trials: int) -> Iterator[Figure]:
    """Each trial dates the stories at random, in a collection that grows steadily."""
    site.ask("PUT", f"/{api.index}/_mapping", {"properties": {"day": {"type": "date"}}})
    body = {"size": 10_000, "_source": ["keyphrases"]}
    hits = site.ask("POST", f"/{api.index}/_search", body)["hits"]["hits"]
    tags = {hit["_id"]: hit["_source"]["keyphrases"] for hit in hits}
    counts = Counter(key for keys in tags.values() for key in keys)
    keys = sorted(k for k, n in counts.items() if n in _PLANTED_ON) or [counts.most_common(1)[0][0]]
    time.sleep(_VIEW_SECONDS)
    quiet, found = 0, Counter[int]()
    for chance in map(random.Random, range(trials)):
        _date(site, api, {id: int(chance.triangular(0, _DAYS, _DAYS)) for id in tags})
        report = api.ask("trends")
        quiet += not (report["rose"] or report["fell"])
        key = chance.choice(keys)
        moved = [id for id in tags if key in tags[id]][::2]
        for days in (_QUARTER, _MONTH):
            _date(site, api, {id: _DAYS - 1 - chance.randrange(days) for id in moved})
            found[days] += key in [each["key"] for each in api.ask("trends")["rose"]]
    for what, count in (
        ("shuffled dates give no rise or fall", quiet),
        ("a rise planted in the last month is found", found[_MONTH]),
        ("a fainter one, over the last quarter", found[_QUARTER]),
    ):
        yield Figure(f"bbc: {what}", "9 times in 10", f"{count} in {trials}", count >= 0.9 * trials)


def _date(site: Site, api: Api, days: Mapping[str, int]) -> None:
    dated = {id: {"doc": {"day": str(date(2020, 1, 1) + timedelta(n))}} for id, n in days.items()}
    site.put(api.index, dated, "update")
