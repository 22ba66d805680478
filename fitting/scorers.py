"""Rebuilds the shipped scorers, or validates their recipe. It reads no test file.

make scorers [ARGS=--validate]
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from enricher import extraction
from enricher.errors import EnricherError
from enricher.evaluation.datasets import read_labelled
from enricher.evaluation.fitting import Example, describe, examples_of, fit
from enricher.evaluation.measures import mean, score
from enricher.extraction.scoring.choice import choose_rated
from enricher.extraction.scoring.features.table import COLUMNS
from enricher.extraction.scoring.scorer import Scorer, scorers_to_json
from enricher.files.scorers import write_scorer
from enricher.options import Options
from enricher.stages import Stages

SEED = 0
FILES = {
    "inspec": ("inspec-train", "inspec-dev"),
    "semeval2010": ("semeval2010-train",),
    "duc2001": ("duc2001-train",),
    "www": ("www-train",),
    "termith-fr": ("termith-fr-train",),
}
# What each set weighs. No feature names a word, so English sets can teach the French scorer about
# news and other subjects, which its one French set lacks.
MIXES = {
    "en": {"inspec": 1.5, "semeval2010": 1.0, "duc2001": 1.0, "www": 0.6},
    "fr": {"termith-fr": 1.0, "duc2001": 0.5, "www": 0.5},
}
# The French scorer has one set of its own, so it is held back more.
_PENALTIES = {"en": 1.0, "fr": 1.2}
_FOLDS = 3


Sets = Mapping[str, Sequence[Example]]


def read_sets(folder: Path) -> Sets:
    def refuse(message: str) -> None:
        raise EnricherError(message)

    sets, stages = {}, Stages(Options(languages=tuple(MIXES)))
    for name, stems in FILES.items():
        documents = read_labelled([folder / f"{stem}.jsonl.gz" for stem in stems], refuse)
        sets[name] = list(filter(None, examples_of(documents, stages, SEED)))
    return sets


def fit_mix(sets: Sets, language: str) -> Scorer:
    # Each language's vectors have their own space, so only English sets can weigh a meaning.
    kept = np.array([language == "en" or not name.startswith("meaning_") for name in COLUMNS])
    masked = {name: [replace(e, features=e.features * kept) for e in sets[name]] for name in sets}
    return fit(
        [(masked[name], share) for name, share in MIXES[language].items() if name in sets],
        SEED,
        _PENALTIES[language],
    )


def validate(sets: Sets) -> None:
    """Prints F1 at 10 by cross-validation, and with each set left out altogether."""
    print("scorer  set           cross-validated  left out")
    for language, mix in MIXES.items():
        folds = []
        for fold in range(_FOLDS):
            rest = {n: [d for at, d in enumerate(sets[n]) if at % _FOLDS != fold] for n in mix}
            folds.append(fit_mix(rest, language))
        for name in mix:
            crossed = _f1(sets[name], folds)
            without = fit_mix({other: sets[other] for other in mix if other != name}, language)
            print(f"{language:<8}{name:<14}{crossed:>15.1f}{_f1(sets[name], [without]):>10.1f}")


def _f1(documents: Sequence[Example], scorers: Sequence[Scorer]) -> float:
    """Measures F1 at 10, with the documents taking the scorers in turn."""
    scores, stages = [], Stages(Options(languages=tuple(MIXES)))
    for example, scorer in zip(documents, cycle(scorers)):
        described = describe(example.tagged, stages)
        assert described is not None
        pool, features = described
        chosen = choose_rated(pool, scorer(features), "first", 10)
        phrases = [pool.phrases.written(phrase) for phrase, _, _ in chosen]
        scores.append(score(example.gold, phrases, example.tagged.language))
    return mean(scores).f1


def write_scorers(sets: Sets, folder: Path) -> None:
    for language in MIXES:
        file = folder / f"scorer-{language}.json"
        write_scorer(file, scorers_to_json({language: fit_mix(sets, language)}))
        print(f"Wrote {file}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuilds the shipped scorers.")
    parser.add_argument(
        "--data",
        type=Path,
        default=Path("../shared/data/keyphrases"),
        help="holds inspec-train.jsonl.gz and the others",
    )
    parser.add_argument("--validate", action="store_true", help="print figures, write nothing")
    arguments = parser.parse_args()
    try:
        sets = read_sets(arguments.data)
        if arguments.validate:
            validate(sets)
        else:
            write_scorers(sets, Path(extraction.__file__).with_name("data"))
    except EnricherError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
