"""What extraction returns."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from enricher.types import Json

Status = Literal["ok", "empty", "truncated", "unsupported_language", "failed"]
ENTITY_TYPES = ("person", "organization", "place")


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """A keyphrase: `phrase` is as the text wrote it, `key` the facet value, `label` for show."""

    phrase: str
    key: str
    score: float
    label: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Offset:
    """A phrase's place: the number of the text's `value`, and the slice of that string."""

    value: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Entity:
    """A person, organisation or place, as its `type` says. The rest is as for a keyphrase."""

    phrase: str
    key: str
    type: str
    score: float
    label: str


@dataclass(frozen=True, slots=True)
class Subject:
    """A taxonomy's concept that a document is about."""

    id: str
    label: str
    score: float
    reason: str


@dataclass(frozen=True, slots=True)
class Theme:
    """The part of its collection that a document is in."""

    id: str
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Unedited:
    """A document's subjects and theme before the vocabulary's edits, and a hash of their effect."""

    subjects: tuple[Subject, ...]
    theme: Theme | None
    effect: str


@dataclass(frozen=True, slots=True)
class Extraction:
    """One document's keyphrases, best first.

    `further` holds the keys that come next after `keyphrases`; clustering reads them. `entities`
    and `subjects` are None unless asked for. `broader` has each ancestor's id and label. `theme`
    is None where none fits, and also unless the collection `has_themes`. `unedited` is None
    unless the vocabulary has changed the subjects or the theme.
    """

    status: Status
    language: str | None
    keyphrases: tuple[Keyphrase, ...] = ()
    reason: str | None = None
    further: tuple[str, ...] = ()
    entities: tuple[Entity, ...] | None = None
    subjects: tuple[Subject, ...] | None = None
    broader: tuple[tuple[str, str], ...] = ()
    theme: Theme | None = None
    has_themes: bool = False
    unedited: Unedited | None = None

    def to_json(self) -> Json:
        """The object that `enricher extract` prints, less the id."""
        printed: Json = {
            "language": self.language,
            "status": self.status,
            "keyphrases": [
                {"phrase": each.phrase, "key": each.key, "score": each.score, "label": each.label}
                for each in self.keyphrases
            ],
        }
        for name, listed in (("entities", self.entities), ("subjects", self.subjects)):
            if listed is not None:
                printed[name] = [{part: getattr(e, part) for part in e.__slots__} for e in listed]
        if self.has_themes:
            printed["theme"] = self.theme and asdict(self.theme)
        if self.reason:
            printed["reason"] = self.reason
        return printed
