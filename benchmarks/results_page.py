"""What a visitor sees: how far expansion widens a search, its facets' counts, and clusters."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median

from benchmarks.cluster_bench import bench_site
from benchmarks.figures import Figure
from benchmarks.served import Api, served, stop
from enricher.evaluation import clustering
from enricher.evaluation.beir import FIELDS
from enricher.files import read_documents
from enricher.languages.grammar import grammar_for
from enricher.search.selection import MAX_SIZE
from enricher.search.tags import stemmed
from enricher.text.fields import prose_values
from enricher.types import Json
from tests.support.environment import clean_environment

LEAST_NMI = {"bbc": 0.82, "kpcrowd": 0.58}
_QUERIES, _FACETS = 60, 5


def run(data: Path, quick: bool) -> Iterator[Figure]:
    with clean_environment(), bench_site() as site:
        for name in list(LEAST_NMI)[: 1 if quick else None]:
            file = data / "clusters" / f"{name}.jsonl.gz"
            documents = list(read_documents([file], stop))[:: 10 if quick else 1]
            found = clustering.classified(documents, FIELDS, clustering.CLASS_FIELD, str(file))
            with served(site.url, found.sources) as api:
                if name == "bbc":
                    queries = title_words(found.sources, 3 if quick else _QUERIES)
                    subjects = subject_words(api, 3 if quick else _QUERIES)
                    yield from widening(api, "a one-word key", subjects, found.classes)
                    yield from widening(api, "any word of a title", queries, found.classes)
                    yield from labelling(api, "a one-word key", subjects)
                    yield from labelling(api, "any word of a title", queries)
                yield _classes(api, name, found.classes, 2 if quick else clustering.DRAWS)


def title_words(sources: Mapping[str, Json], count: int) -> list[str]:
    """One-word queries: a seeded draw of the words that three titles or more have."""
    lowered = (" ".join(prose_values(each, ["title"])).lower() for each in sources.values())
    words = Counter(word for title in lowered for word in {*re.findall("[a-z]{4,}", title)})
    usual = sorted({word for word, titles in words.items() if titles > 2} - grammar_for("en").never)
    return random.Random(0).sample(usual, count)


def subject_words(api: Api, count: int) -> list[str]:
    """One-word queries: a seeded draw of the one-word keys among the commonest."""
    keys = (each["key"] for each in api.facets(size=MAX_SIZE))
    return random.Random(0).sample(sorted(filter(str.isalpha, keys)), count)


def widening(
    api: Api, kind: str, queries: Sequence[str], sections: Mapping[str, str]
) -> Iterator[Figure]:
    growths, fitting, agreeing = [], [], []
    for q in queries:
        plain, wide = (
            api.search(q=q, size=MAX_SIZE, expand=each, highlight=False) for each in (False, True)
        )
        if not plain["hits"]:
            continue
        growths.append(wide["total"] / plain["total"])
        ((usual, _),) = Counter(sections[hit["id"]] for hit in plain["hits"]).most_common(1)
        fitting += [sections[hit["id"]] == usual for hit in wide["hits"] if hit["added"]]
        agreeing += [
            api.search(q=q, size=0, expand=True, keyphrases=[each["key"]])["total"] == each["count"]
            for each in wide["facets"][:_FACETS]
        ]
    growth, fit, agree = median(growths), fmean(fitting or [0]), fmean(agreeing)
    yield Figure(
        f"bbc, {kind}: median growth of the total",
        "over 1×, at most 2×",
        f"{growth:.2f}×; {fmean(each > 1 for each in growths):.0%} gain documents",
        1 < growth <= 2,
    )
    yield Figure(
        "added stories in the section of most plain hits", "85%", f"{fit:.0%}", fit >= 0.85
    )
    yield Figure("facet counts that equal the click's total", "100%", f"{agree:.0%}", agree == 1)


def labelling(api: Api, kind: str, queries: Sequence[str]) -> Iterator[Figure]:
    worded, tagged, times = [], [], []
    api.search(size=clustering.HITS, clusters=True)  # The first loads libraries.
    for q in queries:
        (_, bare), (found, took) = (
            api.timed(q=q, size=clustering.HITS, clusters=each) for each in (False, True)
        )
        times.append(took / bare)
        hits = {hit["id"]: hit for hit in found["hits"]}
        for each in (each for each in found["clusters"] if each["keyphrases"]):
            key = each["keyphrases"][0]
            for hit in map(hits.__getitem__, each["ids"]):
                text = " ".join(prose_values(hit["source"], FIELDS))
                tagged.append(key in hit["keyphrases"])
                worded.append(tagged[-1] or _stems(key) in _stems(text))
    yield Figure(
        f"bbc, {kind}: stories that have their cluster's label, as a tag or in their text",
        "70%",
        f"{fmean(worded):.0%}; as a tag, {fmean(tagged):.0%}",
        fmean(worded) >= 0.7,
    )
    ratio = median(times)
    yield Figure(
        "a clustered search beside a plain one", "at most 2.5×", f"{ratio:.1f}×", ratio <= 2.5
    )


def _stems(text: str) -> str:
    return f" {' '.join(stem for _, stem in stemmed(text, 'en'))} "


def _classes(api: Api, name: str, classes: Mapping[str, str], draws: int) -> Figure:
    answers = (
        api.search(query={"ids": {"values": page}}, size=len(page), clusters=True)["clusters"]
        for page in clustering.draws(classes, draws)
    )
    measured = clustering.agreement(classes, answers)
    return Figure(
        f"NMI on {name}, {draws} draws of {clustering.HITS} hits",
        f"at least {LEAST_NMI[name]:.2f}",
        f"{measured.nmi:.3f}, in {measured.clusters:.1f} clusters",
        round(measured.nmi, 2) >= LEAST_NMI[name],
    )
