"""The reference of the command line, from the commands' own definitions."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import typer.main

from enricher.cli.flags import Connection
from enricher.cli.main import app
from enricher.cli.shaping import ProfileFlags
from manual.markdown import table, with_generated

# Options that many commands take are described once, under these headings.
_SHARED = {
    "Options that shape the tags": {each.name for each in fields(ProfileFlags)},
    "Options for the connection": {each.name for each in fields(Connection)},
}
_HEADINGS = ("argument or option", "meaning", "default")
# How `--help` ends a line: with the default, the range or "required", in brackets.
_NOTES = re.compile(r"(?:^|  )\[(?P<notes>[^\]]*)\]$")

Row = tuple[str, str, str]


def commands_page(page: str) -> str:
    commands = dict(_commands(typer.main.get_command(app), "enricher"))
    rows = {name: _rows(command) for name, command in commands.items()}
    usual = _usual_rows(list(rows.values()))
    summaries = [
        (f"[`{name}`](#{_anchor(name)})", command.help.split("\n\n")[0])
        for name, command in commands.items()
    ]
    parts = [table(("command", "what it does"), summaries)]
    for name, command in commands.items():
        parts += _section(name, command, rows[name], usual)
    for heading, names in _SHARED.items():
        parts += [f"## {heading}", table(_HEADINGS, (usual[n] for n in usual if n in names))]
    return with_generated(page, "\n\n".join(parts))


def _commands(group: Any, name: str) -> Iterator[tuple[str, Any]]:
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def _section(name: str, command: Any, rows: dict[str, Row], usual: dict[str, Row]) -> Iterator[str]:
    yield f"## {name}"
    for paragraph in command.help.split("\n\n"):
        # A backspace marks a paragraph that `--help` prints as it is.
        yield f"```text{paragraph[1:]}\n```" if paragraph.startswith("\b") else paragraph
    arguments = [row[0].strip("`") for row in rows.values() if not row[0].startswith("`-")]
    yield f"```text\n{' '.join([name, *arguments, '[OPTIONS]'])}\n```"
    shared = {parameter: row for parameter, row in rows.items() if usual.get(parameter) == row}
    if particular := [row for each, row in rows.items() if each not in shared and row[1]]:
        yield table(_HEADINGS, particular)
    for heading, names in _SHARED.items():
        taken = [f"`{row[0].strip('`').split()[0]}`" for n, row in shared.items() if n in names]
        link = f"[{heading.lower()}](#{_anchor(heading)})"
        if len(taken) == len(names):
            yield f"It takes all the {link}."
        elif taken:
            yield f"Of the {link}, it takes {', '.join(taken)}."


def _usual_rows(commands: list[dict[str, Row]]) -> dict[str, Row]:
    """Each shared option's row as most commands have it. `evaluate` has a `--method` of its own."""
    shared = set().union(*_SHARED.values())
    names = dict.fromkeys(name for rows in commands for name in rows if name in shared)
    return {
        name: Counter(rows[name] for rows in commands if name in rows).most_common(1)[0][0]
        for name in names
    }


def _rows(command: Any) -> dict[str, Row]:
    records = {each.name: each.get_help_record(_context(command)) for each in command.params}
    return {name: _row(*record) for name, record in records.items() if record}


def _row(spelling: str, described: str) -> Row:
    found = _NOTES.search(described)
    notes = found["notes"].split("; ") if found else []
    default = next((each for each in notes if each.startswith("default: ")), "")
    return (
        f"`{spelling if spelling.startswith('-') else spelling.split()[0]}`",
        _NOTES.sub("", described),
        re.sub(r"^\((.*)\)$", r"\1", default.removeprefix("default: ")),
    )


def _context(command: Any) -> Any:
    return command.make_context(command.name, [], resilient_parsing=True)


def _anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")
