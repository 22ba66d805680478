"""Writes synonyms in the Solr format, which the `synonym_graph` filter of both engines reads."""

import re
from collections.abc import Iterable
from pathlib import Path

from enricher.errors import UsageError
from enricher.text.fields import encodable

_HEADING = "# Written by keyphrase-enricher. The next export replaces this file."
# A comma parts phrases, "=>" makes a rule one-way, and "#" starts a comment.
_SYNTAX = re.compile(r"[\\,=#]")


def rule_line(phrases: Iterable[str]) -> str:
    """Returns the line which says that the phrases mean the same."""
    return ", ".join(_SYNTAX.sub(r"\\\g<0>", " ".join(encodable(each).split())) for each in phrases)


def write_synonyms(lines: Iterable[str], path: Path) -> None:
    """Writes a file of rules. Raises UsageError rather than replace one that someone else wrote."""
    try:
        before = path.read_bytes() if path.is_file() else b""
        if before.strip() and not before.startswith(_HEADING.encode()):
            raise UsageError(
                f"{path} was not written by this command, and would be lost. "
                "Name another file, or delete that one first."
            )
        path.write_bytes("".join(f"{line}\n" for line in (_HEADING, *lines)).encode())
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Check the path.") from None
