"""Keeps what themes are found from, while the collection is read."""

from collections.abc import Mapping, Sequence

from enricher.extraction.ranking import Ranking
from enricher.learnt import LearntKeys
from enricher.options import Options
from enricher.text.documents import CleanText
from enricher.types import Json


class ThemeSurvey:
    """Reads documents of any language. `wanted` is a number of themes, or `AUTO_THEMES`."""

    def __init__(self, options: Options, wanted: int | str) -> None:
        self._options, self._wanted = options, wanted

    def add(self, ranking: Ranking, documents: Sequence[CleanText]) -> None:
        """Reads a group of documents."""

    def themes(self, keys: Mapping[str, LearntKeys]) -> Json:
        """Returns the themes as they are stored. `keys` is what was learnt of each language."""
        return {"labels": []}
