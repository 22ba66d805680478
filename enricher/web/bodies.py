"""A request's body, turned away before parsing if it is too large, too deep or too slow."""

import asyncio
import json

import numpy as np
from starlette.requests import Request

from enricher.web.errors import RefusedError

MOST_DEPTH = 100
MOST_VALUES = 1_000_000
# The time within which a whole body must arrive.
_SECONDS = 60

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_STEPS = np.zeros(256, np.int8)
_STEPS[list(b"[{")], _STEPS[list(b"]}")] = 1, -1


async def read_json(request: Request, most_bytes: int) -> bytes:
    """The body's bytes. An empty one is an empty object, since every field is optional."""
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise RefusedError(415, "compressed", "Compressed bodies are not read. Send plain JSON.")
    _check_size(int(request.headers.get("content-length", 0)), most_bytes)
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body), most_bytes)
    except TimeoutError:
        raise RefusedError(
            408, "slow_body", f"The body did not arrive in {_SECONDS} s. Send less at a time."
        ) from None
    whole = bytes(body) or b"{}"
    _check_shape(whole)
    return whole


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise RefusedError(
            413,
            "body_too_large",
            f"The body is larger than {most:,} bytes. Send less at a time, or raise "
            "ENRICHER_HTTP_MAX_BODY on the server.",
        )


def _check_shape(body: bytes) -> None:
    """Refuses a body like [[],[]…], whose parsing would stall others and take 30 times its size."""
    if not json.detect_encoding(body).startswith("utf-8"):
        raise RefusedError(400, "not_json", "The body is not in UTF-8. Send JSON in UTF-8.")
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
    quotes = marks == ord('"')
    steps = _STEPS[marks[~(np.logical_xor.accumulate(quotes) | quotes)]]
    if steps[:MOST_VALUES].cumsum(dtype=np.int32).max(initial=0) > MOST_DEPTH:
        raise RefusedError(
            400, "too_deep", f"The body is nested more than {MOST_DEPTH} deep. Flatten it."
        )
    if len(steps) > MOST_VALUES:
        raise RefusedError(
            413,
            "body_too_large",
            f"The body has more than {MOST_VALUES:,} commas and brackets outside its strings. "
            "Send fewer documents at a time, or only their text fields.",
        )
