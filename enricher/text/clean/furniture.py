"""Takes out what surrounds prose in transcripts and paged documents."""

import re
from collections import Counter

_LINE = re.compile(
    r"""\n[ \t>]*+(?:
        (?i:page)\ \d++(?:\ ?(?:of|sur|/)\ ?\d++)?\ *+$
      | \[[^\W\d_][\w ]{1,30}\]\ *+$
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d++)?"
_CAPTION_MARK = re.compile(
    rf"""\n\[?{_TIME}\]?\ ++(?:[A-Z][\w ]{{1,20}}:\ )?
      | \n(?i:speaker)[ _]?\w{{1,3}}:
      | \[(?i:music|musique|applause|applaudissements|laughter|laughs|rires|inaudible|crosstalk)\]
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d+")
_FEWEST_PAGES = 3


def without_furniture(text: str) -> str:
    """Returns `text` less caption marks and page numbers."""
    if "[" in text or "age " in text or "AGE " in text:
        text = _LINE.sub("\n\n", "\n" + text)
    if "[" in text or ":" in text:
        text = _CAPTION_MARK.sub("\n", "\n" + text)
    return text.lstrip("\n")


def without_running_heads(text: str) -> str:
    """Returns `text` less the line that opens or closes most of its form-fed pages."""
    pages = [page.strip().splitlines() for page in text.split("\f") if page.strip()]
    for edge in (0, -1):
        lines = [_NUMBER.sub("", page[edge]) if len(page) > 1 else None for page in pages]
        counts = Counter(lines)
        for page, line in zip(pages, lines, strict=True):
            if line is not None and counts[line] >= max(_FEWEST_PAGES, len(pages) / 2):
                del page[edge]
    return "\f".join(map("\n".join, pages))
