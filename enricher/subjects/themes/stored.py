"""The themes that were learnt, as a profile stores them."""

from collections.abc import Mapping
from typing import Any


def theme_labels(stored: Mapping[str, Any]) -> dict[str, str]:
    """Returns each theme's label by its id, the largest theme first."""
    return dict(stored["labels"])
