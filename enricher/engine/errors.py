"""The one place that sorts the engine's errors by what can be done about them."""

import re
from enum import Enum
from typing import Any

from enricher.errors import EnricherError, OutageError


class EngineError(EnricherError):
    """The engine turned a request down. `kind` is its own name for the error."""

    def __init__(self, message: str, status: int = 0, kind: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind


class UnavailableError(EngineError, OutageError):
    """The engine cannot serve now: overload, a shard that is down, or a block."""


class UnreachableError(UnavailableError):
    """No connection, or no answer in time."""


class DeniedError(EngineError):
    """Wrong credentials, or too few privileges."""


class RestrictedError(DeniedError):
    """The user sees only part of an index, so both engines deny every update."""


class UnreadableError(EngineError):
    """An answer holds a source that the engine took, though it is not JSON."""


class NotFoundError(EngineError):
    """No such index or document."""


class ConflictError(EngineError):
    """Somebody else wrote first."""


class Outcome(Enum):
    """What became of one item of a bulk request."""

    WRITTEN = "written"
    SUPERSEDED = "superseded"  # changed or deleted since it was read
    BUSY = "busy"  # worth sending again soon
    BLOCKED = "blocked"  # nothing can be written here until an operator acts
    REJECTED = "rejected"  # this document will never take this write


_INDEX_WIDE = ("cluster_block_exception", "index_closed_exception")
# Elasticsearch says so with a 400, and OpenSearch with a 500.
_RESTRICTED = re.compile("field or document level security|FLS or DLS")


def item_outcome(status: int, kind: str) -> Outcome:
    if status < 300:
        return Outcome.WRITTEN
    if kind in _INDEX_WIDE or status in (401, 403):
        return Outcome.BLOCKED
    if status in (404, 409):
        return Outcome.SUPERSEDED
    if status == 429 or status >= 500:
        return Outcome.BUSY
    return Outcome.REJECTED


def kind_and_reason(error: Any) -> tuple[str, str]:
    """The type and the text of a response's `error`, which proxies make a string."""
    if not isinstance(error, dict):
        return "", str(error or "")[:200]
    cause = (error.get("root_cause") or [error])[0]
    reason = str(cause.get("reason") or "")
    if deeper := (cause.get("caused_by") or {}).get("reason"):
        reason = f"{reason}: {deeper}"
    return str(cause.get("type") or ""), reason[:400]


def request_error(address: str, status: int, error: Any) -> EngineError:
    kind, reason = kind_and_reason(error)
    said = f"HTTP {status}" + (f", {reason.rstrip('.')}" if reason else "")
    if status == 401:
        # The body is left out: some gateways echo the credentials.
        return DeniedError(
            f"{address} did not accept the credentials (HTTP 401). Check ENRICHER_USERNAME and "
            "ENRICHER_PASSWORD, or ENRICHER_API_KEY.",
            status,
            kind,
        )
    if kind == "security_exception" and _RESTRICTED.search(reason):
        return RestrictedError(
            f"{address} hides fields or documents from this user, so it denies updates, and a "
            "rewrite would lose what is hidden. Sign in as a user with no field- or "
            "document-level security and no masked fields: see docs/guides/connecting.md.",
            403,
            kind,
        )
    if kind in _INDEX_WIDE or status in (408, 429) or status >= 500:
        return UnavailableError(f"{address} cannot serve the request now ({said}).", status, kind)
    if status == 403:
        return DeniedError(
            f"{address} denied the request ({said}). "
            "Grant the privileges in docs/guides/connecting.md.",
            status,
            kind,
        )
    sort = {404: NotFoundError, 409: ConflictError}.get(status, EngineError)
    return sort(f"{address} turned the request down ({said}).", status, kind)


def is_unoffered(error: EngineError) -> bool:
    """Whether the endpoint itself is closed to us: by privilege, or as serverless offerings do."""
    return (
        error.status in (400, 403, 404, 405, 410, 501)
        and error.kind != "index_not_found_exception"
        and error.kind not in _INDEX_WIDE
    )
