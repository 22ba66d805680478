"""Gives a document the theme that fits it, if one does."""

from collections.abc import Sequence

from enricher.keys.group import DocumentGroup
from enricher.options import Options
from enricher.results import Theme
from enricher.subjects.encoders.choice import theme_folders
from enricher.subjects.encoders.openings import load_encoder, opening_of, opening_vectors
from enricher.subjects.themes.centres import NO_THEME, Vectors
from enricher.subjects.themes.stored import read_themes, theme_labels
from enricher.subjects.themes.terms import terms_of
from enricher.subjects.themes.vectors import term_vectors
from enricher.text.documents import CleanText


class ThemeAssigner:
    """Assigns the themes that the options have learnt.

    Raises MissingModelError at once if they were found with an encoder that is not installed.
    Under the option `encoder="none"`, it assigns those by their words alone.
    """

    def __init__(self, options: Options) -> None:
        stored = options.themes or {}
        self._languages, self._labels = read_themes(stored), theme_labels(stored)
        self._encoders = theme_folders(options)

    def load(self) -> None:
        """Loads any encoder now."""
        for folder in self._encoders.values():
            load_encoder(folder)

    def assign(self, group: DocumentGroup, documents: Sequence[CleanText]) -> list[Theme | None]:
        """Returns the theme of each of a group's documents."""
        if group.language not in self._languages:
            return [None] * len(documents)
        ids, _, centres, _ = self._languages[group.language]
        vectors = Vectors(
            *term_vectors(terms_of(group), centres.table, group.lexicon.vectors),
            opening_vectors(self._encoders.get(group.language), list(map(opening_of, documents))),
        )
        numbers, scores = (each.tolist() for each in centres.choose(vectors))
        return [
            None if at == NO_THEME else Theme(ids[at], self._labels[ids[at]], round(score, 4))
            for at, score in zip(numbers, scores, strict=True)
        ]
