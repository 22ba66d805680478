"""Fits a scorer to a user's own labelled documents, and measures what that gains."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from enricher.errors import EnricherError
from enricher.evaluation.datasets import Labelled
from enricher.evaluation.fitting import Example, adapt, examples_of, require_scikit_learn
from enricher.evaluation.measures import mean, score
from enricher.extraction.scoring.scorer import Scorer, scorers_to_json, shipped_scorer
from enricher.methods import method_using
from enricher.options import Options
from enricher.stages import Stages
from enricher.types import Json, Progress

log = logging.getLogger(__name__)

# Documents of one language in which at least one label can be found.
LEAST_DOCUMENTS = 20
HELD_OUT = 0.25


@dataclass(frozen=True)
class Report:
    """One language's result. The figures are in percent, and the two F1 are on held-out documents.

    `labels_found` is the share of the labels that are among the phrases a scorer can choose.
    """

    language: str
    documents: int
    held_out: int
    labels_found: float
    shipped: float
    trained: float


def train(
    documents: Sequence[Labelled], options: Options, seed: int, on_progress: Progress
) -> tuple[dict[str, Scorer], list[Report]]:
    """Returns a scorer for each language that has enough documents.

    It is measured on a part that it has not seen, and then fitted again on the whole.
    """
    require_scikit_learn()
    options = replace(options, method=method_using("scorer"), scorer=None, counts=None)
    scorers, reports = {}, []
    by_language = _prepared(documents, options, seed, on_progress)
    usable = {
        code: sum(each.found > 0 for each in examples) for code, examples in by_language.items()
    }
    if max(usable.values(), default=0) < LEAST_DOCUMENTS:
        counted = ", ".join(f"{count} in {code}" for code, count in usable.items()) or "none"
        raise EnricherError(
            f"Training needs {LEAST_DOCUMENTS} different documents of one language with a label "
            f"that their text holds, and found {counted}. Give more documents, or check --labels "
            "and --fields: a scorer can only choose phrases from the text."
        )
    for code, examples in by_language.items():
        if usable[code] < LEAST_DOCUMENTS:
            log.warning(
                "No scorer for %s: %d document(s) hold one of their labels, and it needs %d.",
                *(code, usable[code], LEAST_DOCUMENTS),
            )
            continue
        reports.append(_report(code, examples, options, seed))
        scorers[code] = _fitted(code, examples, seed)
    return scorers, reports


def _prepared(
    documents: Sequence[Labelled], options: Options, seed: int, on_progress: Progress
) -> dict[str, list[Example]]:
    # A text that was both fitted on and held out would flatter the gain.
    distinct = list({tuple(each.values): each for each in documents if each.gold}.values())
    stages = Stages(options)
    by_language: dict[str, list[Example]] = {}
    for done, example in enumerate(examples_of(distinct, stages, seed), 1):
        if example:
            by_language.setdefault(example.tagged.language, []).append(example)
        on_progress(done, len(distinct))
    if left_out := len(documents) - sum(map(len, by_language.values())):
        log.warning(
            "Left out %d document(s): repeated, with no label or phrase, or not in %s.",
            *(left_out, " or ".join(stages.options.languages)),
        )
    return by_language


def _fitted(language: str, documents: Sequence[Example], seed: int) -> Scorer:
    return adapt(shipped_scorer(language), documents, seed)


def _report(language: str, documents: list[Example], options: Options, seed: int) -> Report:
    shuffled = random.Random(seed).sample(documents, len(documents))
    # Each part gets its share of the documents that can teach something.
    shuffled.sort(key=lambda each: not each.found)
    step = round(1 / HELD_OUT)
    held_out, rest = shuffled[::step], [each for at, each in enumerate(shuffled) if at % step]
    trial = scorers_to_json({language: _fitted(language, rest, seed)})
    found = sum(each.found for each in documents)
    return Report(
        language,
        len(documents),
        len(held_out),
        100 * found / sum(len(each.gold) for each in documents),
        shipped=_f1(held_out, options, None),
        trained=_f1(held_out, options, trial),
    )


def _f1(documents: Sequence[Example], options: Options, scorer: Json | None) -> float:
    stages = Stages(replace(options, scorer=scorer))
    scores = []
    for example in documents:
        phrases = [each.phrase for each in stages.keyphrases_of(example.tagged)]
        scores.append(score(example.gold, phrases, example.tagged.language, options.top))
    return mean(scores).f1
