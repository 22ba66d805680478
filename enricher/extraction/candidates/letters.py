"""Token classes are letters, one for each token. `languages/data/default.toml` lists them."""

import numpy as np

from enricher.arrays import Codes, Flags

# The class of a token that no phrase holds.
OUTSIDE = ord(".")


def among(classes: Codes | str, letters: str) -> Flags:
    """Whether each token has one of these classes."""
    table = np.zeros(128, np.bool_)
    table[list(letters.encode())] = True
    return table[np.frombuffer(classes.encode(), np.uint8) if isinstance(classes, str) else classes]
