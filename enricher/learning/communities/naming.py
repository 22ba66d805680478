"""Rates keys as the name of a community."""

from collections.abc import Sequence

import numpy as np

from enricher.arrays import Doubles

# A key of several words is favoured by this factor: "gas boiler" tells more than "gas".
_PHRASE_BONUS = 1.5


def merits(keys: Sequence[str], inside: Doubles, anywhere: Doubles, coverage: float = 1) -> Doubles:
    """Returns each key's merit, from how many documents it describes `inside` and `anywhere`.

    Describing the community counts `coverage` times as much as describing nothing else.
    """
    bonuses = np.array([_PHRASE_BONUS if " " in key else 1 for key in keys])
    rated: Doubles = inside ** (1 + coverage) / anywhere * bonuses
    return rated
