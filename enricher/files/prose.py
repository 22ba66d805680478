"""A text, Markdown or HTML file as one document. Cleaning takes the markup out later."""

import re
from collections.abc import Iterator

from enricher.files.records import MAX_RECORD, Document, Origin, read_up_to

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n(?=[\w-]++ ?[:=])(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*+(?:\n|\Z)",
    re.DOTALL,
)
# A value runs on over the indented lines below it.
_ENTRY = re.compile(r"^([\w-]++) ?[:=][ \t]*+(?:[>|][-+]?$)?(.*+(?:\n[ \t].*+)*+)", re.MULTILINE)


def prose_documents(pieces: Iterator[str], origin: Origin) -> Iterator[Document]:
    """The text is the field `text`, or the first field asked for. Front matter gives the others."""
    # The rest is not needed: far less than this is tagged, and the result says `truncated`.
    text = read_up_to(pieces, MAX_RECORD)
    if not origin.decoded(text, 1):
        return
    source = {}
    if front := _FRONT_MATTER.match(text):
        source = {
            name.lower(): " ".join(value.split()).strip("\"'")
            for name, value in _ENTRY.findall(front[2])
        }
        text = text[front.end() :]
    free = [name for name in origin.fields if name not in source]
    source["text" if "text" in origin.fields or not free else free[0]] = text
    yield Document(origin.name, source)
