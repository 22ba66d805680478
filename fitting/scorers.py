"""Rebuilds the shipped scorers, or validates their recipe. It reads no test file.

make scorers [ARGS=--validate]
"""

import argparse
import re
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
from enricher.extraction.scoring.scorer import ANY_LANGUAGE, Scorer, scorers_to_json
from enricher.extraction.topicrank.algorithm import choose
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
    ANY_LANGUAGE: {
        "inspec": 0.7,
        "semeval2010": 0.5,
        "duc2001": 1.0,
        "www": 0.5,
        "termith-fr": 1.5,
    },
}
# The languages of the sets.
LANGUAGES = ("en", "fr")
# The features that a scorer is not fitted on, as patterns of their names.
_HIDDEN = {
    "en": (),
    # Each language's vectors have their own space, so only English sets can weigh a meaning.
    "fr": ("meaning_.*",),
    ANY_LANGUAGE: (
        # A spaCy model gives us no vectors, ranks, dictionary or types of names.
        *("meaning_.*", "like_.*", "word_pieces", ".*_commonness", "names_.*"),
        *(".*_unlisted", ".*_also_verb", ".*_also_adjective", ".*_plural"),
        # German gives every noun a capital, and few languages have a gerund.
        *(".*_capital", ".*_gerund"),
        # What is a phrase in one language is a compound in the next.
        *("words", "one_word", "two_words", "whole", "part", "wider", "cohesion", ".*_link"),
    ),
}
# A scorer is held back more the less its sets are like the text that it will meet.
_PENALTIES = {"en": 1.0, "fr": 1.2, ANY_LANGUAGE: 1.5}
_FOLDS = 3


Sets = Mapping[str, Sequence[Example]]


def read_sets(folder: Path) -> Sets:
    def refuse(message: str) -> None:
        raise EnricherError(message)

    sets, stages = {}, Stages(Options(languages=LANGUAGES))
    for name, stems in FILES.items():
        documents = read_labelled([folder / f"{stem}.jsonl.gz" for stem in stems], refuse)
        sets[name] = list(filter(None, examples_of(documents, stages, SEED)))
    return sets


def fit_mix(sets: Sets, language: str) -> Scorer:
    hidden = re.compile("|".join(_HIDDEN[language]))
    kept = np.array([not hidden.fullmatch(name) for name in COLUMNS])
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


def validate_transfer(sets: Sets) -> None:
    """Prints F1 at 10 for the scorer of any language, fitted on the other language's sets alone."""
    print("set           TopicRank's order  fitted on the other language")
    for language in LANGUAGES:
        unseen = [name for name in sets if sets[name][0].tagged.language == language]
        scorer = fit_mix({name: sets[name] for name in sets if name not in unseen}, ANY_LANGUAGE)
        for name in unseen:
            print(f"{name:<14}{_f1(sets[name], [None]):>17.1f}{_f1(sets[name], [scorer]):>30.1f}")


def _f1(documents: Sequence[Example], scorers: Sequence[Scorer | None]) -> float:
    """Measures F1 at 10, with the documents taking the scorers in turn. None is TopicRank."""
    scores, stages = [], Stages(Options(languages=LANGUAGES))
    for example, scorer in zip(documents, cycle(scorers)):
        described = describe(example.tagged, stages)
        assert described is not None
        pool, features = described
        if scorer:
            chosen = choose_rated(pool, scorer(features), "first", 10)
            phrases = [pool.phrases.written(phrase) for phrase, _, _ in chosen]
        else:
            best = choose(pool.ranked, "first", None)[0][:10].tolist()
            phrases = list(map(pool.ranked.candidates.written, best))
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
            validate_transfer(sets)
        else:
            write_scorers(sets, Path(extraction.__file__).with_name("data"))
    except EnricherError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
