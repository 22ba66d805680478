"""`enricher extract`: files in, one JSON line for each document out."""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import tee
from pathlib import Path
from typing import IO, Annotated

import typer

from enricher.cli.options import (
    Encoding,
    Fields,
    Language,
    LanguageField,
    Languages,
    Method,
    ScorerFile,
    Selection,
    Top,
    VocabularyFile,
    chosen_options,
    split_names,
)
from enricher.errors import EnricherError, UsageError
from enricher.files import Document, read_documents
from enricher.options import Options
from enricher.text.fields import (
    DEFAULT_FIELDS,
    encodable,
    field_values,
    first_value,
    has_field,
    text_fields,
)

_BATCH_DOCUMENTS = 128
_BATCH_CHARACTERS = 500_000
_MAX_HELD = 50_000
_MAX_SUGGESTED = 30

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Text, Markdown, HTML, JSON, JSON Lines, CSV or TSV, gzipped or not, or folders of "
        "them. With none, or -, standard input.",
        show_default=False,
        # One unreadable file is reported in its turn, and the others are still read.
        readable=False,
    ),
]


@dataclass(frozen=True, slots=True)
class _Text:
    id: str
    values: list[str]
    language: str | None


@dataclass
class _FieldCheck:
    """Watches the documents go by, so that a mistyped field does not pass for empty text."""

    fields: Sequence[str]
    unseen: list[str]
    documents: int = 0
    lacking: int = 0
    first_lacking: str = ""
    others: set[str] = field(default_factory=set)

    def see(self, document: Document, has_text: bool) -> None:
        source = document.source
        self.documents += 1
        self.unseen = [name for name in self.unseen if not has_field(source, name)]
        lacks = not has_text and not any(has_field(source, name) for name in self.fields)
        if lacks:
            self.lacking += 1
            self.first_lacking = self.first_lacking or document.id
        if (lacks or self.unseen) and len(self.others) < _MAX_SUGGESTED:
            self.others.update(text_fields(source))

    def require_some(self) -> None:
        if self.documents and self.lacking == self.documents:
            raise EnricherError(
                f"No document has any of the fields {_listed(self.fields)}. {self._remedy()}"
            )

    def warnings(self) -> Iterator[str]:
        if self.documents and self.unseen:
            yield f"No document has {_listed(self.unseen)}. {self._remedy()}"
        if self.lacking:
            yield (
                f"{self.lacking} of {self.documents} documents have none of the source fields, "
                f"so they are empty; the first is {self.first_lacking!r}. {self._remedy()}"
            )

    def _remedy(self) -> str:
        if not self.others:
            return "No other field holds text."
        found = _listed(sorted(self.others)[:_MAX_SUGGESTED])
        return f"Text was found in: {found}. Name the source with --fields."


def extract(
    files: Files = None,
    method: Method = None,
    selection: Selection = None,
    top: Top = None,
    language: Language = None,
    languages: Languages = None,
    language_field: LanguageField = None,
    fields: Fields = None,
    vocabulary: VocabularyFile = None,
    scorer: ScorerFile = None,
    encoding: Encoding = "UTF-8",
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="Add the topics, their graph and why each phrase is listed."
        ),
    ] = False,
) -> None:
    """Print each document's keyphrases as a line of JSON, in the order of the input."""
    options = chosen_options(
        Options(),
        method=method,
        selection=selection,
        top=top,
        language=language,
        languages=languages,
        vocabulary=vocabulary,
        scorer=scorer,
    )
    named = split_names(fields)
    if fields is not None and not named:
        raise UsageError("--fields is empty. Name the fields, such as --fields title,body.")
    if not files and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("Nothing to read. Name a file or a folder, or pipe text in.")
    sources = named or DEFAULT_FIELDS
    stated = (language_field,) if language_field else ()
    failed = False

    def on_error(message: str) -> None:
        nonlocal failed
        failed = True
        print(f"error: {message}", file=sys.stderr)

    documents = read_documents(files or [], on_error, encoding=encoding, fields=sources + stated)
    check = _FieldCheck(sources, unseen=[*named, *stated])

    texts = _texts(documents, check, language_field)
    with ExitStack() as stack:
        if options.method == "tfidf":
            # Standard input can be read only once, and a bad line should be reported only once.
            spool = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))
            options, texts = _counted(options, texts, spool)
        _print_results(options, texts, explain)
    for warning in check.warnings():
        print(f"warning: {warning}", file=sys.stderr)
    if failed:
        raise typer.Exit(1)


def _counted(
    options: Options, texts: Iterable[_Text], spool: IO[str]
) -> tuple[Options, Iterator[_Text]]:
    """The options with the whole input's word counts, and the texts over again."""
    from enricher.extractor import Extractor

    def spooled() -> Iterator[_Text]:
        for text in texts:
            spool.write(json.dumps([text.id, text.values, text.language]) + "\n")
            yield text

    first, second = tee(spooled())
    try:
        counts = Extractor.from_options(options).count_words(
            (text.values for text in first), (text.language for text in second)
        )
        spool.seek(0)
    except OSError as error:
        raise EnricherError(
            f"tfidf keeps a copy of the input in {tempfile.gettempdir()}: {error.strerror}. "
            "Make room there, or set TMPDIR to another folder."
        ) from error
    return replace(options, counts=counts), (_Text(*json.loads(line)) for line in spool)


def _print_results(options: Options, texts: Iterable[_Text], explain: bool) -> None:
    from enricher.extractor import Extractor

    extractor = Extractor.from_options(options)
    for batch in _batches(texts):
        values, languages = [text.values for text in batch], [text.language for text in batch]
        if explain:
            results = list(map(extractor.explain, values, languages))
        else:
            results = [each.to_json() for each in extractor.extract_many(values, languages)]
        lines = (
            json.dumps({"id": text.id, **result}, ensure_ascii=False) + "\n"
            for text, result in zip(batch, results, strict=True)
        )
        # Bytes, because JSON is UTF-8 whatever the locale. Typer ends quietly on a closed pipe.
        sys.stdout.buffer.write(encodable("".join(lines)).encode())
        sys.stdout.buffer.flush()


def _texts(
    documents: Iterable[Document], check: _FieldCheck, language_field: str | None
) -> Iterator[_Text]:
    # Until a source field turns up, the run may yet end in an error, and should print no results.
    held: list[_Text] = []
    for document in documents:
        values = field_values(document.source, check.fields)
        check.see(document, bool(values))
        stated = first_value(document.source, language_field) if language_field else None
        held.append(_Text(document.id, values, stated))
        if check.lacking < check.documents or len(held) == _MAX_HELD:
            yield from held
            held.clear()
    check.require_some()


def _batches(texts: Iterable[_Text]) -> Iterator[list[_Text]]:
    batch: list[_Text] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text.id) + sum(map(len, text.values))
        if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:80]) for name in names)
