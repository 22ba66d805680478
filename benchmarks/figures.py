"""What a benchmark reports, and how it is printed."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """`met` is None for a figure that has no target, or that a quick run cannot judge."""

    what: str
    target: str
    measured: str
    met: bool | None


def markdown_head(columns: Sequence[str]) -> str:
    return f"{markdown_row(columns)}\n|{'---|' * len(columns)}"


def markdown_row(cells: Sequence[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)
