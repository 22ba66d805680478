"""Bulk writes that the engine guards: each takes effect only on the document that was read."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar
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


class InBulk(Protocol):
    """Anything that can be sent as lines of a bulk request."""

    @property
    def lines(self) -> tuple[str, ...]: ...


Sent = TypeVar("Sent", bound=InBulk)


@dataclass(frozen=True)
class Write:
    """One bulk action on a document, as the lines to send."""

    ref: Ref
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    """What became of one write, with the engine's reason if it failed."""

    outcome: Outcome
    reason: str = ""


TOO_LARGE = Result(Outcome.REJECTED, "it is larger than a request may be (HTTP 413)")


def update(document: Document, fields: Json) -> Write:
    """Returns a partial update. It is never an upsert, so a deleted document stays deleted."""
    return Write(document.ref, (_guarded("update", document), json.dumps({"doc": fields})))


def replace(document: Document, source: Json) -> Write:
    return Write(document.ref, (_guarded("index", document), exact.dumps(source, document.source)))


def delete(document: Document) -> Write:
    return Write(document.ref, (_guarded("delete", document),))


def create(ref: Ref, source: Json) -> Write:
    return Write(ref, (json.dumps({"create": address(ref)}), exact.dumps(source, {})))


def copy(original: Document, source: Json) -> Write:
    """A document's first write to another index, where it keeps its version."""
    action = address(original.ref) | {"version": original.version, "version_type": "external"}
    return Write(
        original.ref, (json.dumps({"index": action}), exact.dumps(source, original.source))
    )


def _guarded(action: str, document: Document) -> str:
    guard = {"if_seq_no": document.ref.seq_no, "if_primary_term": document.primary_term}
    return json.dumps({action: address(document.ref) | guard})


def requests(writes: Sequence[Sent]) -> Iterator[list[Sent]]:
    """The writes in groups, each small enough for one request."""
    return batched(writes, lambda write: sum(map(len, write.lines)), len(writes), _MOST_CHARACTERS)


def send(cluster: Cluster, index: str, writes: Sequence[Write]) -> list[Result]:
    """Sends the writes in bulk, and returns a result for each, in order. A denial is raised."""
    sending = partial(_send, cluster, index)
    return [each for group in requests(writes) for each in halving(sending, group)]


def _send(cluster: Cluster, index: str, writes: Sequence[Write]) -> list[Result]:
    try:
        replies = bulk(cluster, index, writes, filter_path="items.*.status,items.*.error")
    except EngineError as error:
        if error.status != 413 or len(writes) > 1:
            raise
        return [TOO_LARGE]
    return [result(cluster, each) for each in replies]


def bulk(cluster: Cluster, index: str, writes: Iterable[InBulk], **params: str) -> list[Json]:
    """Sends one bulk request, and returns the engine's reply to each of its actions."""
    params |= {
        # An ingest pipeline has already run on these documents, and could change them again.
        "pipeline": "_none",
        # Do not sit out the default minute waiting for a shard that is down.
        "timeout": "5s",
    }
    lines = (line for write in writes for line in write.lines)
    answer = cluster.request_lines(index, "_bulk", lines=lines, params=params, loads=exact.loads)
    return [reply for item in answer["items"] for reply in item.values()]


def result(cluster: Cluster, reply: Json) -> Result:
    """What became of one action of a bulk request. A denial is raised."""
    kind, reason = kind_and_reason(reply.get("error"))
    if kind == "security_exception":
        raise request_error(cluster.address, reply["status"], reply["error"])
    return Result(item_outcome(reply["status"], kind), reason)


def probe(cluster: Cluster, index: str, deletes: bool = False) -> Result:
    """Tries a worker's requests in a form that changes nothing. Raises DeniedError if denied."""
    nowhere = Document(Ref(uuid4().hex, "probe", 0), 1, {}, 1)
    with suppress(UnavailableError):
        fetch(cluster, index, [nowhere.ref], ())
    tried = [update(nowhere, {}), replace(nowhere, {})] + ([delete(nowhere)] if deletes else [])
    return send(cluster, index, tried)[0]
