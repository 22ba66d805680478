"""The labels in which our taggers give names. No other module knows how they are numbered."""

import numpy as np

from enricher.arrays import Codes, Flags
from enricher.name_types import NO_NAME, NameType

# Each label is a name type, and whether the token opens the name. A label's number is its place.
NAME_LABELS = ((NO_NAME, False), *((each, opens) for each in NameType for opens in (True, False)))
_TYPES = np.array([name_type for name_type, _ in NAME_LABELS], np.uint8)
_OPENS = np.array([opens for _, opens in NAME_LABELS], np.bool_)


def name_label(name_type: NameType, opens: bool) -> int:
    """Returns the label of a token that is in a name."""
    return NAME_LABELS.index((name_type, opens))


def names_from_labels(labels: Codes) -> tuple[Codes, Flags]:
    """Returns each token's name type, and whether it opens a name.

    The tagger labels each word by itself, so the words of one name can disagree. The name then
    takes the type of its last word.
    """
    (named,) = labels.nonzero()
    types, opens = _TYPES[labels[named]], _OPENS[labels[named]]
    # A forename and a surname side by side are one person, not two.
    opens_person = opens & (types == NameType.PERSON)
    opens &= ~(opens_person & np.roll(opens_person, 1))
    opens |= np.diff(named, prepend=-2) > 1
    name_type, opens_name = np.zeros(len(labels), np.uint8), np.zeros(len(labels), np.bool_)
    name_type[named] = types[np.roll(opens, -1)][opens.cumsum() - 1]
    opens_name[named] = opens
    return name_type, opens_name
