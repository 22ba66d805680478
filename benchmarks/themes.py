"""How well themes match people's classes, whether their ids last, and what they cost."""

import random
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, median

from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process, peak_mb
from enricher import Extractor
from enricher.batching import batched
from enricher.enrichment.enrich import sampled
from enricher.evaluation.clustering import CLASS_FIELD, theme_agreement
from enricher.files import read_documents
from enricher.learning.themes.sample import MOST_DOCUMENTS
from enricher.local.encoders import install_encoder
from enricher.options import AUTO_ENCODER, AUTO_THEMES, NO_ENCODER, NO_THEMES
from enricher.results import Theme
from enricher.subjects.encoders.folders import usual_folder
from enricher.subjects.themes.stored import read_themes
from enricher.text.fields import prose_values
from enricher.types import Json

LEAST_AMI = {"bbc": 0.70, "banking": 0.68, "kpcrowd": 0.54}
LEAST_MEAN_WITHOUT_ENCODER = 0.60
MOST_ADDED_TIME, MOST_ADDED_MB = 0.08, 500
# A collection is learnt from this share of its documents, and then from all of them.
_FIRST_SHARE = 0.8
_QUICK_DOCUMENTS = 70

Texts = Sequence[list[str]]


def run(data: Path, quick: bool) -> Iterator[Figure]:
    install_encoder(usual_folder("en"))
    without_encoder = []
    for name, least in islice(LEAST_AMI.items(), 2 if quick else None):
        texts, classes = _read(data / "clusters" / f"{name}.jsonl.gz", quick)
        learnt = _learn(texts, AUTO_ENCODER)
        measured = theme_agreement(classes, _themes(learnt, texts))
        yield Figure(
            f"themes' AMI on {name}",
            f"at least {least:.2f}",
            f"{measured.ami:.3f}, in {measured.themes} themes; {measured.without:.1f}% have none",
            measured.ami >= least,
        )
        # Only short texts use the encoder.
        if any(each.encoder for each in read_themes(learnt["themes"]).values()):
            learnt = _learn(texts, NO_ENCODER)
            measured = theme_agreement(classes, _themes(learnt, texts))
        without_encoder.append(measured.ami)
        yield _added_time(name, texts, learnt)
        yield _lasting(name, texts)
    yield Figure(
        "themes' mean AMI with no encoder",
        f"at least {LEAST_MEAN_WITHOUT_ENCODER:.2f}",
        f"{fmean(without_encoder):.3f}, of {', '.join(f'{each:.3f}' for each in without_encoder)}",
        fmean(without_encoder) >= LEAST_MEAN_WITHOUT_ENCODER,
    )
    yield _added_memory(_read(data / "clusters/bbc.jsonl.gz", quick)[0], quick)


def _read(file: Path, quick: bool) -> tuple[Texts, list[str]]:
    sources = sampled([each.source for each in read_documents([file], print)])
    sources = sources[: _QUICK_DOCUMENTS if quick else None]
    texts = [prose_values(each, ("title", "text")) for each in sources]
    return texts, [each[CLASS_FIELD] for each in sources]


def _learn(texts: Texts, encoder: str, earlier: Json | None = None) -> Json:
    return Extractor(language="en", encoder=encoder, learnt=earlier).learn(texts, subjects=False)


def _themes(learnt: Json, texts: Texts) -> list[Theme | None]:
    return [each.theme for each in Extractor(language="en", learnt=learnt).extract_many(texts)]


def added_time(texts: Texts, learnt: Json) -> float:
    """Returns the share of tagging's time that learnt subjects and themes add, whichever it has.

    It tags each batch with them and without, and first with each in turn.
    """
    plain = {part: value for part, value in learnt.items() if part not in ("taxonomy", "themes")}
    extractors = [Extractor(languages=["en"], learnt=each) for each in (plain, learnt)]
    ratios = []
    for number, batch in enumerate(batched(texts[:1000], lambda _: 1, 50, 50)):
        extractors[1].extract_many(batch)  # Its new words are then as known to both.
        took = {}
        for at in (number % 2, 1 - number % 2):
            started = time.process_time()
            extractors[at].extract_many(batch)
            took[at] = time.process_time() - started
        ratios.append(took[1] / took[0])
    return median(ratios) - 1


def _added_time(name: str, texts: Texts, learnt: Json) -> Figure:
    added = added_time(texts, learnt)
    return Figure(
        f"time that themes add to tagging {name}, with no encoder",
        f"at most {MOST_ADDED_TIME:.0%}",
        f"{added:.1%}",
        added <= MOST_ADDED_TIME,
    )


def _lasting(name: str, texts: Texts) -> Figure:
    first = _learn(texts[: int(_FIRST_SHARE * len(texts))], NO_ENCODER)
    before, after = (
        [theme and (theme.id, theme.label) for theme in _themes(learnt, texts)]
        for learnt in (first, _learn(texts, NO_ENCODER, first))
    )
    kept = len(set(before) & set(after) - {None}), len(set(before) - {None})
    stayed = fmean(one == other for one, other in zip(before, after, strict=True))
    return Figure(
        f"themes that keep their id and label when {name} grows by a quarter, with no encoder",
        "",
        f"{kept[0]} of {kept[1]}; {stayed:.0%} of the documents keep theirs",
        None,
    )


def _added_memory(stories: Texts, quick: bool) -> Figure:
    count = _QUICK_DOCUMENTS if quick else MOST_DOCUMENTS
    plain, with_themes = (
        in_fresh_process(_peak, stories, count, themes) for themes in (NO_THEMES, AUTO_THEMES)
    )
    return Figure(
        f"memory that themes add to learning {count:,} pairs of stories, the most that they keep",
        f"at most {MOST_ADDED_MB} MB",
        f"{with_themes - plain:.0f} MB, to {plain:.0f} MB",
        with_themes - plain <= MOST_ADDED_MB,
    )


def _peak(stories: Texts, count: int, themes: str) -> float:
    draw = random.Random(0)
    pairs = ([*draw.choice(stories), draw.choice(stories)[-1]] for _ in range(count))
    Extractor(language="en").learn(pairs, subjects=False, themes=themes)
    return peak_mb()
