"""Works out every feature for a pool's phrases."""

import numpy as np

from enricher.arrays import Floats
from enricher.extraction.scoring.features import of_meaning, of_occurrences, of_phrases, of_words
from enricher.extraction.scoring.features.declaring import formulas_in
from enricher.extraction.scoring.features.facts import PoolFacts
from enricher.extraction.scoring.pool import Pool

_MODULES = (of_phrases, of_occurrences, of_words, of_meaning)
_FORMULAS = [formula for module in _MODULES for formula in formulas_in(module)]

# The table's columns in order, and each one's number by its name.
FEATURES = tuple(feature for formula in _FORMULAS for feature in formula.features)
COLUMNS = {feature.name: column for column, feature in enumerate(FEATURES)}


def feature_table(pool: Pool) -> Floats:
    """Returns a row for each phrase of a pool that has some, and a column for each feature."""
    facts, size = PoolFacts(pool), len(pool.phrases.keys)
    table, column = np.empty((size, len(FEATURES)), np.float32), 0
    for formula in _FORMULAS:
        width = len(formula.features)
        table[:, column : column + width] = formula.compute(facts).reshape(size, -1)
        column += width
    return table
