"""What can be compared: the product's methods, and those that exist for evaluation alone."""

from collections.abc import Sequence
from typing import NamedTuple

from enricher.errors import UsageError
from enricher.methods import DEFAULT_METHOD, METHODS, uses
from enricher.options import SELECTIONS

UPPER_BOUND = "upper-bound"
# The methods for evaluation alone, each with its function in `ablations.py`.
ABLATIONS = {
    "singlerank+phrases": "with_phrases",
    "singlerank+topics": "with_topics",
    "singlerank+complete": "with_complete_graph",
    UPPER_BOUND: "upper_bound",
}
# Selection rules are compared where no scorer has a say.
_SELECTING = next(name for name in METHODS if uses(name, "selection") and not uses(name, "scorer"))
ALL = "all"


class Contender(NamedTuple):
    """A method to measure. With `own_scorer`, the user's scorer replaces the shipped one."""

    method: str
    selection: str | None = None
    own_scorer: bool = False

    @property
    def name(self) -> str:
        detail = "your scorer" if self.own_scorer else self.selection
        return self.method if detail in (None, SELECTIONS[0]) else f"{self.method}, {detail}"


def contenders(
    methods: Sequence[str], selections: Sequence[str] = (), own_scorer: bool = False
) -> list[Contender]:
    """Lists what to measure: TopicRank once for each selection, and a user's scorer apart."""
    named = _known("method", methods or list(METHODS), (*METHODS, *ABLATIONS))
    rules = _known("selection", selections or SELECTIONS[:1], SELECTIONS)
    if selections and _SELECTING not in named:
        raise UsageError(f"--selection is for {_SELECTING}. Add that to --method.")
    if own_scorer and DEFAULT_METHOD not in named:
        raise UsageError(f"--scorer is for {DEFAULT_METHOD}. Add that to --method.")
    chosen = []
    for method in named:
        if method == _SELECTING:
            chosen += [Contender(method, rule) for rule in rules]
        else:
            chosen.append(Contender(method))
        if own_scorer and method == DEFAULT_METHOD:
            chosen.append(Contender(method, own_scorer=True))
    return chosen


def _known(kind: str, given: Sequence[str], known: Sequence[str]) -> list[str]:
    """Returns the names that were given, each once, or every known one for "all"."""
    names = [name.lower() for name in given]
    for name in names:
        if name not in (*known, ALL):
            raise UsageError(f"Unknown {kind} {name!r}. Use {ALL}, or some of: {', '.join(known)}.")
    return list(known if ALL in names else dict.fromkeys(names))
