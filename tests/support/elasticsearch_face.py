"""A gateway layer that makes OpenSearch pass for Elasticsearch with the real client.

It shows that the client works and that our requests are ones it knows. Elasticsearch's own
behaviour stays untested.
"""

import inspect
import json
import re
from dataclasses import replace
from functools import cache
from operator import attrgetter

import elasticsearch

from tests.support.gateway import Call, Onward, Reply, refusal

VERSION = "8.19.3"
CLIENT = "elasticsearch-py"

_VENDOR_TYPE = re.compile(r"application/vnd\.elasticsearch\+(json|x-ndjson); ?compatible-with=8")
_PREFERENCE = re.compile(r"_shards:[\d,]+|_local|_only_local|_(only|prefer)_nodes:.+|[^_].*")

# The client's method for each request that we may send. Elastic generates them from its API
# specification, so they list the parameters that exist.
_APIS = {
    "GET /": "info",
    "GET _alias": "indices.get_alias",
    "GET _mapping": "indices.get_mapping",
    "GET _settings": "indices.get_settings",
    "GET _stats": "indices.stats",
    "POST _aliases": "indices.update_aliases",
    "POST _analyze": "indices.analyze",
    "POST _bulk": "bulk",
    "POST _count": "count",
    "POST _index_template": "indices.simulate_index_template",
    "POST _mget": "mget",
    "POST _refresh": "indices.refresh",
    "POST _search": "search",
    "PUT _doc": "index",
    "PUT _mapping": "indices.put_mapping",
    "PUT index": "indices.create",
    "DELETE index": "indices.delete",
}


def as_elasticsearch(call: Call, onward: Onward) -> Reply:
    if call.client == CLIENT and (objection := _objection(call)):
        reply = refusal(400, "illegal_argument_exception", objection)
    else:
        plain = {k: _VENDOR_TYPE.sub(r"application/\1", v) for k, v in call.headers.items()}
        reply = onward(replace(call, headers=plain))
    if call.route == "GET /" and reply.status == 200:
        greeting = {"version": {"number": VERSION}, "tagline": "You Know, for Search"}
        reply = Reply(200, json.dumps(greeting).encode())
    headers = dict(reply.headers)
    if "json" in headers["content-type"] and _VENDOR_TYPE.match(call.headers.get("accept", "")):
        headers["content-type"] = "application/vnd.elasticsearch+json;compatible-with=8"
    if reply.status not in (401, 403):  # It does not say what it is to those it turns away.
        headers["x-elastic-product"] = "Elasticsearch"
    return replace(reply, headers=headers)


def _objection(call: Call) -> str | None:
    if call.route not in _APIS:
        return f"{call.route} has not been checked against Elasticsearch's API; add it to _APIS"
    params, members = _known(_APIS[call.route])
    if unknown := call.params.keys() - params:
        return f"{call.route} has no parameter {sorted(unknown)}"
    if members and call.body and (unknown := json.loads(call.body).keys() - members):
        return f"the body of {call.route} has no member {sorted(unknown)}"
    if not _PREFERENCE.fullmatch(preference := call.params.get("preference", "any")):
        return f"no preference {preference!r}"
    return None


@cache
def _known(api: str) -> tuple[set[str], set[str]]:
    """The query parameters and the members of the body."""
    with elasticsearch.Elasticsearch("http://127.0.0.1:1") as unconnected:
        source = inspect.getsource(attrgetter(api)(unconnected))
    params, members = (re.findall(rf'__{part}\["(\w+)"\]', source) for part in ("query", "body"))
    return set(params), set(members)
