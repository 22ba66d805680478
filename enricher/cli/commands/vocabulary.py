"""`enricher vocabulary`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, DryRun, FewWorkers, IndexName
from enricher.cli.output import print_json, print_preview, print_table, progress, say
from enricher.errors import UsageError
from enricher.files.vocabulary import write_vocabulary
from enricher.keys.vocabulary.edits import Edit, Entry
from enricher.options import Vocabulary
from enricher.process import stop_on_signals
from enricher.types import Json

Action = StrEnum(
    "Action", "list export suggest dismiss block prefer boost merge label remove history undo"
)
# The most entries that `history` shows of one edit. With --json it shows all.
_MOST_LINES = 10


def vocabulary(
    index: IndexName,
    connection: Connection,
    action: Annotated[Action, typer.Argument(metavar="[ACTION]", show_default=False)] = Action.list,
    phrases: Annotated[
        list[str] | None, typer.Argument(metavar="[PHRASE]...", show_default=False)
    ] = None,
    capitals: Annotated[
        bool, typer.Option("--capitals", help="Match the phrases only with these capitals.")
    ] = False,
    dry_run: DryRun = False,
    backfill: Annotated[
        bool, typer.Option(help="Then tag again the documents that the change affects.")
    ] = True,
    workers: FewWorkers = 1,
    as_json: AsJson = False,
) -> None:
    """Block, merge, prefer and label keyphrases, subjects and themes, with a preview.

    \b
    list | suggest            show the entries, or what to merge and block
    export [FILE]             print them as JSON, or write a .csv or .json file
    block PHRASE...           never a key, subject or theme; a * stands for any words
    prefer PHRASE...          first wherever the text has it
    boost PHRASE...           more likely, but not forced
    merge PHRASE... KEY       each phrase becomes the last one
    label KEY LABEL           how a key, subject or theme is shown
    remove PHRASE...          drop these phrases' entries
    dismiss PHRASE...         never make these phrases' suggestions again
    history                   show the saved edits, newest first
    undo [NUMBER]...          take those edits back, or else the last one
    """
    given = phrases or []
    _check(action, given)
    settings, cluster = connection.open()
    if action == "export" and given:
        write_vocabulary(Vocabulary(**app.vocabulary.exported(cluster, index)), Path(given[0]))
    elif action == "export":
        print_json(app.vocabulary.exported(cluster, index))
    elif action == "list":
        _print_rows(
            "entries", [each._asdict() for each in app.vocabulary.listed(cluster, index)], as_json
        )
    elif action == "suggest":
        _print_rows("suggestions", app.vocabulary.suggested(cluster, index), as_json)
    elif action == "history":
        _print_history(app.vocabulary.history(cluster, index), as_json)
    elif action == "dismiss":
        dismissed = app.vocabulary.suggested_for(cluster, index, given)
        if not dry_run:
            terms = app.vocabulary.Terms(dismissed=dismissed)
            app.vocabulary.change(cluster, index, Edit(), False, terms)
        _print_rows("dismissed", [each._asdict() for each in dismissed], as_json)
    else:
        stop_on_signals()
        edit, undo = Edit(), tuple[int, ...]()
        if action == "undo":
            undo = tuple(map(int, given)) or (app.vocabulary.last_edit(cluster, index),)
        elif action == "remove":
            edit = app.vocabulary.removal(cluster, index, given)
        else:
            edit = _edit(action, given, capitals)
        made = app.vocabulary.change(cluster, index, edit, dry_run, app.vocabulary.Terms(undo))
        if not as_json:
            _print_change(made, dry_run)
        if backfill and not dry_run:
            made["rewritten"] = app.vocabulary.rewrite(settings, cluster, index, workers, progress)
        if as_json:
            print_json(made)
        elif backfill and not dry_run:
            say(f"Tagged {made['rewritten']:,} documents again.")
            if left := app.vocabulary.left_stale(cluster, index):
                were = "was" if left == 1 else "were"
                say(
                    f"That leaves out {left:,} that {were} stale already. "
                    f"Run: enricher backfill '{index}'"
                )
        elif not dry_run:
            say("`enricher backfill` applies it.")


def _check(action: str, phrases: list[str]) -> None:
    if action in ("list", "suggest", "history"):
        fits, form = not phrases, ""
    elif action == "undo":
        fits, form = all(each.isdecimal() and len(each) < 10 for each in phrases), " [NUMBER]..."
    elif action == "export":
        fits, form = len(phrases) < 2, " [FILE]"
    elif action == "label":
        fits, form = len(phrases) == 2, " KEY LABEL"
    else:
        fits, form = (
            (len(phrases) > 1, " PHRASE... KEY")
            if action == "merge"
            else (bool(phrases), " PHRASE...")
        )
    if not fits:
        raise UsageError(
            f"Write: enricher vocabulary INDEX {action}{form}. "
            "Put a phrase of several words in quotes."
        )


def _edit(action: str, phrases: list[str], capitals: bool) -> Edit:
    listed, into = (phrases[:-1], phrases[-1]) if action in ("merge", "label") else (phrases, "")
    kinds = [str(action), "capitals"] if capitals else [str(action)]
    return Edit(
        tuple(Entry(kind, each, into * (kind == action)) for each in listed for kind in kinds)
    )


def _print_rows(name: str, rows: list[Json], as_json: bool) -> None:
    if as_json:
        print_json({name: rows})
    elif rows:
        print_table(list(rows[0]), [list(each.values()) for each in rows])
    else:
        say(f"There are no {name}.")


def _print_history(history: Json, as_json: bool) -> None:
    if as_json:
        print_json(history)
        return
    rows = []
    for each in history["edits"]:
        lines = _lines(each)
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES:,} more"]
        notes = [f"undoes {number}" for number in each["undoes"]] + ["undone"] * each["undone"]
        first = [each["number"], each["time"], lines[0], ", ".join(notes)]
        rows += [first, *(["", "", line, ""] for line in lines[1:])]
    print_table(["number", "time", "edit", "note"], rows) if rows else say("There are no edits.")


def _lines(made: Json) -> list[str]:
    signs = ("removed", "-"), ("added", "+")
    return [f"{sign} {Entry(**each)}" for part, sign in signs for each in made[part]]


def _print_change(made: Json, dry_run: bool) -> None:
    for line in _lines(made) or ["The vocabulary is like that already."]:
        say(line)
    if dry_run and _lines(made):
        print_preview(made)
        if made["counts"]:
            columns = ["field", "label", "before", "after"]
            print_table(columns, [[each[name] for name in columns] for each in made["counts"]])
