"""Every setting that shapes an extraction, as plain data that a profile can store."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from enricher.errors import UsageError
from enricher.methods import DEFAULT_METHOD, METHODS
from enricher.types import Json

SELECTIONS = ("first", "frequent", "centroid")
# The most keyphrases that a user may ask for in a document.
MAX_TOP = 1000
# The most characters in a key.
MAX_KEY = 100
# The most subjects that a document gets, apart from their ancestors.
MAX_SUBJECTS = 5
PHRASE_LISTS = ("block", "prefer", "boost", "capitals")
WILDCARD = "*"
AUTO_ENCODER, NO_ENCODER = "auto", "none"
# What `auto` becomes: the usual encoders for all the languages in use, or for the taxonomy's own.
ALL_ENCODERS, OWN_ENCODERS = "all", "own"
NAMED_ENCODERS = (AUTO_ENCODER, NO_ENCODER, ALL_ENCODERS, OWN_ENCODERS)
AUTO_THEMES, NO_THEMES = "auto", "none"
# The most themes that a user may ask for.
MAX_THEMES = 200
_CODE = re.compile("[a-z]{2,3}")
# The fields that a profile of format 1 stores, and that every digest therefore holds even at their
# defaults. Never add to these.
_ALWAYS_STORED = "method selection top language languages vocabulary scorer counts"
_ALWAYS_STORED_OF_VOCABULARY = "block prefer synonyms"


@dataclass(frozen=True)
class Vocabulary:
    """The user's own phrases.

    `synonyms` maps a key to the phrases that stand for it, and `labels` to how it is shown. `boost`
    is a gentler `prefer`. A phrase in `capitals` matches only where the text has those capitals.
    """

    block: Sequence[str] = ()
    prefer: Sequence[str] = ()
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    boost: Sequence[str] = ()
    capitals: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.labels, Mapping):
            raise UsageError("The vocabulary's labels must map each key to its label.")
        _check_phrases("labels", [*self.labels, *self.labels.values()])
        if not isinstance(self.synonyms, Mapping):
            raise UsageError("The vocabulary's synonyms must map each key to a list of phrases.")
        for name in PHRASE_LISTS:
            _check_phrases(name, getattr(self, name))
        _check_phrases("synonyms", list(self.synonyms))
        keys: dict[str, str] = {}
        for key, phrases in self.synonyms.items():
            _check_phrases(f"synonyms of {key!r}", phrases)
            for phrase in (key, *phrases):
                if (other := keys.setdefault(phrase.lower(), key)).split() != key.split():
                    raise UsageError(f"{phrase!r} stands for both {other!r} and {key!r}. Keep one.")
        # One shape, so that a vocabulary equals itself after a trip through JSON.
        for name in PHRASE_LISTS:
            object.__setattr__(self, name, tuple(getattr(self, name)))
        object.__setattr__(self, "labels", dict(self.labels))
        object.__setattr__(self, "synonyms", {k: tuple(v) for k, v in self.synonyms.items()})

    def to_json(self) -> Json:
        return _stored(self, _ALWAYS_STORED_OF_VOCABULARY)


def is_pattern(phrase: str) -> bool:
    """Whether a blocked phrase has a star for some of its words, and a word beside it."""
    return {WILDCARD} < set(phrase.split())


def _check_phrases(name: str, phrases: object) -> None:
    if not isinstance(phrases, list | tuple):
        raise UsageError(f"The vocabulary's {name} must be a list, such as ['heat pump'].")
    for phrase in phrases:
        if not isinstance(phrase, str) or not 0 < len(" ".join(phrase.split())) <= MAX_KEY:
            raise UsageError(
                f"The vocabulary's {name} holds {phrase!r:.60}. "
                f"Use text of 1 to {MAX_KEY} characters."
            )


@dataclass(frozen=True)
class Options:
    """The settings of an extraction.

    `language` is `auto` or a code; `auto` chooses among `languages` (none: those installed).
    `scorer` (a user's fitted scorer), `counts` (corpus word counts, for TF-IDF), `learnt` (from
    the collection) and `taxonomy` are JSON objects that carry their own format numbers. `encoder`
    gives subjects their meaning: one of `NAMED_ENCODERS`, or a folder.
    """

    method: str = DEFAULT_METHOD
    selection: str = "first"
    top: int = 10
    language: str = "auto"
    languages: tuple[str, ...] = ()
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    scorer: Mapping[str, Any] | None = None
    counts: Mapping[str, Any] | None = None
    learnt: Mapping[str, Any] | None = None
    entities: bool = False
    taxonomy: Mapping[str, Any] | None = None
    encoder: str = AUTO_ENCODER

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"Unknown method {self.method!r}. Use one of: {', '.join(METHODS)}.")
        if self.selection not in SELECTIONS:
            raise UsageError(
                f"Unknown selection {self.selection!r}. Use one of: {', '.join(SELECTIONS)}."
            )
        if not 1 <= self.top <= MAX_TOP:
            raise UsageError(f"top is {self.top}. Use a number from 1 to {MAX_TOP}.")
        if self.language != "auto" and not _CODE.fullmatch(str(self.language)):
            raise UsageError(f"language is {self.language!r}. Use auto, or a code such as en.")

    def to_json(self) -> Json:
        """Returns the form that a profile stores, and hashes for its digest."""
        return _stored(self, _ALWAYS_STORED) | {"vocabulary": self.vocabulary.to_json()}

    @property
    def taxonomy_in_use(self) -> Mapping[str, Any] | None:
        """The taxonomy that subjects come from: the user's, or else the one that was learnt."""
        return self.taxonomy or (self.learnt or {}).get("taxonomy")

    @property
    def themes(self) -> Mapping[str, Any] | None:
        """The themes that were learnt, if any were looked for."""
        return (self.learnt or {}).get("themes")

    @property
    def keyphrases_only(self) -> "Options":
        return replace(self.without_taxonomy, entities=False)

    @property
    def without_taxonomy(self) -> "Options":
        """The options that give neither subjects nor a theme."""
        learnt = self.learnt and {
            name: part for name, part in self.learnt.items() if name not in ("taxonomy", "themes")
        }
        return replace(self, taxonomy=None, encoder=AUTO_ENCODER, learnt=learnt)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Options":
        parsed = {
            "languages": tuple(stored.get("languages", ())),
            "vocabulary": Vocabulary(**stored.get("vocabulary", {})),
        }
        return cls(**{**stored, **parsed})


def _stored(settings: Options | Vocabulary, always: str) -> Json:
    """Returns the settings as JSON, with the fields in `always` and any that is not at its default.

    So a new option changes no digest, and makes no index stale, until it is used.
    """
    given, defaults = asdict(settings), asdict(type(settings)())
    return {k: v for k, v in given.items() if k in always.split() or v != defaults[k]}
