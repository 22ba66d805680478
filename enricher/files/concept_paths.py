"""Concepts from their paths: "1 - A > B > C" on each line, or a column for each tier."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from enricher.subjects.concepts import PREFERRED, Concept, Label

_STEP = " > "
_LINE = re.compile(r"(?:(?P<id>\S+)\s+[-:\N{EN DASH}\N{EM DASH}]\s+)?(?P<path>.*)")
_GOOGLE = "# Google_Product_Taxonomy_Version"


class ConceptPath(NamedTuple):
    """The labels from the top of a taxonomy down to one concept. Its `id` may be empty."""

    line: int
    id: str
    labels: tuple[str, ...]


def are_paths(lines: Sequence[str]) -> bool:
    """Whether the lines are paths. A first line with several cells is a table's header."""
    paths = [each.labels for each in line_paths(lines)]
    if not paths or lines[0].lstrip('"').startswith(_GOOGLE):
        return bool(paths)
    tops = {labels[0] for labels in paths if len(labels) > 1}
    return bool(tops) and (paths[0][0] in tops or not re.search("[,;\t|]", "".join(lines[:1])))


def line_paths(lines: Sequence[str]) -> list[ConceptPath]:
    """Returns each line's path. Lines have ids only if all do, as a label may hold " - "."""
    texts = {number: " ".join(line.split()) for number, line in enumerate(lines, 1)}
    parts = {n: _LINE.match(text) for n, text in texts.items() if text and text[0] != "#"}
    found = {number: each for number, each in parts.items() if each}
    has_ids = all(each["id"] for each in found.values())
    return [
        ConceptPath(number, each["id"] if has_ids else "", _labels(each["path" if has_ids else 0]))
        for number, each in found.items()
    ]


def _labels(path: str) -> tuple[str, ...]:
    return tuple(label.strip() for label in f"{path} ".split(_STEP))


def path_concepts(paths: Iterable[ConceptPath]) -> Iterator[tuple[str, Concept]]:
    """Yields the concept at the end of each path, and any above it that has no line of its own.

    One that is given no id has its path for one, since labels such as "Accessories" recur.
    """
    listed = {(path.labels, path.id): path for path in paths}
    ids = {path.labels: path.id for path in listed.values()}
    for path in list(listed.values()):
        for above in (path.labels[:size] for size in range(1, len(path.labels))):
            if above not in ids:
                listed[above, ""], ids[above] = ConceptPath(path.line, "", above), ""
    for line, id, labels in listed.values():
        above, label = labels[:-1], labels[-1]
        parents = [ids[above] or _STEP.join(above)] if above else []
        own = [Label(PREFERRED, "", label)] if label else []
        yield f"line {line}", Concept(id or _STEP.join(labels), own, parents)
