"""How many bug reports have no tag out of a trace, a log or an address.

Neither check shares anything with the cleaning that it judges. In bug reports, the machine text is
found by patterns for particular tools. In questions about robots, it is what the askers marked as
preformatted, and the marks are taken off before tagging. Cleaning was developed on the documents
at even positions, so only those at odd positions are measured.
"""

import gzip
import html
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import Figure
from enricher import Extractor

TARGET = 0.98
_QUICK_DOCUMENTS = 20

_MACHINE_TEXT = re.compile(
    r"""\w+://\S+ | \S+@\S+\.\w+ | Mozilla/\d.*(?:Firefox|Safari|SeaMonkey|Gecko|Edg)/\S+
      | (?s:```.*?```) | ^.*Traceback\ \(most.* | ^.*File\ ".*",\ line\ \d.*(?:\n\ {4}.*)?
      | ^\s*at\ \S+[(:]\S+.* | ^\s*\#\d+\ +0x.* | ^\S+:\d+:\d+:.* | ^.*make(?:\[\d+\])?:\ .*
      | ^\ ?\d+:\d\d\.\d\d\ .* | ^\[\ *\d+s\].* | ^(?:Source\ File|Timestamp):.*""",
    re.VERBOSE | re.MULTILINE,
)
_PREFORMATTED = re.compile(r"<pre.*?</pre>", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"[^\W_]+")


class Report(NamedTuple):
    """A document, with its text divided into what a `person` and what a `machine` wrote."""

    title: str
    text: str
    person: str
    machine: str


def run(data: Path, quick: bool) -> Iterator[Figure]:
    for what, reports, target in (
        ("bug reports with no tag out of a trace, log or address", bug_reports(data), TARGET),
        (
            "questions with unmarked code or logs that have no tag out of them",
            questions(data),
            None,
        ),
    ):
        measured = reports[1::2][: _QUICK_DOCUMENTS if quick else None]
        share = sum(not tags for tags in machine_tags(measured)) / len(measured)
        yield Figure(
            what,
            f"at least {target:.0%}" if target else "",
            f"{share:.1%} of {len(measured):,}",
            share >= target if target else None,
        )


def bug_reports(data: Path) -> list[Report]:
    return [
        Report(title, text, _MACHINE_TEXT.sub("\n", text), "\n".join(_MACHINE_TEXT.findall(text)))
        for title, text in _read(data / "tickets" / "seamonkey.jsonl.gz")
    ]


def questions(data: Path) -> list[Report]:
    def plain(markup: str) -> str:
        return html.unescape(_TAG.sub("", markup))

    return [
        Report(title, plain(text), plain(_PREFORMATTED.sub("\n", text)), plain("\n".join(blocks)))
        for title, text in _read(data / "tags" / "robotics.jsonl.gz")
        if (blocks := _PREFORMATTED.findall(text))
    ]


def machine_tags(reports: Sequence[Report]) -> Iterator[list[str]]:
    """Yields each report's keys that have a word which only its machine text has."""
    extractor = Extractor(language="en")
    for report in reports:
        only_machine = _stems(report.machine) - _stems(f"{report.title} {report.person}")
        keyphrases = extractor.extract([report.title, report.text]).keyphrases
        yield [each.key for each in keyphrases if _stems(each.key) & only_machine]


def _stems(text: str) -> set[str]:
    """Returns the words without the endings in which a key can differ from its text."""
    return {word.rstrip("iesy") for word in _WORD.findall(text.lower())}


def _read(file: Path) -> Iterator[tuple[str, str]]:
    with gzip.open(file) as lines:
        yield from ((each["title"], each["text"]) for each in map(json.loads, lines))
