"""The connectors and the pipelines, as the engine is given them."""

import json
from collections.abc import Sequence
from importlib.resources import files
from urllib.parse import quote

from enricher.connect.messages import INGEST, SEARCH
from enricher.types import Json

# Where a document holds the request and the answer until the pipeline ends.
WORK = "_keyphrase_enricher"
# What marks our processor among those of the user that a search pipeline holds.
TAG = "keyphrase-enricher"
# The member of a connector's credentials that holds the service's token.
TOKEN = "token"

# The seconds of silence after which the engine gives up. The service keeps a document's connection
# alive while it works, so this bounds only the wait for one that hangs.
PATIENCE = {INGEST: 6, SEARCH: 3}
# A bulk request's documents are sent all at once, and one that finds no free connection within ten
# seconds fails. This many hold the whole of a usual bulk request.
_CONNECTIONS = {INGEST: 1000, SEARCH: 100}
_CONNECT_SECONDS = 2
_NO_FREE_CONNECTION = "Acquire operation took longer"

# ML Commons would rewrite a `${…}` that somebody typed, even in a filter. So this path gives a list
# of the query if no value in it has that, and else an empty list.
_PLACEHOLDER = "=~ /.*[$][{].*/s"
_IN_VALUE = " || ".join(
    f"@.{e} {_PLACEHOLDER}" for e in ("query", "value", "wildcard", "from", "to", "_name")
)
_NOT_IN_LIST = " && ".join(f"!(@.query..{e}[*] {_PLACEHOLDER})" for e in ("terms.*", "values"))
_SAFE_QUERY = f"$[?(@.query..[?({_IN_VALUE})] empty true && {_NOT_IN_LIST})].query"
# What the service is told of a search request, each part with its path there.
_OF_SEARCH = {"queries": _SAFE_QUERY, "members": "$.keys()", "highlights": "$..highlight"}
_BODIES = {
    INGEST: "${parameters.request}",
    SEARCH: "{" + ", ".join(f'"{part}": ${{parameters.{part}}}' for part in _OF_SEARCH) + "}",
}


def route_url(service: str, name: str, route: str) -> str:
    return f"{service}/v1/indices/{quote(name, safe='')}/{route}"


def connector(service: str, name: str, route: str, has_token: bool, options: Json) -> Json:
    """Returns a connector to one of a name's routes, without its name and its credentials.

    It sends the `options` with each query.
    """
    body = _BODIES[route]
    if route == SEARCH and options:
        body = f"{body[:-1]}, {json.dumps(options, sort_keys=True)[1:]}"
    signed_in = {"Authorization": f"Bearer ${{credential.{TOKEN}}}"} if has_token else {}
    return {
        "version": 1,
        "protocol": "http",
        "client_config": {
            "max_connection": _CONNECTIONS[route],
            "connection_timeout": _CONNECT_SECONDS,
            "read_timeout": PATIENCE[route],
        },
        "actions": [
            {
                "action_type": "predict",
                "method": "POST",
                "url": route_url(service, name, route),
                "headers": {"Content-Type": "application/json"} | signed_in,
                "request_body": body,
            }
        ],
    }


def tagging(model: str, fields: Sequence[str]) -> list[Json]:
    """Returns the ingest processors that tag a document, and leave it as it is if they cannot.

    They ask a second time if the profile has come to read other fields, or if a bulk request was
    so large that the document found no free connection.
    """
    pack = files(__package__).joinpath("data/pack.painless").read_text()
    lenient = {"ignore_failure": True}
    ask = {
        "model_id": model,
        "input_map": [{"request": f"{WORK}.request"}],
        "output_map": [{f"{WORK}.answer": "answer"}],
    }
    noted = [{"set": {"field": f"{WORK}.error", "value": "{{{_ingest.on_failure_message}}}"}}]
    parse = {"field": f"{WORK}.answer", "if": f"ctx.{WORK}?.answer instanceof String"}
    wants_more = f"ctx.{WORK}?.answer instanceof Map && ctx.{WORK}.answer.wanted != null"
    crowded = f"ctx.{WORK}.error == null || ctx.{WORK}.error.contains('{_NO_FREE_CONNECTION}')"
    again = f"ctx.{WORK} != null && ctx.{WORK}.answer == null && ({crowded})"
    merge = (
        f"def answer = ctx.{WORK}?.answer; "
        "if (answer instanceof Map && answer.fields != null) { ctx.putAll(answer.fields); }"
    )
    return [
        {"script": {"source": pack, "params": {"work": WORK, "fields": list(fields)}} | lenient},
        {"ml_inference": ask | {"on_failure": noted}},
        {"json": parse | lenient},
        {"script": {"source": pack, "params": {"work": WORK}, "if": wants_more} | lenient},
        {"ml_inference": ask | {"if": again} | lenient},
        {"json": parse | lenient},
        {"script": {"source": merge} | lenient},
        # No script does this, since every script fails on a document with an integer over 63 bits.
        {"remove": {"field": WORK, "ignore_missing": True}},
    ]


def expanding(model: str, ignore_failure: bool = True) -> Json:
    """Returns the search request processor that expands a query, or leaves it as it is."""
    # A request with no query has no `kind`, and so never waits for the service.
    sent = _OF_SEARCH | {"kind": "$.query.keys()"}
    return {
        "ml_inference": {
            "model_id": model,
            "tag": TAG,
            "input_map": [sent],
            "output_map": [{"query": "query"}],
            "ignore_missing": True,
            "ignore_failure": ignore_failure,
        }
    }
