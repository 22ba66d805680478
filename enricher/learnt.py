"""What was learnt from a collection, as plain data, and the JSON that a profile keeps it in.

`learning/` makes this record, and the stages take it as an argument. Its tables are stored as
strings of lines and tabs, so that a megabyte of them is quick to copy and compare.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from enricher.errors import UsageError
from enricher.name_types import NameType
from enricher.types import Json

FORMAT = 2


class VariantKind(StrEnum):
    """The rule by which a variant's form takes its key."""

    SPELLING = "spelling"  # always
    ACRONYM = "acronym"  # unless the document defines it otherwise
    SURNAME = "surname"  # unless the document has another bearer
    DEFINED = "defined"  # only where the document has the long form too


class Variant(NamedTuple):
    """A `form`, such as "wto", that stands for another `key`."""

    form: str
    key: str
    kind: VariantKind


class SharedKey(NamedTuple):
    """A key that several documents have: how many are `about` it, and how many `mention` it."""

    key: str
    about: int
    mention: int
    label: str


class KeyUse(NamedTuple):
    """Of the documents that mention a shared key, how many have it in the title, and repeat it.

    `usual_percent` is its mean score where it is among a document's best. It is 0 if unknown.
    """

    titled: int
    repeated: int
    usual_percent: int


@dataclass(frozen=True)
class LearntKeys:
    """What was learnt of the keys of one language."""

    documents: int
    shared: Mapping[str, SharedKey]
    variants: Sequence[Variant]
    # The type that each name mostly has.
    types: Mapping[str, NameType] = field(default_factory=dict)
    # Words with their forms in keys, where no rule leads from one to the other.
    irregular: Sequence[tuple[str, str]] = ()
    # How the shared keys are used, and what shares of all their mentions are titled and repeated.
    # Format 1 has none of these.
    uses: Mapping[str, KeyUse] = field(default_factory=dict)
    titled_share: float = 0.0
    repeated_share: float = 0.0

    @cached_property
    def meanings(self) -> dict[str, list[Variant]]:
        """The variants, filed under their form."""
        by_form: dict[str, list[Variant]] = {}
        for variant in self.variants:
            by_form.setdefault(variant.form, []).append(variant)
        return by_form


@dataclass(frozen=True)
class Learnt:
    """What was learnt from `documents`, a sample of the `total` that the collection had."""

    documents: int = 0
    total: int = 0
    # The `sentence_hash` of each sentence to leave out.
    boilerplate: Set[str] = frozenset()
    languages: Mapping[str, LearntKeys] = field(default_factory=dict)
    # The drafted taxonomy and the themes, as `subjects/` stores them. None is not asked for.
    taxonomy: Mapping[str, Any] | None = None
    themes: Mapping[str, Any] | None = None

    @property
    def variants(self) -> list[Variant]:
        return [variant for keys in self.languages.values() for variant in keys.variants]

    def shared_key(self, key: str) -> SharedKey | None:
        """Returns a key's counts, in the language that has the most documents about it."""
        counted = (keys.shared[key] for keys in self.languages.values() if key in keys.shared)
        return max(counted, key=lambda shared: shared.about, default=None)

    def to_json(self) -> Json:
        languages = {
            language: {
                "documents": keys.documents,
                # The shared keys, under the name that the format gave them.
                "subjects": _table(
                    (key, about, mention, "" if label == key else label, *keys.uses.get(key, ()))
                    for key, about, mention, label in keys.shared.values()
                ),
                "variants": _table(keys.variants),
                "types": _table((key, name_type.name) for key, name_type in keys.types.items()),
                "irregular": _table(keys.irregular),
                "titled_share": keys.titled_share,
                "repeated_share": keys.repeated_share,
            }
            for language, keys in self.languages.items()
        }
        counts = {"format": FORMAT, "documents": self.documents, "total": self.total}
        tables = {"boilerplate": "\n".join(sorted(self.boilerplate)), "languages": languages}
        optional = {"taxonomy": self.taxonomy, "themes": self.themes}
        return counts | tables | {name: part for name, part in optional.items() if part is not None}


def sentence_hash(form: str) -> str:
    """Returns what is stored for a sentence, as not all who read a profile may read the text."""
    return blake2b(form.encode(errors="replace"), digest_size=8).hexdigest()


def upgraded(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Returns what was learnt in the latest format: the same object if there is nothing to do.

    Format 1 held the words of the repeated sentences. What is damaged is left for `read_learnt`.
    """
    forms = stored.get("boilerplate")
    if stored.get("format") != 1 or not isinstance(forms, str):
        return stored
    hashes = sorted(map(sentence_hash, filter(None, forms.split("\n"))))
    return {**stored, "format": FORMAT, "boilerplate": "\n".join(hashes)}


def read_learnt(stored: Mapping[str, Any] | None) -> Learnt:
    """Returns the record that `Learnt.to_json` wrote, or an empty one for None."""
    if stored is None:
        return Learnt()
    try:
        stored = upgraded(stored)
        if stored["format"] == FORMAT:
            languages = {code: _keys(**tables) for code, tables in stored["languages"].items()}
            boilerplate = frozenset(filter(None, stored["boilerplate"].split("\n")))
            counts = int(stored["documents"]), int(stored["total"])
            optional = stored.get("taxonomy"), stored.get("themes")
            return Learnt(*counts, boilerplate, languages, *optional)
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise UsageError(
        "What was learnt is damaged, or comes from a later release. Learn again, with "
        "Extractor.learn or with: enricher learn INDEX"
    )


@lru_cache(maxsize=16)
def _keys(
    documents: int,
    subjects: str,
    variants: str,
    types: str = "",
    irregular: str = "",
    titled_share: float = 0.0,
    repeated_share: float = 0.0,
) -> LearntKeys:
    shared = list(_rows(subjects))
    return LearntKeys(
        documents,
        {
            key: SharedKey(key, int(about), int(mention), label or key)
            for key, about, mention, label, *_ in shared
        },
        [Variant(form, key, VariantKind(kind)) for form, key, kind in _rows(variants)],
        {key: NameType[name] for key, name in _rows(types)},
        [(word, base) for word, base in _rows(irregular)],
        {row[0]: KeyUse(*map(int, use)) for row in shared if (use := row[4:])},
        float(titled_share),
        float(repeated_share),
    )


def _table(rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(sorted("\t".join(map(str, row)) for row in rows))


def _rows(table: str) -> Iterable[list[str]]:
    return (line.split("\t") for line in table.split("\n") if line)
