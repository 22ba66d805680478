"""Bulk writes. Each is guarded: it takes effect only on the version that was read."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from enricher.engine import exact
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Ref
from enricher.engine.errors import Outcome, item_outcome, kind_and_reason
from enricher.types import Json


@dataclass(frozen=True)
class Write:
    ref: Ref
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    reason: str = ""


def update(document: Document, fields: Json) -> Write:
    """A partial update, and never an upsert, so a deleted document stays deleted."""
    return Write(document.ref, (_guarded("update", document), json.dumps({"doc": fields})))


def replace(document: Document, source: Json) -> Write:
    return Write(document.ref, (_guarded("index", document), exact.dumps(source)))


def delete(document: Document) -> Write:
    return Write(document.ref, (_guarded("delete", document),))


def create(ref: Ref, source: Json) -> Write:
    return Write(ref, (json.dumps({"create": _address(ref)}), exact.dumps(source)))


def _address(ref: Ref) -> Json:
    return {"_id": ref.id} | ({"routing": ref.routing} if ref.routing else {})


def _guarded(action: str, document: Document) -> str:
    guard = {"if_seq_no": document.ref.seq_no, "if_primary_term": document.primary_term}
    return json.dumps({action: _address(document.ref) | guard})


def send(cluster: Cluster, index: str, writes: Sequence[Write]) -> list[Result]:
    """Sends one bulk request, and returns a result for each write, in order."""
    if not writes:
        return []
    params = {
        # An ingest pipeline has already run on these documents, and could change them again.
        "pipeline": "_none",
        # Do not sit out the default minute waiting for a shard that is down.
        "timeout": "5s",
        "filter_path": "items.*.status,items.*.error",
    }
    lines = (line for write in writes for line in write.lines)
    items = cluster.request_lines(index, "_bulk", lines=lines, params=params)["items"]
    results = []
    for item in items:
        (answer,) = item.values()
        kind, reason = kind_and_reason(answer.get("error"))
        results.append(Result(item_outcome(answer["status"], kind), reason))
    return results
