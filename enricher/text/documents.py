"""Checks a caller's texts, and cleans each into passages."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import repeat, zip_longest
from typing import Any, NamedTuple

from enricher.batching import batched
from enricher.errors import UsageError
from enricher.text.clean.passages import has_title, passages_within
from enricher.text.sentences import without_boilerplate

# One document as a caller gives it: a string, or its field values in order.
Text = str | Sequence[str]

MAX_CHARACTERS = 1_000_000
# The arrays for this many characters of text stay in the processor's caches.
_GROUP_CHARACTERS = 50_000


class CleanText(NamedTuple):
    """One document after cleaning."""

    # Its paragraphs, headings, list items and cells, less those that have no letter.
    passages: list[str]
    # The language that the caller gave for it, as the caller wrote it.
    stated_language: str | None
    # Whether it had no text at all.
    blank: bool
    # Whether its end was cut off at a limit.
    truncated: bool
    # Whether its first passage is its title.
    titled: bool
    # The sentences that have been left out of the passages.
    boilerplate: Sequence[str] = ()

    @property
    def size(self) -> int:
        return sum(map(len, self.passages))

    @property
    def body(self) -> list[str]:
        return self.passages[self.titled :]

    def without(self, hashes: Set[str]) -> "CleanText":
        """Returns the document less its boilerplate. Its title stays, and so does some text."""
        if not hashes:
            return self
        body, left_out = without_boilerplate(self.body, hashes)
        kept = self.passages[: self.titled] + body
        return self._replace(passages=kept, boilerplate=left_out) if kept else self


def clean_texts(
    texts: Iterable[Text], languages: Iterable[str | None] | None, limit: int
) -> Iterator[CleanText]:
    """Yields each text, cleaned and cut to `limit` characters."""
    if isinstance(texts, str):
        raise UsageError("This takes a list of texts. For one text, use extract.")
    if languages is None:
        yield from map(_clean, texts, repeat(None), repeat(limit))
        return
    missing: Any = object()
    for text, language in zip_longest(texts, languages, fillvalue=missing):
        if text is missing or language is missing:
            raise UsageError(
                "The texts and the languages differ in number. "
                "Give one language, or None, for each text."
            )
        yield _clean(text, language, limit)


def _clean(text: Text, language: str | None, limit: int) -> CleanText:
    values = [text] if isinstance(text, str) else text
    if not isinstance(values, Sequence) or not all(isinstance(value, str) for value in values):
        raise UsageError(f"A text is a string or a list of strings, not {text!r:.60}.")
    passages, is_cut = passages_within(values, limit)
    return CleanText(
        [passage for passage in passages if any(map(str.isalpha, passage))],
        language,
        blank=not passages,
        truncated=is_cut,
        titled=has_title(values),
    )


def grouped(documents: Iterable[CleanText]) -> Iterator[list[CleanText]]:
    """Yields the documents in order, as many at a time as are best taken through a stage."""
    return batched(documents, lambda document: document.size, 0, _GROUP_CHARACTERS)
