"""The queued message: which documents to look at. It holds no text, and may be lost or doubled."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Protocol

from enricher.engine.documents import Ref
from enricher.enrichment.output_fields import Redo
from enricher.errors import EnricherError

FORMAT = 1

# New writes and old documents queue apart, so that the new never wait behind the old.
Priority = Literal["live", "backlog"]
PRIORITIES: tuple[Priority, ...] = ("live", "backlog")

# One death may be chance: an operator's kill, or a machine out of memory.
_DEATHS_TO_BLAME = 2


@dataclass(frozen=True)
class Destination:
    """Where `backfill --to` copies to. The copy runs for as long as its record `job` exists."""

    index: str
    uuid: str
    job: str


@dataclass(frozen=True)
class Batch:
    """A queued message that names some documents of one index, and the profile to tag them with.

    A `pinned` batch is only for the versions that it names, as those have passed a filter. In a
    batch of one document, `deaths` counts the workers that died on it, and a `failure` tells the
    next worker to mark it as failed for that reason.
    """

    profile: str
    profile_id: str
    digest: str
    index: str
    uuid: str
    refs: tuple[Ref, ...]
    redo: Redo
    pinned: bool = False
    destination: Destination | None = None
    deaths: int = 0
    failure: str | None = None

    def after_death(self, cause: str) -> list["Batch"]:
        """What to queue in place of a batch whose worker died on it."""
        if len(self.refs) > 1:
            return [replace(self, refs=(ref,)) for ref in self.refs]
        if self.deaths > _DEATHS_TO_BLAME:
            return []
        if self.deaths + 1 < _DEATHS_TO_BLAME:
            return [replace(self, deaths=self.deaths + 1)]
        return [replace(self, deaths=self.deaths + 1, failure=cause)]

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(replace(self, refs=())), "refs": self.refs}

    @classmethod
    def from_json(cls, message: Mapping[str, Any]) -> "Batch":
        stored = dict(message)
        if (message_format := stored.pop("format")) > FORMAT:
            raise EnricherError(
                f"A queued batch has format {message_format}, from a newer keyphrase-enricher. "
                "Upgrade this worker."
            )
        parsed: dict[str, Any] = {
            "refs": tuple(Ref(*each) for each in stored["refs"]),
            "redo": Redo(**stored["redo"]),
            "destination": stored["destination"] and Destination(**stored["destination"]),
        }
        return cls(**stored | parsed)


class Queue(Protocol):
    """The queue of batches. Both methods raise OutageError while the broker is away."""

    # What to tell the user when nothing gets done for long.
    why_silent: str

    def send(self, batch: Batch, priority: Priority) -> None: ...

    def depth(self, priority: Priority) -> int:
        """The batches that no worker has taken yet."""
