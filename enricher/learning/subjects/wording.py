"""Gives a learnt subject the label that it is shown by, such as "earrings" for "earring"."""

from collections import Counter

from enricher.keys.lexicon import Lexicon
from enricher.subjects.concepts import HIDDEN, Concept

# A word is shown in the plural if at least this share of its uses are. Set by hand.
_LEAST_SHARE_PLURAL = 0.7


class Wording:
    """How a sample writes its words. `token_counts` has how often it has each token."""

    def __init__(self, token_counts: Counter[str], lexicon: Lexicon) -> None:
        self._forms: dict[str, Counter[str]] = {}
        for token, count in token_counts.items():
            self._forms.setdefault(lexicon.singulars[token.lower()], Counter())[token] = count

    def shown(self, label: str) -> str:
        """Returns a one-word label in the plural, if it is mostly written so, and else as it is."""
        plurals: Counter[str] = Counter()
        total = 0
        for form, count in self._forms.get(label.lower(), {}).items():
            # A name's uses are those with its capital.
            if label.islower() or form[0] == label[0]:
                total += count
                plurals[form.lower() if label.islower() else form] += count * (
                    form.lower() != label.lower()
                )
        plural = max(sorted(plurals), key=plurals.__getitem__, default=label)
        return plural if plurals[plural] >= _LEAST_SHARE_PLURAL * max(total, 1) else label


def with_hidden_label(concept: Concept) -> Concept:
    """Returns a concept with its first label as a hidden one too.

    An editor can then rename it in an exported file, and it is still found by its own words.
    """
    return concept._replace(labels=[*concept.labels, concept.labels[0]._replace(kind=HIDDEN)])
