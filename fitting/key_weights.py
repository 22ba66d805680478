"""Fits the weights by which a collection moves its shared keys. It reads no test file.

python -m fitting.key_weights [--validate]

Each set is learnt as a collection. A logistic regression then tells, from the scorer's log odds and
the features of `enricher/extraction/key_weights.py`, whether people gave a phrase to its document.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from enricher import Extractor, extraction
from enricher.arrays import Doubles, Flags
from enricher.enrichment.enrich import sampled
from enricher.evaluation.datasets import Labelled, read_labelled
from enricher.evaluation.measures import Stems, gold_stems, mean, score, stems_of
from enricher.extraction.key_weights import FEATURES, KeyWeights
from enricher.extraction.methods.topicrank_plus import find_pool, rank
from enricher.extraction.ranking import Context
from enricher.extraction.scoring.features.table import feature_table
from enricher.extraction.scoring.scorer import shipped_scorer
from enricher.keys.group import DocumentGroup
from enricher.options import NO_THEMES
from enricher.text.documents import grouped
from enricher.threads import one_thread
from fitting.scorers import FILES

SHIPPED = Path(extraction.__file__).with_name("data") / "key-weights.json"
# The sites whose users tagged their questions. A tag is broader than a keyphrase, and is nearly
# always shared, so a site weighs only this much beside a set of keyphrases. With more, broad keys
# overtake exact ones.
SITES = ("cooking", "biology", "robotics")
_WEIGHT_OF_SITE = 0.2
# Outside a title, a phrase with a lower score than this is never listed, and is not fitted to.
_LEAST_SCORE = 0.02

Gold = list[set[Stems]]


class Collection(NamedTuple):
    """A labelled set: its groups with each document's gold, and what was learnt from it."""

    groups: list[tuple[DocumentGroup, list[Gold]]]
    context: Context
    is_site: bool


class Rows(NamedTuple):
    """For each phrase of a set: its features, its score's log odds, and whether it is gold."""

    features: Doubles
    log_odds: Doubles
    labels: Flags


def read_collection(data: Path, name: str) -> Collection:
    is_site = name in SITES
    stems = [f"tags/{name}"] if is_site else [f"keyphrases/{stem}" for stem in FILES[name]]
    documents = read_labelled([data / f"{stem}.jsonl.gz" for stem in stems], print)
    texts, language = [each.values for each in documents], documents[0].language or "en"
    learnt = Extractor(language=language).learn(sampled(texts), subjects=False, themes=NO_THEMES)
    stages, groups, done = Extractor(language=language, learnt=learnt).stages, [], 0
    for some in grouped(stages.clean(texts, None)):
        for positions, group in stages.tag(some, [language] * len(some)):
            golds = [_gold(documents[done + at], language, is_site) for at in positions]
            groups.append((group, golds))
        done += len(some)
    return Collection(groups, stages.context(language), is_site)


def _gold(document: Labelled, language: str, is_site: bool) -> Gold:
    if not is_site:
        return gold_stems(document, language)
    # A tag has hyphens for its spaces.
    return [{stems_of(tag.replace("-", " "), language)} for tag, *_ in document.gold]


def rows_of(collection: Collection) -> Rows:
    parts, weights = [], collection.context.key_weights
    assert weights is not None
    for group, golds in collection.groups:
        pool, language = find_pool(group, collection.context), group.language
        phrases, accepted = pool.phrases, [set().union(*gold) for gold in golds]
        scores = shipped_scorer(language)(feature_table(pool), phrases.bounds.tolist())
        seen = weights.evidence(scores, phrases)
        (kept,) = np.nonzero((scores > _LEAST_SCORE) | seen.stress.in_title)
        features = np.array([feature(seen) * seen.is_shared for feature in FEATURES]).T
        labels = [
            stems_of(phrases.written(p), language) in accepted[phrases.documents[p]] for p in kept
        ]
        parts.append((features[kept], logit(scores[kept]), labels))
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def fit(sets: Mapping[str, Rows]) -> dict[str, float]:
    """Returns the features' weights. Each set has an intercept of its own, which is not kept."""
    size = len(FEATURES)

    def loss_and_gradient(weights: Doubles) -> tuple[float, Doubles]:
        loss, gradient = 0.0, np.zeros_like(weights)
        for intercept, (name, (features, log_odds, labels)) in enumerate(sets.items(), size):
            # The sets differ in size, so each weighs by the gold phrase.
            share = (_WEIGHT_OF_SITE if name in SITES else 1) / labels.sum()
            sums = log_odds + features @ weights[:size] + weights[intercept]
            loss += share * (np.logaddexp(0, sums) - labels * sums).sum()
            errors = share * (expit(sums) - labels)
            gradient[:size] += errors @ features
            gradient[intercept] = errors.sum()
        return loss, gradient

    found = minimize(loss_and_gradient, np.zeros(size + len(sets)), jac=True).x
    return {each.__name__: round(float(found[at]), 2) for at, each in enumerate(FEATURES)}


def f1(collection: Collection, weights: Mapping[str, float] | None) -> float:
    """Measures F1 at 10, or at 3 for a site. With no weights, the shared keys are not used."""
    learnt = collection.context.key_weights
    context = collection.context._replace(
        key_weights=KeyWeights(learnt.learnt, weights) if learnt and weights else None
    )
    top = 3 if collection.is_site else 10
    return mean(
        score(gold, [each.phrase for each in keyphrases], group.language, top)
        for group, golds in collection.groups
        for gold, (keyphrases, _) in zip(golds, rank(group, context).results(top), strict=True)
    ).f1


def validate(collections: Mapping[str, Collection], sets: Mapping[str, Rows]) -> None:
    """Prints each set's F1, with weights that were fitted on the other sets alone."""
    print("set           without shared keys  with weights from the others")
    for name, collection in collections.items():
        weights = fit({other: rows for other, rows in sets.items() if other != name})
        print(f"{name:<14}{f1(collection, None):>19.1f}{f1(collection, weights):>30.1f}")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Rebuilds the shipped weights of shared keys.")
    parser.add_argument(
        "--data", type=Path, default=Path("../shared/data"), help="holds keyphrases/ and tags/"
    )
    parser.add_argument("--validate", action="store_true", help="print figures, write nothing")
    given = parser.parse_args(arguments)
    collections = {name: read_collection(given.data, name) for name in (*FILES, *SITES)}
    with one_thread():
        sets = {name: rows_of(collection) for name, collection in collections.items()}
        if given.validate:
            validate(collections, sets)
        else:
            SHIPPED.write_text(json.dumps(fit(sets), indent=2) + "\n")
            print(f"Wrote {SHIPPED}")


if __name__ == "__main__":
    main()
