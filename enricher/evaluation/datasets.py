"""Documents with the keyphrases that people gave them."""

import ast
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from enricher.enrichment.choices import Choices
from enricher.errors import EnricherError
from enricher.files import Record, read_documents
from enricher.languages.codes import language_code
from enricher.text.fields import (
    DEFAULT_FIELDS,
    field_values,
    first_value,
    prose_values,
    text_fields,
)
from enricher.types import OnError

log = logging.getLogger(__name__)

LABEL_FIELDS = ("keyphrases", "keywords", "tags")
LANGUAGE_FIELD = "lang"
_STEMMED = "stemmed"
# A comma divides only where there is none of these, since a phrase may hold one.
_DELIMITER = re.compile(r"[;|\t\n]")
_TRUTH = dict.fromkeys(("true", "yes", "y", "1", "1.0"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "0.0", "", "none", "null"), False
)
_MAX_SUGGESTED = 30

Gold = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Labelled:
    """A document with its gold keyphrases.

    `gold` has the accepted spellings of each phrase, which are stems already if `stemmed`.
    `values` and `language` are what `Extractor.extract` takes.
    """

    id: str
    values: Sequence[str]
    gold: Gold
    language: str | None = None
    stemmed: bool = False


@dataclass(frozen=True)
class Layout:
    """Where a document keeps things. The first of `labels` that it has is read."""

    fields: Sequence[str] = DEFAULT_FIELDS
    labels: Sequence[str] = LABEL_FIELDS
    language: str = LANGUAGE_FIELD

    def under(self, choices: Choices) -> "Layout":
        """This layout, with the fields that the user named in place of its own."""
        language = choices.language_field or self.language
        return Layout(choices.fields or self.fields, self.labels, language)

    @property
    def read_fields(self) -> list[str]:
        return [*self.fields, *self.labels, self.language, _STEMMED]


def read_labelled(
    paths: Sequence[Path],
    on_error: OnError,
    layout: Layout | None = None,
    encoding: str = "UTF-8",
) -> list[Labelled]:
    """Reads labelled documents from files. What cannot be read goes to `on_error`."""
    layout = layout or Layout()
    documents = read_documents(paths, on_error, encoding=encoding, fields=layout.read_fields)
    return labelled(documents, on_error, layout, ", ".join(map(str, paths)) or "stdin")


def labelled(
    documents: Iterable[Record], on_error: OnError, layout: Layout, origin: str
) -> list[Labelled]:
    """Keeps the documents that have labels, even an empty list. Some must have labels and text."""
    with_labels: list[Labelled] = []
    others: set[str] = set()
    unlabelled = 0
    for document in documents:
        if len(others) < _MAX_SUGGESTED:
            others.update(text_fields(document.source))
        try:
            each = _labelled(document, layout)
        except ValueError as problem:
            on_error(f"{origin}: document {document.id!r}: {problem}")
            continue
        if each is None:
            unlabelled += 1
        else:
            with_labels.append(each)
    seen = f"Its fields are: {', '.join(sorted(others)[:_MAX_SUGGESTED]) or 'none'}."
    if not any(each.gold for each in with_labels):
        raise EnricherError(
            f"{origin}: no document has labels in {' or '.join(map(repr, layout.labels))}. "
            f"{seen} Name the right one with --labels."
        )
    if not any(each.values for each in with_labels):
        raise EnricherError(
            f"{origin}: no document has text in {', '.join(layout.fields)}. "
            f"{seen} Name the source with --fields."
        )
    if unlabelled:
        log.warning("%s: left out %d document(s) with no labels.", origin, unlabelled)
    return with_labels


def _labelled(document: Record, layout: Layout) -> Labelled | None:
    source = document.source
    given = (_labels(source, field) for field in layout.labels)
    labels = next((each for each in given if each is not None), None)
    if labels is None:
        return None
    stemmed = _TRUTH.get(str(source.get(_STEMMED)).strip().lower())
    if stemmed is None:
        raise ValueError(f"{_STEMMED} is {source[_STEMMED]!r:.40}. Write true or false.")
    stated = first_value(source, layout.language)
    language = language_code(stated) if stated else None
    values = prose_values(source, layout.fields)
    return Labelled(document.id, values, _gold(labels), language, stemmed)


def _labels(source: Mapping[str, Any], field: str) -> Any:
    """A field's labels, or None. A dotted path gives the strings at its end."""
    value = source[field] if field in source else field_values(source, [field]) or None
    if field not in source and value and len(value) == 1:
        value = value[0]
    return None if isinstance(value, str) and not value.strip() else value


def _gold(labels: Any) -> Gold:
    if isinstance(labels, str):
        labels = _split(labels.strip())
    phrases = labels if isinstance(labels, list) else [None]
    spelled = [each if isinstance(each, list) else [each] for each in phrases]
    if not all(isinstance(text, str | int | float) for each in spelled for text in each):
        raise ValueError(
            f'its labels are {labels!r:.60}. Write them as ["heat pump", "grid"], '
            'or as "heat pump; grid".'
        )
    trimmed = (tuple(filter(None, (str(text).strip() for text in each))) for each in spelled)
    return tuple(filter(None, trimmed))


def _split(text: str) -> Any:
    if not (text.startswith("[") and text.endswith("]")):
        return _DELIMITER.split(text) if _DELIMITER.search(text) else text.split(",")
    # A list in a table's cell, as JSON or as pandas writes it.
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text
