"""`enricher similar`, `trends` and `complete`."""

import sys
from typing import Annotated

import typer

from enricher.cli.commands.search import (
    FIELD_NAMES,
    Match,
    Narrowing,
    Words,
    open_index,
)
from enricher.cli.flags import AsJson, Connection, IndexName, option
from enricher.cli.output import print_json, print_table, say, shortened
from enricher.search.period_names import AUTO_PERIOD, PERIODS
from enricher.search.typed import AUTO
from enricher.types import Json

_SHARES_SHOWN = 6
# How many of the latest periods a table draws, and the marks from none to a value's most.
_PERIODS_DRAWN, _BARS = 36, "·▁▂▃▄▅▆▇█"

Among = Annotated[str, typer.Option("--query", metavar="WORDS", help="Only this search's matches.")]


def similar(
    index: IndexName,
    connection: Connection,
    narrowing: Narrowing,
    id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A document's id.", show_default=False)
    ] = None,
    text: Annotated[
        str | None, option("TEXT", "A text in the place of a document; - for standard input.")
    ] = None,
    q: Among = "",
    size: Annotated[int, option("N", "How many documents, up to 1,000.")] = 10,
    as_json: AsJson = False,
) -> None:
    """List the documents that are most like one document or a text, and what each shares."""
    text = sys.stdin.buffer.read().decode(errors="replace") if text == "-" else text
    opened = open_index(connection, index)
    hits = opened.similar(id, text=text, q=q, size=size, **narrowing.arguments())
    if as_json:
        print_json({"hits": hits})
    elif hits:
        print_table(["id", "score", "text", "shares"], map(_similar_row, hits))
    else:
        say("No document is like it.")


def _similar_row(hit: Json) -> list[str]:
    labels = {each["label"].lower(): each["label"] for each in hit["shares"]}
    shares = ", ".join(list(labels.values())[:_SHARES_SHOWN])
    return [hit["id"], f"{hit['score']:.2f}", shortened(hit["title"]), shares]


def trends(
    index: IndexName,
    connection: Connection,
    narrowing: Narrowing,
    q: Words = "",
    match: Match = AUTO,
    field: Annotated[str, option("NAME", f"What to count: {FIELD_NAMES}.")] = "keyphrases",
    date_field: Annotated[
        str | None, option("NAME", "The field that dates a document.", "the only one")
    ] = None,
    period: Annotated[str, option("PERIOD", f"One of {', '.join(PERIODS)}.")] = AUTO_PERIOD,
    size: Annotated[int, option("N", "The most values in each list, up to 1,000.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Count tags by period, and list those that rose or fell."""
    counting: Json = {"field": field, "date_field": date_field, "period": period, "size": size}
    arguments = narrowing.arguments() | counting
    report = open_index(connection, index).trends(q, match=match, **arguments)
    if as_json:
        print_json(report)
        return
    if not report["values"]:
        say("No document matches that has both a date and such a tag.")
        return
    periods = report["periods"]
    say(
        f"{sum(each['total'] for each in periods):,} documents by {report['period']} of "
        f"{report['date_field']}, from {periods[0]['start']}."
        + ("" if periods[-1]["finished"] else f" The last {report['period']} is not over.")
    )
    drawn = f"since {periods[-_PERIODS_DRAWN:][0]['start']}"
    for name in filter(report.get, ("rose", "fell")):
        say()
        print_table([name, "from", "before", "after", drawn], map(_trend_row, report[name]))
    if not (report["rose"] or report["fell"]):
        say("Nothing rose or fell beyond chance.")
    say()
    rows = ([each["label"], each["count"], _drawn(each["counts"])] for each in report["values"])
    print_table(["commonest", "documents", drawn], rows)


def _trend_row(trend: Json) -> list[str]:
    shares = (f"{trend[name]:.1%}" for name in ("before", "after"))
    return [trend["label"], trend["since"], *shares, _drawn(trend["counts"])]


def _drawn(counts: list[int]) -> str:
    latest, steps = counts[-_PERIODS_DRAWN:], len(_BARS) - 1
    return "".join(_BARS[-(-count * steps // max(*latest, 1))] for count in latest)


def complete(
    index: IndexName,
    connection: Connection,
    narrowing: Narrowing,
    prefix: Annotated[str, typer.Argument(metavar="TEXT", help="What has been typed so far.")],
    q: Among = "",
    size: Annotated[int, option("N", "How many tags, up to 1,000.")] = 10,
    as_json: AsJson = False,
) -> None:
    """List the keyphrases, names, subjects and themes that some typed letters could become."""
    listed = open_index(connection, index).complete(prefix, q=q, size=size, **narrowing.arguments())
    if as_json:
        print_json({"completions": listed})
    elif listed:
        rows = ([f"{e['q']} {e['label']}".strip(), e["field"], e["count"]] for e in listed)
        print_table(["completion", "field", "documents"], rows)
    else:
        say("No tag begins so.")
