"""A retrieval collection in BEIR's layout: a corpus, queries, and judgements of relevance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from enricher.errors import EnricherError
from enricher.files import Record, read_documents
from enricher.text.fields import field_values, first_value
from enricher.types import Json, OnError

FIELDS = ("title", "text")

_CORPUS = ("corpus.jsonl", "corpus.jsonl.gz")
_QUERIES = ("queries.jsonl", "queries.jsonl.gz")
_JUDGEMENTS = ("qrels.tsv", "qrels.tsv.gz", "qrels/test.tsv", "qrels/dev.tsv")
_COLUMNS = ("query-id", "corpus-id", "score")


@dataclass(frozen=True)
class JudgedQuery:
    """A query's text, with the grade of each relevant document by its id. Grades are above 0."""

    text: str
    relevant: dict[str, float]


@dataclass(frozen=True)
class Collection:
    """A corpus by id, and its judged queries."""

    sources: dict[str, Json]
    queries: list[JudgedQuery]


def is_collection(path: Path) -> bool:
    return all(any((path / name).is_file() for name in names) for names in (_CORPUS, _QUERIES))


def read_collection(
    folder: Path,
    on_error: OnError,
    fields: Sequence[str] = FIELDS,
    encoding: str = "UTF-8",
) -> Collection:
    """Reads a BEIR folder, keeping the queries that have a relevant document."""

    def read(names: Sequence[str], wanted: Sequence[str]) -> list[Record]:
        path = next((folder / name for name in names if (folder / name).is_file()), None)
        if path is None:
            raise EnricherError(f"{folder} has none of {', '.join(names)}. Add one.")
        return list(read_documents([path], on_error, encoding=encoding, fields=wanted))

    grades: dict[str, dict[str, float]] = {}
    for row in read(_JUDGEMENTS, _COLUMNS):
        query, document, score = (str(row.source.get(name) or "").strip() for name in _COLUMNS)
        grade = _number(score)
        if not (query and document) or grade is None:
            on_error(f"{row.id}: a judgement needs {', '.join(_COLUMNS)}, the last a number.")
        elif grade > 0:
            grades.setdefault(query, {})[document] = grade
    queries = [
        JudgedQuery(first_value(each.source, "text") or "", grades[_id(each)])
        for each in read(_QUERIES, ["text"])
        if _id(each) in grades
    ]
    sources = {_id(each): text_only(each.source, fields) for each in read(_CORPUS, fields)}
    if not any(sources.values()):
        raise EnricherError(f"{folder}: no document has text in {', '.join(fields)}. Use --fields.")
    if not any(id in sources for judged in queries for id in judged.relevant):
        raise EnricherError(
            f"{folder}: no query has a relevant document in the corpus. The judgements need the "
            f"header {', '.join(_COLUMNS)}, and the ids of the other two files."
        )
    return Collection(sources, queries)


def text_only(source: Json, fields: Sequence[str]) -> Json:
    """A source's text alone: whatever else a file holds could clash with the mapping."""
    return {name: values for name in fields if (values := field_values(source, [name]))}


def _id(document: Record) -> str:
    return str(document.source.get("_id", document.id))


def _number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None
