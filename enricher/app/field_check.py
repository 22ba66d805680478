"""Notices source fields that no document has, so that a typo does not pass for empty text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from enricher.errors import EnricherError
from enricher.files import Record
from enricher.text.fields import DEFAULT_FIELDS, has_field, text_fields, unread_warning
from enricher.types import Json

_MAX_SUGGESTED = 30
# How many of the first documents are searched for text outside the default fields.
_SURVEYED = 20


@dataclass
class FieldCheck:
    """A tally of the documents seen. `unseen` are the named fields that none has had so far."""

    fields: Sequence[str]
    unseen: list[str]
    documents: int = 0
    lacking: int = 0
    first_lacking: str = ""
    others: set[str] = field(default_factory=set)
    first_sources: list[Json] = field(default_factory=list)

    def see(self, document: Record, has_text: bool) -> None:
        source = document.source
        self.documents += 1
        if self.documents <= _SURVEYED and self.fields == DEFAULT_FIELDS:
            self.first_sources.append(source)
        self.unseen = [name for name in self.unseen if not has_field(source, name)]
        lacks = not has_text and not any(has_field(source, name) for name in self.fields)
        if lacks:
            self.lacking += 1
            self.first_lacking = self.first_lacking or document.id
        if (lacks or self.unseen) and len(self.others) < _MAX_SUGGESTED:
            self.others.update(text_fields(source))

    def require_some(self) -> None:
        """Raises if no document so far has had any of the source fields."""
        if self.documents and self.lacking == self.documents:
            raise EnricherError(
                f"No document has any of the fields {_listed(self.fields)}. {self._remedy()}"
            )

    def warnings(self) -> Iterator[str]:
        if self.documents and self.unseen:
            yield f"No document has {_listed(self.unseen)}. {self._remedy()}"
        if unread := unread_warning(self.first_sources, self.fields):
            yield unread
        if self.lacking:
            yield (
                f"{self.lacking} of {self.documents} documents have none of the source fields, "
                f"so they are empty; the first is {self.first_lacking!r}. {self._remedy()}"
            )

    def _remedy(self) -> str:
        if not self.others:
            return "No other field holds text."
        listed = _listed(sorted(self.others)[:_MAX_SUGGESTED])
        return f"Text was found in: {listed}. Name the source with --fields."


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:80]) for name in names)
