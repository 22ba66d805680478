"""Hands an index's lifecycle on to its copy, so that retention neither restarts nor sticks."""

import json
import logging

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError, is_unoffered
from enricher.engine.indices import Index
from enricher.engine.privileges import may_change_settings
from enricher.types import Json

log = logging.getLogger(__name__)

_POLICY = ("index.lifecycle.name", "index.lifecycle.rollover_alias")
_ORIGIN = "index.lifecycle.origination_date"
# It would read the date from the copy's own name.
_FROM_NAME = "index.lifecycle.parse_origination_date"


def at_creation(cluster: Cluster, source: Index, name: str) -> Json:
    """Returns the lifecycle settings to create the copy with.

    There are none, unless this user could not set the policy afterwards.
    """
    policy = {k: source.settings[k] for k in _POLICY if k in source.settings}
    return {} if not policy or may_change_settings(cluster, name) else policy


def hand_on(cluster: Cluster, source: Index, copy: Index) -> None:
    """Gives the copy its source's lifecycle policy and age.

    Call it once the copy is whole, as a policy may at once make an old index read-only.
    """
    if any(name.endswith("index_state_management.policy_id") for name in source.settings):
        log.warning(
            "Index State Management counts the age of %r from today, not from the creation of %r. "
            "Check that it has the policy, and when that will delete it.",
            *(copy.name, source.name),
        )
    settings = {k: v for k, v in source.settings.items() if k.startswith("index.lifecycle.")}
    settings.pop(_FROM_NAME, None)
    if "index.lifecycle.name" in settings and _ORIGIN not in settings:
        settings |= _origin(cluster, source)
    try:
        if settings:
            indices.change_settings(cluster, copy.name, settings)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        log.warning(
            "%r lacks the lifecycle's age and state so far. %s Or send: PUT %s/_settings %s",
            *(copy.name, error, copy.name, json.dumps(settings)),
        )


def _origin(cluster: Cluster, source: Index) -> Json:
    """The time that the policy counts from: the rollover where there is one, or else creation."""
    if "index.lifecycle.rollover_alias" not in source.settings:
        return {_ORIGIN: source.created}
    if not source.is_on("lifecycle.indexing_complete"):
        return {}  # Its age has not begun, and a date now would have it deleted too soon.
    if date := indices.lifecycle_date(cluster, source.name):
        return {_ORIGIN: date}
    log.warning(
        "The rollover date of %r cannot be read, so its copy's age starts today.", source.name
    )
    return {}
