"""`enricher evaluate`: how well each method finds the keyphrases that people chose."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from enricher.cli import options
from enricher.cli.connection import AsJson, Connection
from enricher.cli.evaluate_search import SearchFlags, Task, evaluate_search, subject_of
from enricher.cli.groups import grouped
from enricher.cli.output import print_json, print_table, progress
from enricher.errors import UsageError
from enricher.evaluation.datasets import LABEL_FIELDS, Layout, read_labelled
from enricher.evaluation.entries import ALL, VARIANTS, Entry, entries
from enricher.logs import printable
from enricher.methods import METHODS
from enricher.options import SELECTIONS, Options

Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Labelled documents in JSON, JSON Lines, CSV or TSV, gzipped or not. Each file or "
        "folder is measured by itself; - is standard input. A BEIR folder measures query "
        "expansion, and documents with a `label` measure clusters.",
        show_default=False,
        readable=False,
    ),
]
Methods = Annotated[
    str | None,
    typer.Option(
        "--method",
        metavar="A,B",
        help=f"The methods to compare, or {ALL}. For evaluation only: {', '.join(VARIANTS)}.",
        show_default=", ".join(METHODS),
    ),
]
Selections = Annotated[
    str | None,
    typer.Option(
        "--selection",
        metavar="A,B",
        help=f"The rules to compare in topicrank: {', '.join(SELECTIONS)}, or {ALL}.",
        show_default=SELECTIONS[0],
    ),
]
Labels = Annotated[
    str | None,
    typer.Option(
        "--labels",
        metavar="NAME",
        help="The field that holds the right keyphrases.",
        show_default=", ".join(LABEL_FIELDS),
    ),
]


@dataclass(frozen=True)
class KeyphraseFlags:
    method: Methods = None
    selection: Selections = None
    top: options.Top = None
    labels: Labels = None
    fields: options.Fields = None
    language: options.Language = None
    languages: options.Languages = None
    language_field: options.LanguageField = None
    vocabulary: options.VocabularyFile = None
    scorer: options.ScorerFile = None
    encoding: options.Encoding = "UTF-8"

    def layout(self) -> Layout:
        usual = Layout()
        return Layout(
            _names(self.fields, "--fields") or usual.fields,
            _names(self.labels, "--labels") or usual.labels,
            self.language_field or usual.language,
        )

    def entries(self) -> list[Entry]:
        methods, rules = _names(self.method, "--method"), _names(self.selection, "--selection")
        found = entries(methods, rules, own_scorer=self.scorer not in (None, "shipped"))
        if self.vocabulary and any(entry.method in VARIANTS for entry in found):
            raise UsageError(f"{', '.join(VARIANTS)} take no --vocabulary. Measure them apart.")
        return found

    def chosen(self) -> Options:
        return options.chosen_options(
            Options(),
            top=self.top,
            language=self.language,
            languages=self.languages,
            vocabulary=self.vocabulary,
            scorer=self.scorer,
        )


@grouped
def evaluate(
    files: Files,
    flags: KeyphraseFlags,
    search: SearchFlags,
    connection: Connection,
    as_json: AsJson = False,
) -> None:
    """Measure on labelled data: the methods' F1 side by side, query expansion, or clusters."""
    failed = False

    def on_error(message: str) -> None:
        nonlocal failed
        failed = True
        print(f"error: {printable(message)}", file=sys.stderr)

    subject = subject_of(files, search, bool(flags.labels), flags.encoding)
    if subject == "keyphrases":
        _evaluate_keyphrases(files, flags, on_error, as_json)
    else:
        fields = _names(flags.fields, "--fields")
        task = Task(search, _one_method(flags, subject), fields, flags.encoding, on_error)
        evaluate_search(subject, files, task, connection, as_json)
    if failed:
        raise typer.Exit(1)


def _one_method(flags: KeyphraseFlags, subject: str) -> Options:
    chosen = flags.chosen()
    method, selection = flags.method or chosen.method, flags.selection or chosen.selection
    if method not in METHODS or method == "tfidf" or flags.language_field:
        usable = ", ".join(each for each in METHODS if each != "tfidf")
        raise UsageError(f"To measure {subject}, give one of {usable}, and no --language-field.")
    return replace(chosen, method=method, selection=selection)


def _evaluate_keyphrases(
    files: Sequence[Path], flags: KeyphraseFlags, on_error: Callable[[str], None], as_json: bool
) -> None:
    chosen = flags.chosen()
    rows = list(_rows(files, flags, chosen, on_error))
    if as_json:
        print_json({"top": chosen.top, "results": [row for _, row in rows]})
    else:
        measures = ("precision", "recall", "f1")
        print_table(
            ["file", "documents", "method", *(f"{m}@{chosen.top}" for m in ("P", "R", "F1"))],
            (
                [row["file"], row["documents"], entry.name, *(f"{row[m]:.1f}" for m in measures)]
                for entry, row in rows
            ),
        )


def _rows(
    files: Sequence[Path], flags: KeyphraseFlags, chosen: Options, on_error: Callable[[str], None]
) -> Iterator[tuple[Entry, dict[str, Any]]]:
    wanted, layout = flags.entries(), flags.layout()
    # All are read first, so that a mistake in the last does not waste the work on the others.
    sets = [(file, read_labelled([file], on_error, layout, flags.encoding)) for file in files]

    from enricher.evaluation.comparison import compare

    total, done = sum(len(documents) for _, documents in sets), count(1)
    with progress("Evaluating") as show:
        for file, documents in sets:
            measured = compare(
                documents,
                wanted,
                chosen,
                detect=not flags.language_field,
                on_tagged=lambda _: show(next(done), total),
            )
            for entry, scores in measured.items():
                about = {"file": str(file), "documents": len(documents), **entry._asdict()}
                yield entry, about | scores._asdict()


def _names(text: str | None, option: str) -> tuple[str, ...]:
    names = options.split_names(text)
    if text is not None and not names:
        raise UsageError(f"{option} is empty. Give one name or more, with commas between.")
    return names
