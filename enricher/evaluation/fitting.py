"""Fits a scorer to labelled documents. The same documents and seed give the same scorer."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from enricher.arrays import Doubles, Floats
from enricher.errors import EnricherError
from enricher.evaluation.datasets import Labelled
from enricher.evaluation.measures import Stems, gold_stems, stems_of
from enricher.extraction.methods.topicrank_plus import find_pool
from enricher.extraction.scoring.features.table import COLUMNS, FEATURES, feature_table
from enricher.extraction.scoring.pool import Pool
from enricher.extraction.scoring.scorer import Scorer
from enricher.keys.group import DocumentGroup
from enricher.stages import Stages
from enricher.threads import one_thread

# The recipe was chosen by cross-validation on the training sets: see `fitting/scorers.py`.
# A scorer is the mean of this many networks, each with this many hidden units.
NETWORKS = 8
UNITS = 8
# Each is fitted in this many passes, and takes the mean weights of the last few.
PASSES = 8
_AVERAGED_PASSES = 4
_ROWS_A_STEP = 512
# The learning rate and the L2 penalty: for a new scorer, and for one that is fitted further.
_RATE, _PENALTY = 0.003, 1.2
_ADAPTING_RATE, _ADAPTING_PENALTY = 0.002, 0.3
_MOST_ADAPTING_STEPS = 3000
# About this many of a long document's rare phrases stand for all of them.
_RARE_ROWS = 150
# A rare feature must not be blown up to the size of a common one.
_LEAST_SPREAD = 0.25


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled document, and a sample of its phrases. `found` of `gold` are in its pool."""

    tagged: DocumentGroup
    gold: list[set[Stems]]
    # For each phrase of the sample: its features, whether it is gold, and what it weighs.
    features: Floats
    labels: NDArray[np.bool_]
    weights: Doubles
    found: int


def examples_of(
    documents: Sequence[Labelled], stages: Stages, seed: int
) -> Iterator[Example | None]:
    """Yields each document's example, or None if it has no phrase in a language in use."""
    texts = stages.tag_each([d.values for d in documents], [d.language for d in documents])
    for document, tagged in zip(documents, texts, strict=True):
        described = describe(tagged, stages) if tagged else None
        yield _example(document, *described, seed) if described else None


def describe(tagged: DocumentGroup, stages: Stages) -> tuple[Pool, Floats] | None:
    """Returns a document's pool and its table of features, or None if it has no candidate."""
    with one_thread():
        pool = find_pool(tagged, stages.context(tagged.language))
        return (pool, feature_table(pool)) if pool.phrases.keys else None


def _example(document: Labelled, pool: Pool, features: Floats, seed: int) -> Example:
    tagged = pool.phrases.group
    gold = gold_stems(document, tagged.language)
    accepted = set().union(*gold)
    offered = [stems_of(pool.phrases.written(p), tagged.language) for p in range(len(features))]
    labels = np.array([stems in accepted for stems in offered])
    is_notable = labels | (pool.phrases.counts > 2) | (features[:, COLUMNS["in_title"]] > 0)
    rates = np.where(is_notable, 1, min(1, _RARE_ROWS / len(labels)))
    kept = np.random.default_rng([seed, len(labels)]).random(len(labels)) < rates
    # A hit adds 2 / (10 + labels) to a document's F1 at 10.
    weights = 1 / (rates[kept] * (10 + len(gold)))
    found = sum(not forms.isdisjoint(offered) for forms in gold)
    return Example(tagged, gold, features[kept], labels[kept], weights, found)


def require_scikit_learn() -> Any:
    """Returns scikit-learn's network class, or says how to install it."""
    try:
        from sklearn.neural_network import MLPClassifier
    except ImportError as error:
        raise EnricherError(
            "Fitting a scorer needs scikit-learn. Run: pip install scikit-learn"
        ) from error
    return MLPClassifier


class _TrainingSet:
    """The examples' rows, standardised. Each group weighs as it says, whatever its size."""

    def __init__(self, groups: Iterable[tuple[Sequence[Example], float]]) -> None:
        # A document whose labels are all out of reach says nothing about which phrase is best.
        usable = [([each for each in group if each.found], share) for group, share in groups]
        weighed = [(each, share / len(group)) for group, share in usable for each in group]
        rows = np.concatenate([each.features for each, _ in weighed])
        self.labels = np.concatenate([each.labels for each, _ in weighed])
        weights = np.concatenate([each.weights * share for each, share in weighed])
        self.weights = weights / weights.mean()
        self.centre = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        spread = rows.std(axis=0, dtype=np.float64).astype(np.float32)
        self.varies = spread > 1e-4
        self.scale = np.maximum(spread, _LEAST_SPREAD)
        self.rows = (rows - self.centre) / self.scale

    def unscaled(self, network: Any) -> Scorer:
        """Returns the network as a scorer, which takes features as they come."""
        (weights, output), (biases, offset) = network.coefs_, network.intercepts_
        weights = weights / self.scale[:, None]
        return Scorer(weights, biases - self.centre @ weights, output[:, 0], float(offset[0]))


def fit(
    groups: Iterable[tuple[Sequence[Example], float]], seed: int = 0, penalty: float = _PENALTY
) -> Scorer:
    """Fits a new scorer. Several networks are averaged, which steadies them on unfamiliar text."""
    table = _TrainingSet(groups)
    scorers = []
    with threadpool_limits(1):
        for number in range(NETWORKS):
            network = _network(table, UNITS, _RATE, penalty, seed * NETWORKS + number)
            _train(network, table, PASSES - _AVERAGED_PASSES)
            _settle(network, table)
            # What never varied was never learnt, and keeps its random first weights.
            network.coefs_[0][~table.varies] = 0
            scorers.append(table.unscaled(network))
    return Scorer(
        np.concatenate([each.weights for each in scorers], axis=1),
        np.concatenate([each.biases for each in scorers]),
        np.concatenate([each.output for each in scorers]) / NETWORKS,
        sum(each.offset for each in scorers) / NETWORKS,
    )


def adapt(start: Scorer, examples: Sequence[Example], seed: int = 0) -> Scorer:
    """Fits a scorer further, so that a few documents change little and many change much."""
    table = _TrainingSet([(examples, 1)])
    steps = -(-len(table.rows) // _ROWS_A_STEP)
    with threadpool_limits(1):
        network = _network(table, len(start.biases), _ADAPTING_RATE, _ADAPTING_PENALTY, seed)
        # scikit-learn makes its weights at the first step, and only then can they be replaced.
        blank = np.zeros((_ROWS_A_STEP, len(FEATURES)), np.float32)
        network.partial_fit(blank, [False] * len(blank), classes=[False, True])
        network.coefs_[0][:] = start.weights * table.scale[:, None]
        network.intercepts_[0][:] = start.biases + table.centre @ start.weights
        network.coefs_[1][:, 0], network.intercepts_[1][:] = start.output, start.offset
        _train(network, table, max(1, min(2 * PASSES, _MOST_ADAPTING_STEPS // steps)))
    return table.unscaled(network)


def _network(table: _TrainingSet, units: int, rate: float, penalty: float, seed: int) -> Any:
    return require_scikit_learn()(
        (units,),
        alpha=penalty,
        batch_size=min(_ROWS_A_STEP, len(table.rows)),
        learning_rate_init=rate,
        # An instance, so that each pass is shuffled anew.
        random_state=np.random.RandomState(seed),
    )


def _settle(network: Any, table: _TrainingSet) -> None:
    """Ends on the mean of the last passes' weights, as any one pass ends at a point of chance."""
    layers, passes = [*network.coefs_, *network.intercepts_], []
    for _ in range(_AVERAGED_PASSES):
        _train(network, table, 1)
        passes.append([each.copy() for each in layers])
    for layer, versions in zip(layers, zip(*passes, strict=True), strict=True):
        layer[:] = np.mean(versions, axis=0)


def _train(network: Any, table: _TrainingSet, passes: int) -> None:
    with warnings.catch_warnings():
        # scikit-learn would take Ctrl-C for a request to keep the half-fitted network.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            for _ in range(passes):
                network.partial_fit(table.rows, table.labels, table.weights, classes=[False, True])
        except UserWarning:
            raise KeyboardInterrupt from None
