"""A gateway layer that lets through only what the roles in mappings/ grant.

This is a model of each engine's security, made from its documentation and source, not the thing.
"""

import json
from fnmatch import fnmatchcase
from importlib.resources import files

from tests.support.gateway import Call, Layer, Onward, Reply, refusal

_ACTIONS = {
    "GET /": "cluster:monitor/main",
    "GET _alias": "indices:admin/aliases/get",
    "GET _mapping": "indices:admin/mappings/get",
    "GET _settings": "indices:monitor/settings/get",
    "GET _stats": "indices:monitor/stats",
    "POST _aliases": "indices:admin/aliases",
    "POST _bulk": "indices:data/write/bulk",
    "POST _count": "indices:data/read/search",
    "POST _index_template": "indices:admin/index_template/simulate_index",
    "POST _mget": "indices:data/read/mget",
    "POST _refresh": "indices:admin/refresh",
    "POST _search": "indices:data/read/search",
    "PUT _doc": "indices:data/write/index",
    "PUT _mapping": "indices:admin/mapping/put",
    "PUT index": "indices:admin/create",
}
_ELASTICSEARCH_PRIVILEGES = {
    "create_index": ["indices:admin/create"],
    "delete": ["indices:data/write/delete*", "indices:data/write/bulk*"],
    "index": [f"indices:data/write/{each}*" for each in ("index", "bulk", "update")],
    "maintenance": ["indices:admin/refresh*"],
    "monitor": ["indices:monitor/*"],
    "read": ["indices:data/read/*"],
    "view_index_metadata": [_ACTIONS[f"GET _{each}"] for each in ("alias", "mapping", "settings")],
    "write": ["indices:data/write/*"],
}


def with_roles(names: list[str], prefix: str) -> Layer:
    """The roles' example names stand for the indices of the test with this prefix."""
    own = {"documents*": f"{prefix}-*", "keyphrase-enricher-state": f"{prefix}.state"}
    granted: list[tuple[str, str]] = []
    for name in names:
        role = json.loads(files("enricher_mappings").joinpath(f"role-{name}.json").read_text())
        granted += [("", action) for action in role.get("cluster_permissions", [])]
        for entry in role.get("index_permissions") or role["indices"]:
            (pattern,) = entry.get("index_patterns") or entry["names"]
            for each in entry.get("allowed_actions") or entry["privileges"]:
                actions = _ELASTICSEARCH_PRIVILEGES.get(each, [each])
                granted += [(own[pattern], action) for action in actions]

    def layer(call: Call, onward: Onward) -> Reply:
        for index, action in _needed(call):
            if not any(fnmatchcase(index, i) and fnmatchcase(action, a) for i, a in granted):
                return refusal(403, "security_exception", f"no permission for {action} on {index}")
        return onward(call)

    return layer


def _needed(call: Call) -> list[tuple[str, str]]:
    action = _ACTIONS[call.route]
    if call.route == "POST _aliases":
        changes = [change for each in json.loads(call.body)["actions"] for change in each.values()]
        return [(change[name], action) for change in changes for name in ("index", "alias")]
    index = call.parts[0] if call.parts else ""
    needed = [(index, action)]
    lines = iter(call.body.splitlines() if call.route == "POST _bulk" else [])
    for line in lines:
        (verb,) = json.loads(line)
        needed.append((index, f"indices:data/write/{'index' if verb == 'create' else verb}"))
        if verb != "delete":
            next(lines)
    return needed
