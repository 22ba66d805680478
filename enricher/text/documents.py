"""A caller's texts, checked and cleaned."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import repeat, zip_longest
from typing import Any, NamedTuple

from enricher.batching import batched
from enricher.errors import UsageError
from enricher.text.clean.passages import passages_within
from enricher.text.clean.wrapping import rejoin_unwrapped
from enricher.text.detection import own_passages
from enricher.text.sentences import without_boilerplate
from enricher.text.tokens import Dictionary

Text = str | Sequence[str]

MAX_CHARACTERS = 1_000_000
LONGEST_TITLE = 200
_GROUP_CHARACTERS = 50_000


class CleanText(NamedTuple):
    """A document's passages, less those with no letter. The first is its title if `titled`.

    `boilerplate` holds the sentences that have been left out of the passages.
    """

    passages: list[str]
    stated: str | None
    blank: bool
    truncated: bool
    titled: bool
    boilerplate: Sequence[str] = ()

    @property
    def size(self) -> int:
        return sum(map(len, self.passages))

    @property
    def body(self) -> list[str]:
        return self.passages[self.titled :]

    def without(self, hashes: Set[str]) -> "CleanText":
        """The document less its boilerplate. A title stays, as does a text that is all of it."""
        if not hashes:
            return self
        body, left_out = without_boilerplate(self.body, hashes)
        kept = self.passages[: self.titled] + body
        return self._replace(passages=kept, boilerplate=left_out) if kept else self


def clean_texts(
    texts: Iterable[Text], languages: Iterable[str | None] | None, limit: int
) -> Iterator[CleanText]:
    """Yields each text, cut to `limit` characters."""
    if isinstance(texts, str):
        raise UsageError("This takes a list of texts. For one text, use extract.")
    if languages is None:
        yield from map(_clean, texts, repeat(None), repeat(limit))
        return
    missing: Any = object()
    for text, stated in zip_longest(texts, languages, fillvalue=missing):
        if text is missing or stated is missing:
            raise UsageError(
                "The texts and the languages differ in number. "
                "Give one language, or None, for each text."
            )
        yield _clean(text, stated, limit)


def _clean(text: Text, stated: str | None, limit: int) -> CleanText:
    values = [text] if isinstance(text, str) else text
    if not isinstance(values, Sequence) or not all(isinstance(value, str) for value in values):
        raise UsageError(f"A text is a string or a list of strings, not {text!r:.60}.")
    clean, cut = passages_within(values, limit)
    wordy = [passage for passage in clean if any(map(str.isalpha, passage))]
    return CleanText(
        wordy, stated, not clean, cut, len(values) > 1 and len(values[0]) < LONGEST_TITLE
    )


def grouped(documents: Iterable[CleanText]) -> Iterator[list[CleanText]]:
    """Documents to take through each step together, as many as stay in the CPU's caches."""
    return batched(documents, lambda each: each.size, 0, _GROUP_CHARACTERS)


def own_prose(passages: Sequence[str], code: str, dictionary: Dictionary) -> list[str]:
    """The cleaning that needs to know the language."""
    own = own_passages(passages, code, dictionary)
    return [rejoin_unwrapped(passage, dictionary.knows) for passage in own]
