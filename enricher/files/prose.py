"""A text, Markdown or HTML file as one document. Cleaning takes the markup out later."""

import codecs
import re
from collections.abc import Iterator

from enricher.files.records import BAD_BYTE, MAX_RECORD, Origin, Record, read_up_to

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n(?=[\w-]++ ?[:=])(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*+(?:\n|\Z)",
    re.DOTALL,
)
# A value runs on over the indented lines below it.
_ENTRY = re.compile(r"^([\w-]++) ?[:=][ \t]*+(?:[>|][-+]?$)?(.*+(?:\n[ \t].*+)*+)", re.MULTILINE)
_CHARSET = re.compile(
    r"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w-]{1,40})""",
    re.IGNORECASE | re.ASCII,
)
_CHARSET_WITHIN = 4096


def prose_documents(pieces: Iterator[str], origin: Origin) -> Iterator[Record]:
    """Yields one document: its text in `text` or the first field asked for, and front matter."""
    # The rest is not needed: far less than this is tagged, and the result says `truncated`.
    text = _as_declared(read_up_to(pieces, MAX_RECORD), origin.encoding)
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
    yield Record(origin.name, source)


def _as_declared(text: str, read_as: str) -> str:
    """A page that is not UTF-8, in the charset that it names.

    Valid UTF-8 stays as it is: editors convert a page and leave its old declaration.
    """
    declared = _CHARSET.search(text, 0, _CHARSET_WITHIN)
    if not (declared and BAD_BYTE.search(text) and codecs.lookup(read_as).name == "utf-8"):
        return text
    try:
        name = codecs.lookup(declared[1]).name
        if name.startswith("utf"):
            return text
        # As in browsers: pages labelled so hold Windows' curly quotes and dashes.
        name = "cp1252" if name in ("ascii", "iso8859-1") else name
        return text.encode(errors="surrogateescape").decode(name)
    except (LookupError, UnicodeError):
        return text
