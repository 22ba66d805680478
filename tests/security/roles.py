"""The roles in mappings/, and the same with a right taken away or a restriction added."""

import json
from copy import deepcopy
from importlib.resources import files
from pathlib import Path

DOCUMENTS, STATE, TRIAL = "documents*", "keyphrase-enricher-state", "keyphrase-enricher-trial-*"


def shipped(name):
    return json.loads(files("enricher_mappings").joinpath(f"role-{name}.json").read_text())


def released(name):
    """The role as users of the first release hold it. These files never change."""
    return json.loads((Path(__file__).parent / f"released/role-{name}.json").read_text())


def _entries(role):
    return role.get("indices") or role["index_permissions"]


def _lists(role):
    """The role's own lists of rights, by what they apply to."""
    found = {"cluster": role.get("cluster") or role.get("cluster_permissions", [])}
    for entry in _entries(role):
        (pattern,) = entry.get("names") or entry["index_patterns"]
        found[pattern] = entry.get("privileges") or entry["allowed_actions"]
    return found


def rights(role):
    return [(where, right) for where, granted in _lists(role).items() for right in granted]


def without(role, where, right):
    role = deepcopy(role)
    _lists(role)[where].remove(right)
    for entry in _entries(role):
        if [] in (entry.get("privileges"), entry.get("allowed_actions")):
            _entries(role).remove(entry)
    return role


def restricted(role, **restriction):
    """The role with more members in its entry for the documents."""
    role = deepcopy(role)
    _entries(role)[0].update(restriction)
    return role
