"""`enricher synonyms`."""

import logging
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, IndexName
from enricher.cli.output import print_json, say
from enricher.errors import UsageError

log = logging.getLogger(__name__)

Action = StrEnum("Action", "list export publish")
_ARGUMENTS = {"list": "", "export": " FILE", "publish": " SET"}


def synonyms(
    index: IndexName,
    connection: Connection,
    action: Annotated[Action, typer.Argument(metavar="[ACTION]", show_default=False)] = Action.list,
    where: Annotated[str | None, typer.Argument(metavar="[FILE|SET]", show_default=False)] = None,
    as_json: AsJson = False,
) -> None:
    """Give the learnt variants and your merges to the engine's own synonym filter.

    \b
    list                      show the rules
    export FILE               write them as a synonyms file
    publish SET               put them in a set of Elasticsearch's synonyms API
    """
    if (action == "list") == bool(where):
        raise UsageError(f"Write: enricher synonyms INDEX {action}{_ARGUMENTS[action]}.")
    _, cluster = connection.open()
    if not where:
        report = app.synonyms.listed(cluster, index)
        lines = report["rules"] or ["# There are no rules."]
    elif action == "export":
        report = app.synonyms.export(cluster, index, Path(where))
        lines = [f"Wrote {_rules(report['rules'])} to {where}."]
    else:
        report = app.synonyms.publish(cluster, index, where)
        now = "now has" if report["changed"] else "already has the"
        lines = [f"The set {where!r} {now} {_rules(report['rules'])}."]
    if as_json:
        print_json(report)
        return
    for line in lines:
        say(line)
    for reason, count in Counter(each["reason"] for each in report["left_out"]).most_common():
        log.info("Left out %s: %s. --json lists them.", f"{count:,}", reason)


def _rules(rules: list[str]) -> str:
    return f"{len(rules):,} rule{'' if len(rules) == 1 else 's'}"
