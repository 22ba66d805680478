"""Our connectors in ML Commons, each with the remote model through which a processor calls it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from enricher.connect.changes import Changes
from enricher.connect.definitions import TOKEN
from enricher.connect.messages import ROUTES
from enricher.connect.pipelines import id_for
from enricher.engine.cluster import Cluster
from enricher.engine.errors import ConflictError, EngineError, NotFoundError
from enricher.enrichment.hashing import short_hash
from enricher.errors import OutageError
from enricher.types import Json

_ML = ("_plugins", "_ml")
# The most hits that one search may ask for.
_ALL = 10_000
# A model is deployed and undeployed in the background. We look this often, for this many seconds.
_PAUSE, _PATIENCE = 0.2, 60
_PAUSES_WHILE_STARTING = (1, 2, 4, 8)


@dataclass(frozen=True)
class Model:
    """A connector and its model. An interrupted run can have left a connector with no model."""

    name: str
    connector_id: str
    id: str | None
    description: str


def description_of(definition: Json) -> str:
    """Returns a connector's description, by which we know one that needs no change."""
    return f"Made by `enricher connect`, version {short_hash(definition)}"


def _search(cluster: Cluster, kind: str, query: Json) -> list[Json]:
    # Their indices do not exist until the first of them is made.
    with suppress(NotFoundError):
        body = {"query": query, "size": _ALL}
        return list(cluster.request("POST", *_ML, kind, "_search", body=body)["hits"]["hits"])
    return []


def connector_name(name: str, route: str) -> str:
    return f"{id_for(name)} {route}"


def of(cluster: Cluster, name: str) -> list[Model]:
    """Returns a connected name's connectors and models."""
    return [each for route in ROUTES for each in find(cluster, connector_name(name, route))]


def find(cluster: Cluster, name: str) -> list[Model]:
    """Returns the connectors of this name, with their models."""
    found = []
    for hit in _search(cluster, "connectors", {"term": {"name.keyword": name}}):
        models = _search(
            cluster, "models", {"term": {"name.keyword": _model_name(name, hit["_id"])}}
        )
        description = hit["_source"].get("description", "")
        found.append(Model(name, hit["_id"], models[0]["_id"] if models else None, description))
    return found


def called_urls(cluster: Cluster, but: Sequence[Model] = ()) -> list[str]:
    """Returns the URLs that the cluster's connectors call, also those that are part of a model."""
    gone = {each.connector_id for each in but}
    alone = _search(cluster, "connectors", {"match_all": {}})
    remote = _search(cluster, "models", {"term": {"algorithm": "REMOTE"}})
    connectors = [hit["_source"] for hit in alone if hit["_id"] not in gone]
    connectors += [hit["_source"].get("connector", {}) for hit in remote]
    return [action["url"] for each in connectors for action in each.get("actions", ())]


def _model_name(name: str, connector_id: str) -> str:
    """Each model makes a group of its own name, and two groups cannot share one."""
    return f"{name} {connector_id}"


def create(changes: Changes, name: str, definition: Json, token: str | None) -> Model:
    """Makes a connector and its model. The engine stores the token encrypted."""
    description = description_of(definition)
    named = {"name": name, "description": description}
    # It must have credentials, even if it sends none.
    body = named | definition | {"credential": {TOKEN: token or "none"}}
    made = _create_connector(changes, body)
    connector_id = made.get("connector_id", "<connector_id>")
    body = {
        "name": _model_name(name, connector_id),
        "description": description,
        "function_name": "remote",
        "connector_id": connector_id,
    }
    registered = changes.send("", "POST", *_ML, "models", "_register", body=body)
    id = registered.get("model_id", "<model_id>")
    if not changes.dry_run:
        _wait_for(changes.cluster, registered["task_id"])
    deploying = changes.send("", "POST", *_ML, "models", id, "_deploy")
    if not changes.dry_run:
        _wait_for(changes.cluster, deploying["task_id"])
    return Model(name, connector_id, id, description)


def _create_connector(changes: Changes, body: Json) -> Json:
    """The first connector can fail while the plugin makes its indices and its key."""
    send = partial(changes.send, "", "POST", *_ML, "connectors", "_create", body=body)
    for pause in _PAUSES_WHILE_STARTING:
        try:
            return send()
        except EngineError as error:
            if not (isinstance(error, OutageError | ConflictError) or "master key" in str(error)):
                raise
        time.sleep(pause)
    return send()


def _wait_for(cluster: Cluster, task_id: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while (task := cluster.request("GET", *_ML, "tasks", task_id))["state"] != "COMPLETED":
        if task["state"] not in ("CREATED", "RUNNING") or time.monotonic() > deadline:
            why = task.get("error") or f"its task is {task['state']}"
            raise EngineError(
                f"ML Commons did not set up the model ({why[:300]}). See the nodes' logs, and run "
                "the command again."
            )
        time.sleep(_PAUSE)


def delete_all(changes: Changes, name: str, but: Sequence[Model] = ()) -> list[Model]:
    """Deletes a connected name's connectors and models, and returns them."""
    others = [each for each in of(changes.cluster, name) if each not in but]
    for model in others:
        _delete(changes, model)
    return others


def _delete(changes: Changes, model: Model) -> None:
    """Deletes a connector, its model, and the group that the model made."""
    if model.id:
        _delete_model(changes, model.id)
    named = {"term": {"name.keyword": _model_name(model.name, model.connector_id)}}
    for group in _search(changes.cluster, "model_groups", named):
        with suppress(NotFoundError):
            changes.send("", "DELETE", *_ML, "model_groups", group["_id"])
    with suppress(NotFoundError):
        report = f"Deleted the connector {model.connector_id} and its model."
        changes.send(report, "DELETE", *_ML, "connectors", model.connector_id)


def _delete_model(changes: Changes, id: str) -> None:
    """Undeploys until the model can be deleted. A call that is under way deploys it again."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            changes.send("", "POST", *_ML, "models", id, "_undeploy")
            changes.send("", "DELETE", *_ML, "models", id)
            return
        except NotFoundError:
            return
        except EngineError as error:
            if "undeploy" not in str(error).lower() or time.monotonic() > deadline:
                raise
        time.sleep(_PAUSE)
