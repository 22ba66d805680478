"""`enricher search`, `facets`, `themes`, `clusters` and `expand`."""

import json
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

import enricher
from enricher.cli.flags import AsJson, Connection, IndexName, option
from enricher.cli.output import print_json, print_table, print_themes, say, shortened
from enricher.enrichment.output_fields import ENTITY_FIELDS, SUBJECTS, THEME
from enricher.errors import UsageError
from enricher.search.expanding import REACHES, USUAL
from enricher.search.typed import ANY, AUTO, MATCHES, MOST
from enricher.types import Json

FIELD_NAMES = f"keyphrases, {', '.join(ENTITY_FIELDS)}, {SUBJECTS} or {THEME}"

_KEYS_SHOWN = 5
_IDS_SHOWN = 5
_FACETS_SHOWN = 20
_RULES = {MOST: "most", ANY: "some"}

Words = Annotated[
    str,
    typer.Argument(
        metavar="[QUERY]", help="Words, and phrases in double quotes.", show_default=False
    ),
]
KeyFilters = Annotated[
    list[str] | None,
    typer.Option(
        "--keyphrase",
        "-k",
        metavar="KEY",
        help="Only documents with this key or label. May be repeated.",
    ),
]
Dsl = Annotated[
    str | None, typer.Option("--dsl", metavar="JSON", help="A Query DSL clause of your own.")
]
Match = Annotated[
    str,
    option(
        "|".join(MATCHES),
        f"How many of the words a hit needs. {AUTO} is all of a few, and most of many.",
    ),
]
Expanded = Annotated[
    bool, typer.Option("--expand", help="Add the words of the best hits' keyphrases.")
]


def _size(what: str) -> Any:
    return option("N", f"How many {what}, up to 1,000.")


@dataclass(frozen=True)
class Narrowing:
    keyphrases: KeyFilters = None
    person: Annotated[list[str] | None, option("NAME", "Only documents that name this person.")] = (
        None
    )
    organization: Annotated[list[str] | None, option("NAME", "Likewise, an organisation.")] = None
    place: Annotated[list[str] | None, option("NAME", "Likewise, a place.")] = None
    subject: Annotated[
        list[str] | None, option("ID|LABEL", "Only documents on this subject, or a narrower one.")
    ] = None
    theme: Annotated[list[str] | None, option("ID|LABEL", "Only documents in this theme.")] = None
    dsl: Dsl = None

    def arguments(self) -> Json:
        given = {name: getattr(self, kind) for name, kind in ENTITY_FIELDS.items()}
        given |= {SUBJECTS: self.subject, THEME: self.theme}
        filters = {name: values for name, values in given.items() if values}
        return {"keyphrases": self.keyphrases or (), "filters": filters, "query": _parsed(self.dsl)}


@dataclass(frozen=True)
class ExpansionFlags:
    reach: Annotated[
        str | None,
        option("REACH", f"What added words may find: {', '.join(REACHES)}.", USUAL.reach),
    ] = None
    terms: Annotated[int | None, option("N", "The most words to add.", str(USUAL.terms))] = None
    weight: Annotated[
        float | None, option("SHARE", "Their share of the score.", str(USUAL.weight))
    ] = None

    def arguments(self) -> Json:
        return {name: value for name, value in asdict(self).items() if value is not None}


def search(
    index: IndexName,
    connection: Connection,
    narrowing: Narrowing,
    expanding: ExpansionFlags,
    q: Words = "",
    match: Match = AUTO,
    size: Annotated[int, _size("hits")] = 10,
    offset: Annotated[int, typer.Option("--from", metavar="N", help="Hits to skip.")] = 0,
    expanded: Expanded = False,
    clustered: Annotated[bool, typer.Option("--clusters", help="Group the hits.")] = False,
    as_json: AsJson = False,
) -> None:
    """Search an index, and show each hit's keyphrases and the commonest of all."""
    how = expanding.arguments()
    arguments: Json = narrowing.arguments() | how | {"expand": expanded or bool(how)}
    answer = open_index(connection, index).search(
        q, match=match, size=size, offset=offset, clusters=clustered, text=not as_json, **arguments
    )
    if as_json:
        print_json(answer)
        return
    say(f"{answer['total']:,} {'document matches' if answer['total'] == 1 else 'documents match'}.")
    if answer["fell_back"] and answer["total"]:
        say(f"Too few have more of the words, so these have {_RULES[answer['match']]} of them.")
    if answer["expansion"]:
        say("Expanded with: " + ", ".join(each["term"] for each in answer["expansion"]))
    if answer["hits"]:
        say()
        print_table(["id", "score", "text", "keyphrases"], map(_row, answer["hits"]))
    for name in filter(answer.get, ("facets", *ENTITY_FIELDS, SUBJECTS, THEME)):
        counts = (f"{each['label']} ({each['count']:,})" for each in answer[name][:_FACETS_SHOWN])
        say()
        say(f"{name.title()}: {', '.join(counts)}")
    if answer["clusters"]:
        say()
        _print_clusters(answer["clusters"], answer["hits"])


def facets(
    index: IndexName,
    connection: Connection,
    narrowing: Narrowing,
    expanding: ExpansionFlags,
    q: Words = "",
    match: Match = AUTO,
    size: Annotated[int, _size("keyphrases")] = 20,
    expanded: Expanded = False,
    distinctive: Annotated[
        bool, typer.Option("--distinctive", help="Those that set the matches apart from the rest.")
    ] = False,
    field: Annotated[str, option("NAME", f"What to count: {FIELD_NAMES}.")] = "keyphrases",
    related: Annotated[str | None, option("KEY", "Those that go with this keyphrase.")] = None,
    prefix: Annotated[str | None, option("TEXT", "Those with a word that starts so.")] = None,
    as_json: AsJson = False,
) -> None:
    """List keyphrases: the commonest, the distinctive, the related, or by their first letters."""
    arguments = narrowing.arguments()
    if related is not None:
        arguments["keyphrases"] = [*arguments["keyphrases"], related]
        distinctive = True
    narrowed = bool(q.strip() or any(arguments.values()))
    how = expanding.arguments()
    expanded = expanded or bool(how)
    if prefix is not None and (distinctive or expanded):
        raise UsageError("--prefix lists the commonest keys. Give it with only a query or keys.")
    if distinctive and not narrowed:
        raise UsageError("--distinctive compares matches with the whole. Give a query or a key.")
    opened, arguments = open_index(connection, index), arguments | {"match": match}
    listed = (
        opened.facets(
            q, size=size, distinctive=distinctive, field=field, expand=expanded, **arguments, **how
        )
        if prefix is None
        else opened.complete(prefix, fields=[field], size=size, q=q, **arguments)
    )
    if as_json:
        print_json({"facets": listed})
    elif not listed:
        say(f"No {'themes' if field == THEME else field} found.")
    else:
        heading = ENTITY_FIELDS.get(field, field.removesuffix("s"))
        columns = {"label": heading, "count": "documents", "background": "in the whole index"}
        shown = [name for name in columns if name in listed[0]]
        print_table([columns[n] for n in shown], [[each[n] for n in shown] for each in listed])


def themes(
    index: IndexName,
    connection: Connection,
    narrowing: Narrowing,
    q: Words = "",
    match: Match = AUTO,
    examples: Annotated[int, option("N", "How many documents to show of each, up to 20.")] = 3,
    as_json: AsJson = False,
) -> None:
    """List the themes that were learnt, each with its chief subjects and some documents."""
    listed = open_index(connection, index).themes(
        q, match=match, examples=examples, **narrowing.arguments()
    )
    if as_json:
        print_json({"themes": listed})
    elif listed:
        print_themes(listed)
    else:
        say("No document has a theme.")


def clusters(
    index: IndexName,
    connection: Connection,
    narrowing: Narrowing,
    q: Words = "",
    match: Match = AUTO,
    size: Annotated[int, _size("documents to group")] = 100,
    as_json: AsJson = False,
) -> None:
    """Group the best hits by what they are about; with no query, a sample of the index."""
    arguments = narrowing.arguments()
    groups, hits = open_index(connection, index).clusters_and_hits(
        q, match=match, size=size, **arguments
    )
    if as_json:
        print_json({"clusters": groups})
    elif groups:
        _print_clusters(groups, hits)
    else:
        say("No document matches.")


def expand(
    index: IndexName,
    connection: Connection,
    expanding: ExpansionFlags,
    q: Words = "",
    match: Match = AUTO,
    dsl: Dsl = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the terms and the Query DSL as JSON.")
    ] = False,
) -> None:
    """Show the terms that expansion adds to a query; with --json, the Query DSL as well."""
    query = _parsed(dsl)
    if not (q.strip() or query):
        raise UsageError("There is nothing to expand. Give a query, or --dsl.")
    expansion = open_index(connection, index).expand(
        q, query=query, match=match, **expanding.arguments()
    )
    if as_json:
        print_json(expansion)
    elif expansion["terms"]:
        print_table(
            ["term", "weight"], [[t["term"], f"{t['weight']:.3f}"] for t in expansion["terms"]]
        )
    else:
        say("No terms to add: expansion needs a text query whose best hits share keyphrases.")


def open_index(connection: Connection, name: str) -> "enricher.KeyphraseIndex":
    return enricher.KeyphraseIndex.on(connection.open()[1], name)


def _parsed(dsl: str | None) -> Any:
    try:
        return None if dsl is None else json.loads(dsl)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--dsl is not JSON: {error}. Check its quoting.") from None


def _row(hit: Json) -> list[str]:
    score = f"{hit['score'] or 0:.2f}{' (added)' if hit['added'] else ''}"
    text = shortened(hit["title"] or " ".join(hit["passages"][:1]))
    return [hit["id"], score, text, ", ".join(hit["labels"][:_KEYS_SHOWN])]


def _print_clusters(groups: list[Json], hits: list[Json]) -> None:
    from enricher.search.tag_fields import hits_labels  # `--help` does without the engine's code.

    labels = hits_labels(hits)
    print_table(
        ["cluster", "documents", "also", "such as"],
        [
            [
                "(the rest)" if each.get("rest") else each["label"],
                len(each["ids"]),
                ", ".join(labels[key] for key in each["keyphrases"][1:]),
                ", ".join(each["ids"][:_IDS_SHOWN]),
            ]
            for each in groups
        ],
    )
