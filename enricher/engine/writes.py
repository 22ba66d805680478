"""Bulk writes. Each is guarded: it takes effect only on the version that was read."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from enricher.batching import batched
from enricher.engine import exact
from enricher.engine.cluster import Cluster, halving
from enricher.engine.documents import Document, Ref, address, fetch
from enricher.engine.errors import (
    EngineError,
    Outcome,
    UnavailableError,
    item_outcome,
    kind_and_reason,
    request_error,
)
from enricher.types import Json

# Under the smallest usual limit, 10 MiB, even in three bytes each: some gateways hang up unasked.
_MOST_CHARACTERS = 3_000_000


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
    return Write(ref, (json.dumps({"create": address(ref)}), exact.dumps(source)))


def _guarded(action: str, document: Document) -> str:
    guard = {"if_seq_no": document.ref.seq_no, "if_primary_term": document.primary_term}
    return json.dumps({action: address(document.ref) | guard})


def send(cluster: Cluster, index: str, writes: Sequence[Write]) -> list[Result]:
    """Sends the writes in bulk, and returns a result for each, in order. A denial is raised."""
    parts = batched(writes, lambda write: sum(map(len, write.lines)), len(writes), _MOST_CHARACTERS)
    return [each for part in parts for each in halving(partial(_send, cluster, index), part)]


def _send(cluster: Cluster, index: str, writes: Sequence[Write]) -> list[Result]:
    params = {
        # An ingest pipeline has already run on these documents, and could change them again.
        "pipeline": "_none",
        # Do not sit out the default minute waiting for a shard that is down.
        "timeout": "5s",
        "filter_path": "items.*.status,items.*.error",
    }
    lines = (line for write in writes for line in write.lines)
    try:
        items = cluster.request_lines(index, "_bulk", lines=lines, params=params)["items"]
    except EngineError as error:
        if error.status != 413 or len(writes) > 1:
            raise
        return [Result(Outcome.REJECTED, "it is larger than a request may be (HTTP 413)")]
    results = []
    for item in items:
        (answer,) = item.values()
        kind, reason = kind_and_reason(answer.get("error"))
        if kind == "security_exception":
            raise request_error(cluster.address, answer["status"], answer["error"])
        results.append(Result(item_outcome(answer["status"], kind), reason))
    return results


def probe(cluster: Cluster, index: str, deletes: bool = False) -> Result:
    """Tries a worker's requests in a form that changes nothing. Raises DeniedError if denied."""
    nowhere = Document(Ref(uuid4().hex, "probe", 0), 1, {})
    with suppress(UnavailableError):
        fetch(cluster, index, [nowhere.ref], ())
    tried = [update(nowhere, {}), replace(nowhere, {})] + ([delete(nowhere)] if deletes else [])
    return send(cluster, index, tried)[0]
