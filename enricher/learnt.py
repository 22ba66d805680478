"""What was learnt from a collection, and the JSON that a profile keeps it in.

Its tables are strings of lines and tabs, so that a megabyte of them is quick to copy and compare.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from enricher.errors import UsageError
from enricher.text.sentences import hash_of
from enricher.types import Json

if TYPE_CHECKING:
    from enricher.text.tokens import NameType

FORMAT = 2


class VariantKind(StrEnum):
    """When a variant takes another key."""

    SPELLING = "spelling"  # always
    ACRONYM = "acronym"  # unless the document defines it otherwise
    SURNAME = "surname"  # unless the document has another bearer
    DEFINED = "defined"  # only where the document has the long form too


class Variant(NamedTuple):
    form: str
    key: str
    kind: VariantKind


class SharedKey(NamedTuple):
    """A key, how many documents are `about` it and how many `mention` it, and how they write it."""

    key: str
    about: int
    mention: int
    label: str


@dataclass(frozen=True)
class LearntKeys:
    """What was learnt of one language's keys. `types` are those that its names mostly have.

    `irregular` pairs a word with its form in a key, where no rule leads from one to the other.
    """

    documents: int
    shared: Mapping[str, SharedKey]
    variants: Sequence[Variant]
    types: Mapping[str, "NameType"] = field(default_factory=dict)
    irregular: Sequence[tuple[str, str]] = ()

    @cached_property
    def meanings(self) -> dict[str, list[Variant]]:
        """The variants by their form."""
        found: dict[str, list[Variant]] = {}
        for each in self.variants:
            found.setdefault(each.form, []).append(each)
        return found


@dataclass(frozen=True)
class Learnt:
    """What was learnt from `documents`, a sample of the `total` that the collection had.

    `boilerplate` holds the hashes of the sentences to leave out.
    """

    documents: int = 0
    total: int = 0
    boilerplate: Set[str] = frozenset()
    languages: Mapping[str, LearntKeys] = field(default_factory=dict)

    @property
    def variants(self) -> list[Variant]:
        return [each for keys in self.languages.values() for each in keys.variants]

    def shared_key(self, key: str) -> SharedKey | None:
        """The key in the language that has the most about it."""
        found = (keys.shared[key] for keys in self.languages.values() if key in keys.shared)
        return max(found, key=lambda each: each.about, default=None)

    def to_json(self) -> Json:
        languages = {
            code: {
                "documents": keys.documents,
                "subjects": _table(
                    (*s[:3], s.label * (s.label != s.key)) for s in keys.shared.values()
                ),
                "variants": _table(keys.variants),
                "types": _table((key, each.name) for key, each in keys.types.items()),
                "irregular": _table(keys.irregular),
            }
            for code, keys in self.languages.items()
        }
        counts = {"format": FORMAT, "documents": self.documents, "total": self.total}
        return counts | {"boilerplate": "\n".join(sorted(self.boilerplate)), "languages": languages}


def upgraded(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """What was learnt, in the latest format. It is the same object if there is nothing to do.

    Format 1 held the words of the repeated sentences. What is damaged is left for `read_learnt`.
    """
    forms = stored.get("boilerplate")
    if stored.get("format") != 1 or not isinstance(forms, str):
        return stored
    hashes = sorted(map(hash_of, filter(None, forms.split("\n"))))
    return {**stored, "format": FORMAT, "boilerplate": "\n".join(hashes)}


def read_learnt(stored: Mapping[str, Any] | None) -> Learnt:
    if stored is None:
        return Learnt()
    try:
        stored = upgraded(stored)
        if stored["format"] == FORMAT:
            languages = {code: _keys(**each) for code, each in stored["languages"].items()}
            boilerplate = frozenset(filter(None, stored["boilerplate"].split("\n")))
            return Learnt(int(stored["documents"]), int(stored["total"]), boilerplate, languages)
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise UsageError(
        "What was learnt is damaged, or comes from a later release. Learn again, with "
        "Extractor.learn or with: enricher learn INDEX"
    )


@lru_cache(maxsize=16)
def _keys(
    documents: int, subjects: str, variants: str, types: str = "", irregular: str = ""
) -> LearntKeys:
    from enricher.text.tokens import NameType  # It brings numpy, which `upgraded` does not need.

    return LearntKeys(
        documents,
        {k: SharedKey(k, int(a), int(m), label or k) for k, a, m, label in _rows(subjects)},
        [Variant(form, key, VariantKind(kind)) for form, key, kind in _rows(variants)],
        {key: NameType[name] for key, name in _rows(types)},
        [(word, base) for word, base in _rows(irregular)],
    )


def _table(rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(sorted("\t".join(map(str, row)) for row in rows))


def _rows(table: str) -> Iterable[list[str]]:
    return (line.split("\t") for line in table.split("\n") if line)
