"""Our ingest and search pipelines, and the indices' own, which they keep.

A request that names a pipeline skips the index's default one. So our ingest pipeline first runs
that, and our search pipeline holds a copy of its processors.
"""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from enricher.connect.changes import Changes
from enricher.connect.definitions import TAG
from enricher.engine.cluster import Cluster
from enricher.engine.errors import NotFoundError
from enricher.engine.indices import Index
from enricher.enrichment.hashing import short_hash
from enricher.errors import EnricherError
from enricher.types import Json

DEFAULT, FINAL = "index.default_pipeline", "index.final_pipeline"
SEARCH_DEFAULT = "index.search.default_pipeline"
INGEST_API, SEARCH_API = ("_ingest", "pipeline"), ("_search", "pipeline")

_PREFIX = "enricher-"
_MARK = "Made by `enricher connect` for "
_NONE = "_none"


def id_for(name: str) -> str:
    """Returns the id of a name's pipelines. It can stand in a URL as it is."""
    plain = re.sub(r"[^a-z0-9._-]+", "", name)[:100]
    return _PREFIX + (name if plain == name else f"{plain.strip('._-')}-{short_hash(name)[:6]}")


def stated(index: Index, setting: str) -> str | None:
    """Returns the pipeline that one of an index's settings names, if any."""
    named = index.settings.get(setting, _NONE)
    return None if named == _NONE else str(named)


def is_searched_through_ours(indices: Iterable[Index]) -> bool:
    return any((stated(each, SEARCH_DEFAULT) or "").startswith(_PREFIX) for each in indices)


@dataclass(frozen=True)
class Stored:
    """All the pipelines of one kind, by id. `api` is the path to them."""

    api: tuple[str, str]
    bodies: Json

    @classmethod
    def read(cls, cluster: Cluster, api: tuple[str, str]) -> "Stored":
        with suppress(NotFoundError):
            return cls(api, cluster.request("GET", *api))
        return cls(api, {})

    @property
    def kind(self) -> str:
        return f"{self.api[0].lstrip('_')} pipeline"

    def owner(self, id: str | None) -> str | None:
        """Returns the name that a pipeline was made for; None if it is not ours."""
        description: str = self.bodies.get(id or "", {}).get("description", "")
        return description.removeprefix(_MARK) if description.startswith(_MARK) else None

    def of(self, name: str) -> list[str]:
        return [id for id in sorted(self.bodies) if self.owner(id) == name]

    def check_free(self, id: str, name: str) -> None:
        if id in self.bodies and self.owner(id) != name:
            raise EnricherError(
                f"The {self.kind} {id!r} exists, and was not made for {name!r} by this command. "
                "Give it another name, or connect through an alias."
            )

    def put(self, changes: Changes, id: str, name: str, body: Json, report: str = "") -> None:
        """Stores one of our pipelines, unless it is there already."""
        whole = {"description": _MARK + name} | body
        if self.bodies.get(id) == whole:
            changes.remark(f"The {self.kind} {id} is up to date.")
            return
        report = report or f"{'Updated' if id in self.bodies else 'Made'} the {self.kind} {id}."
        changes.send(report, "PUT", *self.api, id, body=whole)

    def users_own(self, id: str | None) -> str | None:
        """Returns the user's ingest pipeline behind an id: itself, or the one that ours runs."""
        if self.owner(id) is None:
            return id
        first: Json = next(iter(self.bodies[id or ""]["processors"]), {})
        return first["pipeline"]["name"] if "pipeline" in first else None

    def runs_ours(self, id: str | None, seen: frozenset[str] = frozenset()) -> bool:
        """Whether a user's ingest pipeline calls one of ours, which must then not call it back."""
        steps = json.dumps(self.bodies.get(id or "", {}))
        called = set(re.findall(r'"pipeline": \{[^{}]*"name": "([^"]+)"', steps)) - seen
        return any(self.owner(each) or self.runs_ours(each, seen | called) for each in called)


def ingest_body(first: str | None, processors: Sequence[Json]) -> Json:
    return {"processors": [*([{"pipeline": {"name": first}}] if first else []), *processors]}


def search_body(stored: Stored, indices: Sequence[Index], processor: Json) -> Json:
    """Returns a search pipeline of our processor, and then those of the indices' default."""
    # The engine uses none where the indices disagree.
    defaults = {stated(index, SEARCH_DEFAULT) for index in indices} - {None}
    default = defaults.pop() if len(defaults) == 1 else None
    own = without_ours(stored, default) if default in stored.bodies else {}
    return own | {"request_processors": [processor, *own.get("request_processors", ())]}


def without_ours(stored: Stored, id: str | None) -> Json:
    """Returns a pipeline's processors, less those that call the service."""
    if stored.api == INGEST_API:
        return ingest_body(stored.users_own(id), [])
    body = {k: v for k, v in stored.bodies[id or ""].items() if k.endswith("_processors")}
    if stored.owner(id):
        steps = body.get("request_processors", ())
        body["request_processors"] = [each for each in steps if _tag_of(each) != TAG]
    return body


def _tag_of(processor: Json) -> str:
    return str(processor.get("ml_inference", {}).get("tag", ""))


def give_back(changes: Changes, index: str, setting: str, id: str | None) -> None:
    """Has an index's setting name the user's own pipeline again, or none."""
    said = f"Set {setting} of {index} back to {id}." if id else f"Unset {setting} of {index}."
    changes.send(said, "PUT", index, "_settings", body={setting: id})


def indices_naming(cluster: Cluster, ids: Sequence[str]) -> list[tuple[str, str, str]]:
    """Returns each index of the cluster whose settings name a pipeline, with the setting and id."""
    params = {"expand_wildcards": "all", "flat_settings": "true"}
    settings = ",".join((DEFAULT, FINAL, SEARCH_DEFAULT))
    answer = cluster.request("GET", "*", "_settings", settings, params=params)
    return [
        (index, setting, id)
        for index in sorted(answer)
        for setting, id in answer[index]["settings"].items()
        if id in ids
    ]


def named_elsewhere(cluster: Cluster, stored: Stored, id: str) -> bool:
    """Whether a template or another pipeline names it, and so would fail without it."""
    texts = [json.dumps(body) for other, body in stored.bodies.items() if other != id]
    for api in ("_index_template", "_component_template", "_template"):
        with suppress(NotFoundError):
            texts.append(json.dumps(cluster.request("GET", api)))
    return any(re.search(rf'(pipeline|name)": "{re.escape(id)}"', each) for each in texts)
