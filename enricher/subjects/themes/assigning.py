"""Gives a document the theme that fits it, if one does."""

from collections.abc import Sequence

from enricher.keys.group import DocumentGroup
from enricher.options import Options
from enricher.results import Theme
from enricher.text.documents import CleanText


class ThemeAssigner:
    """Assigns the themes that the options have learnt."""

    def __init__(self, options: Options) -> None:
        self._options = options

    def load(self) -> None:
        """Loads any encoder now."""

    def assign(self, group: DocumentGroup, documents: Sequence[CleanText]) -> list[Theme | None]:
        """Returns the theme of each of a group's documents."""
        return [None] * len(documents)
