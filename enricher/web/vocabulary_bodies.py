"""The bodies of the requests about a vocabulary, and of their answers."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from enricher.app.vocabulary import Terms
from enricher.keys.vocabulary import edits
from enricher.keys.vocabulary.history import MOST_EDITS
from enricher.options import MAX_KEY
from enricher.search.selection import MAX_SIZE
from enricher.web.requests import Body, Mended, Name, Words
from enricher.web.responses import Titled

# The most rows of the editor's table that one request describes.
_MOST_ROWS = 100

Phrase = Annotated[str, Field(max_length=MAX_KEY), Mended]


class EntryRequest(Body):
    kind: Phrase = Field(default="block", json_schema_extra={"enum": [*edits.KINDS]})
    phrase: Phrase = Field(default="", examples=["press release"])
    into: Phrase = Field(default="", description="A merge's key, or a label.")


class EditRequest(Body):
    added: list[EntryRequest] = Field(default=[], max_length=MAX_SIZE)
    removed: list[EntryRequest] = Field(default=[], max_length=MAX_SIZE)
    undo: list[int] = Field(
        default=[], max_length=MOST_EDITS, description="The numbers of edits to take back first."
    )
    revision: int | None = Field(
        default=None,
        ge=0,
        description="The one that you last read. A later edit of the same phrases refuses yours.",
    )
    dismissed: list[EntryRequest] = Field(
        default=[], max_length=MAX_SIZE, description="Suggestions not to make again."
    )
    restored: list[EntryRequest] = Field(
        default=[], max_length=MAX_SIZE, description="Dismissed suggestions to make again."
    )

    def edit(self) -> edits.Edit:
        return edits.Edit(_entries(self.added), _entries(self.removed))

    def terms(self) -> Terms:
        suggestions = _entries(self.dismissed), _entries(self.restored)
        return Terms(tuple(self.undo), self.revision, *suggestions, is_promised=True)


def _entries(listed: list[EntryRequest]) -> tuple[edits.Entry, ...]:
    return tuple(edits.Entry(each.kind, each.phrase, each.into) for each in listed)


class RowsRequest(Body):
    field: Name = Field(default="keyphrases", description="As named in `filters`.")
    keys: list[Words] = Field(
        default=[], max_length=_MOST_ROWS, description="Facets' keys.", examples=[["heat pump"]]
    )


class Entry(TypedDict):
    kind: str
    phrase: str
    into: str


class Vocabulary(TypedDict):
    """`pending` holds until the documents that the edits affect have been tagged again.

    `waiting` says what holds that up. `revision` is the number of the last edit, if there is one.
    """

    entries: list[Entry]
    editable: bool
    pending: bool
    waiting: NotRequired[str]
    revision: NotRequired[int]


class SavedEdit(TypedDict):
    """Its `time` is in UTC. It `undoes` the edits with those numbers, or is `undone` by another."""

    number: int
    time: str
    added: list[Entry]
    removed: list[Entry]
    undoes: list[int]
    undone: bool


class History(TypedDict):
    edits: list[SavedEdit]
    dismissed: list[Entry]


class Suggestion(Entry):
    documents: int
    evidence: str


class Suggestions(TypedDict):
    suggestions: list[Suggestion]


class Row(TypedDict):
    """`phrase` is how an entry names this key, subject or theme."""

    key: str
    phrase: str
    examples: list[Titled]


class Rows(TypedDict):
    rows: list[Row]


class Example(TypedDict):
    id: str
    title: str
    removed: list[str]
    added: list[str]


class Edited(TypedDict):
    """The entries that really changed. To take the edit back, send its `revision` in `undo`."""

    added: list[Entry]
    removed: list[Entry]
    revision: int


class ChangedCount(TypedDict):
    """How many documents have a tag that the edit names, `before` and `after` it."""

    field: str
    key: str
    label: str
    new_label: str
    before: int
    after: int


class Previewed(Edited):
    """Its `revision` is the one that the edit was tried on."""

    documents: int
    stale: int
    changed: int
    exact: bool
    examples: list[Example]
    counts: list[ChangedCount]
