"""Makes the tutorial's collection from Debian's dict-foldoc. docs/foldoc/README.md says how."""

import gzip
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from manual import DOCS

COLLECTION = DOCS / "foldoc" / "entries.ndjson.gz"

# In characters. Most entries are a line or two, and these bounds leave about a thousand essays.
_SHORTEST, _LONGEST = 900, 3000
# An entry is its headwords, one a line, then a blank line and its indented text.
_ENTRY = re.compile(r"^(?P<headwords>(?:\S.*\n)+)\n(?P<body>(?:[ \t].*\n|\n)+)", re.MULTILINE)
_CATEGORIES = re.compile(r"<([a-z ,-]+)> ")
_LAST_EDITED = re.compile(r"\s*\((\d{4}-\d\d-\d\d)\)$")


def entries(dictionary: str) -> Iterator[dict[str, object]]:
    """The entries of middling length that the dictionary's editor has dated and categorised."""
    for entry in _ENTRY.finditer(dictionary):
        paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", entry["body"]))
        text = "\n\n".join(filter(None, paragraphs))
        categories, edited = _CATEGORIES.match(text), _LAST_EDITED.search(text)
        if not categories or categories[1] == "introduction":  # Those are about the dictionary.
            continue
        if edited and _SHORTEST < len(text) < _LONGEST:
            yield {
                "title": entry["headwords"].splitlines()[0],
                # Braces mark the dictionary's cross-references.
                "text": re.sub("[{}]", "", text[categories.end() : edited.start()]),
                "category": categories[1].split(", "),
                "edited": edited[1],
            }


def write_collection(dictionary: Path) -> None:
    """Writes the entries as the body of a bulk request, with their titles as ids."""
    found = entries(gzip.decompress(dictionary.read_bytes()).decode())
    by_title = {each["title"]: each for each in found}
    lines = [line for id, each in by_title.items() for line in ({"index": {"_id": id}}, each)]
    body = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    COLLECTION.write_bytes(gzip.compress(body.encode(), mtime=0))


if __name__ == "__main__":
    write_collection(Path(sys.argv[1]))
