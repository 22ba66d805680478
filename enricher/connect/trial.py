"""A trial document and a trial query, which go through the engine to the service and back.

The document is only simulated, so no index is written to.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from enricher.connect import definitions
from enricher.connect.messages import fields_to_send
from enricher.connect.settings import PRIVATE
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError
from enricher.errors import EnricherError
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json

T = TypeVar("T")

_TEXT = 'A "heat pump" can replace a gas boiler.\nHeat pumps cost ${price}, less 50% in {{grants}}.'
# How often a trial is made while it runs out of time, as a node's or a service's first call can.
_ATTEMPTS = 8
_TOO_SLOW = re.compile("timed out|no answer in", re.IGNORECASE)
_KEEPING_REASON = {"script": {"source": f"ctx._reason = ctx.{definitions.WORK}?.error"}}
_NO_TAGS = "the service gave no tags under this profile; its log may say why"

# What the engine's error holds, and what to say then.
_CAUSES = {
    "private ip": (
        "The cluster may not call a private address such as {service}. Pass --trust-service, or "
        f"turn on {PRIVATE} yourself."
    ),
    "no_token": "The service at {service} needs its token. Set ENRICHER_TOKEN to it.",
    "wrong_token|limited_token": (
        "The service at {service} did not accept the token. Set ENRICHER_TOKEN to the service's."
    ),
    "foreign_host": (
        "The service at {service} has no token, so it answers only to localhost. Start it with "
        "ENRICHER_TOKEN, and set the same here."
    ),
    "no_index|no_cluster": (
        "The service at {service} does not serve {name!r}. Start it with the same --url and state "
        "index as this command."
    ),
    "no_route": (
        "The service at {service} lacks the pipelines' routes. Give its address with no path, "
        "and upgrade it if it is older than this command."
    ),
    "Error communicating|Fail to execute http": (
        "The cluster got no answer from {service} ({said}). Start `enricher serve`, and give the "
        "address at which the cluster's nodes reach it."
    ),
}


class TrialError(EnricherError):
    """The engine could not use the service."""


def _failure(service: str, name: str, reason: str) -> TrialError:
    said = " ".join(reason.split())[:300].rstrip(".")
    cause = next(
        (message for sign, message in _CAUSES.items() if re.search(sign, reason)),
        "The trial through {service} failed ({said}). Check that `enricher serve` runs there.",
    )
    return TrialError(cause.format(service=service, name=name, said=said))


def _patiently(attempt: Callable[[], T]) -> T:
    for _ in range(_ATTEMPTS - 1):
        try:
            return attempt()
        except EnricherError as error:
            if not _TOO_SLOW.search(str(error)):
                raise
    return attempt()


def tag_document(cluster: Cluster, scope: Scope, service: str, model: str) -> list[str]:
    """Returns the trial document's keyphrases. Raises TrialError unless its tags are fresh."""
    return _patiently(partial(_tag_once, cluster, scope, service, model))


def _tag_once(cluster: Cluster, scope: Scope, service: str, model: str) -> list[str]:
    profile = scope.profile
    steps = definitions.tagging(model, fields_to_send(profile))
    newest = max(scope.indices, key=lambda index: index.created)
    body = {
        # The last step would clear away the reason for a failure.
        "pipeline": {"processors": [*steps[:-1], _KEEPING_REASON, steps[-1]]},
        "docs": [{"_index": newest.name, "_source": {profile.fields[0]: _TEXT}}],
    }
    (result,) = cluster.request("POST", "_ingest", "pipeline", "_simulate", body=body)["docs"]
    source: Json = result.get("doc", {}).get("_source", {})
    if profile.is_stale(source):
        reason = source.get("_reason") or result.get("error") or _NO_TAGS
        raise _failure(service, scope.name, str(reason))
    return list(source[profile.output.target])


def expand_query(cluster: Cluster, scope: Scope, service: str, model: str) -> None:
    """Raises TrialError unless a search can get its query from the service."""
    body = {
        "size": 0,
        "query": {"match_none": {}},
        "search_pipeline": {"request_processors": [definitions.expanding(model, False)]},
    }
    try:
        _patiently(partial(cluster.request, "POST", scope.name, "_search", body=body))
    except EngineError as error:
        # The engine passes the service's status on as its own.
        reason = "wrong_token" if error.status == 401 else str(error)
        raise _failure(service, scope.name, reason) from None
