"""Every setting that shapes an extraction, as plain data that a profile can store."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from enricher.errors import UsageError
from enricher.text.models import installed_models, model_folder
from enricher.text.segmenters import require_segmenter

METHODS = ("topicrank-plus", "topicrank", "tfidf", "textrank", "singlerank")
SELECTIONS = ("first", "frequent", "centroid")
MAX_TOP = 1000


@dataclass(frozen=True)
class Vocabulary:
    """The user's own phrases. `synonyms` maps a key to the phrases that stand for it."""

    block: Sequence[str] = ()
    prefer: Sequence[str] = ()
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Options:
    """`language` is `auto` or a code; `auto` chooses among `languages` (none: those installed).

    `scorer` (a user's fitted scorer) and `counts` (corpus word counts, for TF-IDF) are JSON
    objects that carry their own format numbers.
    """

    method: str = "topicrank-plus"
    selection: str = "first"
    top: int = 10
    language: str = "auto"
    languages: tuple[str, ...] = ()
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    scorer: Mapping[str, Any] | None = None
    counts: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"Unknown method {self.method!r}. Use one of: {', '.join(METHODS)}.")
        if self.selection not in SELECTIONS:
            raise UsageError(
                f"Unknown selection {self.selection!r}. Use one of: {', '.join(SELECTIONS)}."
            )
        if not 1 <= self.top <= MAX_TOP:
            raise UsageError(f"top is {self.top}. Use a number from 1 to {MAX_TOP}.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Options":
        parsed = {
            "languages": tuple(stored.get("languages", ())),
            "vocabulary": Vocabulary(**stored.get("vocabulary", {})),
        }
        return cls(**{**stored, **parsed})


def resolve_languages(options: Options) -> Options:
    """The same options with `languages` filled in, and each one's model known to be installed.

    A fixed language comes first. With none listed, it is the only one; `auto` then takes all
    that are installed, English first.
    """
    fixed = () if options.language == "auto" else (options.language,)
    languages = tuple(dict.fromkeys((*fixed, *options.languages) or installed_models() or ["en"]))
    for language in languages:
        model_folder(language)
        require_segmenter(language)
    return replace(options, languages=languages)
