"""Tables, JSON and progress bars. Users' text is never read as markup or as terminal codes."""

import json
import logging
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

import typer

from enricher.enrichment.own_tags import held_out_report
from enricher.logs import printable, printable_json
from enricher.text.fields import encodable
from enricher.types import Json, OnError, Progress

log = logging.getLogger(__name__)

# The seconds between two lines of progress where there is no terminal.
_LOG_INTERVAL = 10
# The columns that a table may take where there is no terminal.
_PIPED_WIDTH = 200
# The most characters of a title that a table shows.
_TEXT_SHOWN = 60


class Problems:
    """Reports each bad input as the work goes on, and ends the command with exit code 1 if any."""

    def __init__(self, report: OnError | None = None) -> None:
        self._report = report or partial(_complain, "error")
        self._any = False
        self.warn = partial(_complain, "warning")

    def __call__(self, message: str) -> None:
        self._any = True
        self._report(message)

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if self._any and not raised:
            raise typer.Exit(1)


def _complain(kind: str, message: str) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def say(line: str = "") -> None:
    print(printable(line), flush=True)


def print_json(value: Any) -> None:
    text = printable_json(json.dumps(value, ensure_ascii=False, indent=2)) + "\n"
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def print_lines(values: Iterable[Json]) -> None:
    """Prints JSON Lines, in UTF-8 whatever the locale. Typer ends quietly on a closed pipe."""
    text = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in values)
    sys.stdout.buffer.write(encodable(printable_json(text)).encode())
    sys.stdout.buffer.flush()


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for column in columns:
        table.add_column(Text(printable(column)), overflow="fold")
    for row in rows:
        cells = (f"{each:,}" if isinstance(each, int) else str(each) for each in row)
        table.add_row(*(Text(printable(cell)) for cell in cells))
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()), flush=True)


def print_learnt(summary: Json) -> None:
    say(f"Learnt from {summary['sampled']:,} documents.")
    headings = {"boilerplate": "boilerplate", "subjects": "shared keys", "variants": "variants"}
    for name, heading in (headings | {"taxonomy": "subjects", "themes": "themes"}).items():
        if name not in summary:
            continue
        examples = "; ".join(each[:50] for each in summary[name]["examples"])
        say(f"{heading:<12} {summary[name]['count']:,}{examples and ', such as: '}{examples}")
    if held_out := summary.get("taxonomy", {}).get("held_out"):
        say(held_out_report(held_out))


def print_themes(themes: Sequence[Json]) -> None:
    columns = 4 if any(each["examples"] for each in themes) else 3
    rows = (_theme_row(each)[:columns] for each in themes)
    print_table(["theme", "documents", "subjects", "such as"][:columns], rows)


def _theme_row(theme: Json) -> list[object]:
    titles = (shortened(each["title"]) or each["id"] for each in theme["examples"])
    subjects = ", ".join(each["label"] for each in theme["subjects"])
    return [theme["label"], theme["count"], subjects, "; ".join(titles)]


def shortened(text: str) -> str:
    return textwrap.shorten(text[: 4 * _TEXT_SHOWN], _TEXT_SHOWN, placeholder="…")


def note(line: str) -> None:
    """Prints a line that is no result, and so goes to standard error."""
    print(printable(line), file=sys.stderr)


def print_preview(preview: Json) -> None:
    """Prints what a change of profile would do."""
    say(
        f"{'' if preview['exact'] else 'About '}{preview['changed']:,} "
        f"of {preview['documents']:,} documents "
        f"would change, and {preview['stale']:,} be tagged again. Nothing was written."
    )
    if rows := [
        (e["id"], e["title"], ", ".join(e["removed"]), ", ".join(e["added"]))
        for e in preview["examples"]
    ]:
        print_table(["id", "text", "loses", "gains"], rows)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Yields a function of the documents done and in all: a bar on a terminal, else log lines."""
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    bar = Bar(
        TextColumn("{task.fields[label]}", markup=False),
        BarColumn(),
        TextColumn("{task.description}"),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("", total=None, label=printable(label))
    first: tuple[float, int] | None = None
    logged = float("-inf")

    def show(done: int, total: int) -> None:
        nonlocal first, logged
        now = time.monotonic()
        if first is None or done < first[1]:
            first = (now, done)
        rate = (done - first[1]) / max(now - first[0], 1e-9)
        left = timedelta(seconds=round((total - done) / rate)) if rate else "?"
        text = f"{done:,}/{total:,} documents, {rate:,.0f}/s, {left} left"
        bar.update(task, completed=done, total=total, description=text)
        if bar.disable and rate and done < total and now - logged > _LOG_INTERVAL:
            log.info("%s: %s", label, text)
            logged = now

    if bar.disable:
        yield show
    else:
        with bar:
            yield show
