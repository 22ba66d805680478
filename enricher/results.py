"""What extraction returns."""

from dataclasses import dataclass, field
from typing import Literal

from enricher.types import Json

Status = Literal["ok", "empty", "truncated", "unsupported_language", "failed"]


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """A keyphrase: `phrase` is as the text wrote it, `key` the facet value, `label` for show."""

    phrase: str
    key: str
    score: float
    label: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Extraction:
    """One document's keyphrases, best first.

    `further` holds the keys that come next after `keyphrases`; clustering reads them.
    """

    status: Status
    language: str | None
    keyphrases: tuple[Keyphrase, ...] = ()
    reason: str | None = None
    further: tuple[str, ...] = ()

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
        if self.reason:
            printed["reason"] = self.reason
        return printed
