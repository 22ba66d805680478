"""One field value to clean passages."""

import html
import re
import unicodedata

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def passages(value: str) -> list[str]:
    """The clean text of one field value: a string for each paragraph or block, single-spaced."""
    text = unicodedata.normalize("NFKC", html.unescape(_TAG.sub("\n\n", value)))
    text = text.replace("\u2019", "'").replace("\xad", "").replace("\u2010", "-")
    return [" ".join(words) for block in re.split(r"\n[ \r]*\n", text) if (words := block.split())]
