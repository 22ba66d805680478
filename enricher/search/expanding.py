"""How a caller wants a query expanded. It imports little, so that `--help` stays quick."""

from dataclasses import dataclass

from enricher.errors import UsageError

REACHES = ("reorder", "widen", "unbounded")
MAX_TERMS = 100
MAX_WEIGHT = 0.95


@dataclass(frozen=True)
class Expanding:
    """The settings of query expansion.

    `reach` says which documents the added words may bring in, `terms` is the most words to add, and
    `weight` is their largest share of a score.
    """

    reach: str = "widen"
    terms: int = 30
    weight: float = 0.55

    def __post_init__(self) -> None:
        if self.reach not in REACHES:
            raise UsageError(f"reach is {self.reach!r:.60}. Use one of: {', '.join(REACHES)}.")
        if type(self.terms) is not int or not 0 <= self.terms <= MAX_TERMS:
            raise UsageError(
                f"terms is {self.terms!r:.60}. Use a whole number from 0 to {MAX_TERMS}."
            )
        if type(self.weight) not in (int, float) or not 0 <= self.weight <= MAX_WEIGHT:
            raise UsageError(f"weight is {self.weight!r:.60}. Use a share from 0 to {MAX_WEIGHT}.")


USUAL = Expanding()
