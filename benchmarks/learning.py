"""What learning does to facets and to F1, and what it costs."""

import json
import time
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean

from benchmarks import corpora
from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process, peak_mb
from benchmarks.reports import FOOTER_KEYS, LAYOUTS, Report, Template
from enricher import Extractor
from enricher.batching import batched
from enricher.enrichment.enrich import sampled
from enricher.evaluation.facets import TaggedDocument, measure_facets
from enricher.evaluation.measures import gold_stems, mean, score
from enricher.files import read_documents
from enricher.text.fields import prose_values

TEST_SETS = ("inspec-test", "semeval2010-test", "wikinews-fr-test", "termith-fr-test")
# Keys that only the site's menu and footer give.
MENU = frozenset(
    ("opensearchcon", "api reference", "opensearch forum", "maintenance policy", "release schedule",
     "code of conduct", "opensearch project", "lf projects", "trademark policy", "main content")
)  # fmt: skip
# The number of causes, their skew, and what stands between a report's parts.
_FILLINGS = ((2, 1, "\n\n"), (4, 2, " "), (8, 0, " "), (20, 1, "\n\n"))


def run(data: Path, quick: bool) -> Iterator[Figure]:
    yield from in_fresh_process(_news, _texts(data / "clusters/bbc.jsonl.gz", quick))
    yield _site(_texts(data / "sites/opensearch-docs.jsonl.gz", quick))
    yield from (_reports(count) for count in ((36,) if quick else (400, 36)))
    plain, learnt = zip(
        *(_f1(data, name, quick) for name in TEST_SETS[: 1 if quick else None]), strict=True
    )
    yield Figure(
        "F1 at 10 with learning, on the four test sets",
        "a mean no lower than without",
        "; without: ".join(
            f"{', '.join(f'{f:.1f}' for f in by_set)}, mean {fmean(by_set):.2f}"
            for by_set in (learnt, plain)
        ),
        fmean(learnt) >= fmean(plain),
    )


def _texts(file: Path, quick: bool) -> list[list[str]]:
    found = [prose_values(each.source, ("title", "text")) for each in read_documents([file], print)]
    return found[: 20 if quick else None]


def _news(texts: Sequence[list[str]]) -> list[Figure]:
    plain = Extractor(languages=["en"])
    plain.extract_many(texts[:200])
    started = time.process_time()
    learnt = plain.learn(sampled(texts))
    learning, peak = time.process_time() - started, peak_mb()
    extractors, seconds, tagged = (
        (plain, Extractor(languages=["en"], learnt=learnt)),
        [0.0, 0.0],
        ([], []),
    )
    for turn, batch in enumerate(batched(texts, len, 50, 1000)):
        # Whichever goes first meets the new words.
        for at in (turn % 2, 1 - turn % 2):
            started = time.process_time()
            found = extractors[at].extract_many(batch)
            seconds[at] += time.process_time() - started
            tagged[at].extend(map(TaggedDocument, batch, (each.keyphrases for each in found)))
    before, after = map(measure_facets, tagged)
    measures = {
        "tags that another story has": 62,
        "stories that 50 facets reach": 52,
        "subjects in the title, tagged": 90,
    }
    size, slower = len(json.dumps(learnt)) / 1e6, seconds[1] / seconds[0] - 1
    return [
        *(
            Figure(
                f"bbc: {what}",
                f"at least {least}%",
                f"{now:.1f}%; without: {then:.1f}%",
                now >= least,
            )
            for (what, least), then, now in zip(measures.items(), before, after, strict=False)
        ),
        Figure(
            "extraction's time with what was learnt", "within 10%", f"{slower:+.1%}", slower <= 0.1
        ),
        Figure(
            "learning, beside extracting the sample",
            "at most 1.3×, 1 GB, and 5 MB stored",
            f"{learning / seconds[0]:.2f}×, {peak:.0f} MB, {size:.2f} MB",
            learning <= 1.3 * seconds[0] and peak < 1000 and size < 5,
        ),
    ]


def _site(texts: Sequence[list[str]]) -> Figure:
    before, after = (
        100
        * fmean(
            not MENU.isdisjoint(k.key for k in each.keyphrases)
            for each in extractor.extract_many(texts)
        )
        for extractor in (Extractor(), Extractor(learnt=Extractor().learn(sampled(texts))))
    )
    return Figure(
        "site: pages with a menu or footer tag",
        "at most 2%",
        f"{after:.1f}%; without: {before:.1f}%",
        after <= 2,
    )


def _reports(count: int) -> Figure:
    """Each layout, with few causes and many, even and skewed, on one line and in paragraphs."""
    plain, kept, kept_alone, without_footer = Extractor(language="en"), [], [], []
    for seed, (parts, (causes, skew, between)) in enumerate(product(LAYOUTS.values(), _FILLINGS)):
        reports = Template(parts, causes, skew, between=between).reports(count, seed)
        texts = [each.values for each in reports]
        learnt = Extractor(language="en", learnt=plain.learn(texts))
        before, after = (
            [[k.key for k in each.keyphrases] for each in extractor.extract_many(texts)]
            for extractor in (plain, learnt)
        )
        kept_alone += map(Report.is_kept_by, reports, before)
        kept += map(Report.is_kept_by, reports, after)
        without_footer += map(FOOTER_KEYS.isdisjoint, after)
    return Figure(
        f"templates, {count} reports each: those that keep their cause, and lose the footer",
        "at least 95% and 98%",
        f"{fmean(kept):.1%} and {fmean(without_footer):.1%}; "
        f"the cause without learning: {fmean(kept_alone):.1%}",
        fmean(kept) >= 0.95 and fmean(without_footer) >= 0.98,
    )


def _f1(data: Path, name: str, quick: bool) -> list[float]:
    documents = corpora.labelled_set(data, name)[: 20 if quick else None]
    texts = [each.values for each in documents]
    return [
        mean(
            score(
                gold_stems(document, document.language),
                [k.phrase for k in found.keyphrases],
                document.language,
            )
            for document, found in zip(documents, extractor.extract_many(texts), strict=True)
        ).f1
        for extractor in (Extractor(), Extractor(learnt=Extractor().learn(sampled(texts))))
    ]
