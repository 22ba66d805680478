"""Every failure as JSON: the right status, a stable code, and a message with cause and remedy."""

import json
import logging
import re
from collections.abc import Mapping
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from enricher.app.vocabulary import SharedVocabularyError
from enricher.engine.errors import EngineError, NotFoundError
from enricher.errors import EnricherError, MissingModelError, OutageError, UsageError
from enricher.keys.vocabulary.history import StaleEditError
from enricher.logs import printable, printable_json
from enricher.pipeline.state.profiles import NoProfileError, UnfitIndexError

log = logging.getLogger(__name__)

_LONGEST_MESSAGE = 1000
_MOST_MISTAKES = 3
# As `Endpoint.url` spells one: always with its port.
_ADDRESS = re.compile(r"https?://(\[[^]\s]+\]|[\w.-]+):\d+(/[\w%/~-]*(\.[\w%/~-]+)*)?")
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}


class JsonResponse(JSONResponse):
    """A JSON response that can carry what stored documents may: lone surrogates, and 1e999."""

    def render(self, content: Any) -> bytes:
        try:
            text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        except ValueError:
            return self.render(json.loads(json.dumps(content), parse_constant=lambda _: None))
        return printable_json(text).encode(errors="backslashreplace")


class RefusedError(EnricherError):
    """A request that the service itself turns down."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


def public(message: str) -> str:
    """A message without the cluster's address, which is for the log and not for callers."""
    return _ADDRESS.sub(lambda found: "the cluster" if found.start() else "The cluster", message)


def error_response(error: Exception) -> JsonResponse:
    status, code, message = _sorted(error)
    if status in (502, 504) or isinstance(error, OutageError):
        log.warning("%s", message)
    headers = error.headers if isinstance(error, HTTPException) else _HEADERS.get(status)
    body = {"error": {"code": code, "message": printable(public(message)[:_LONGEST_MESSAGE])}}
    return JsonResponse(body, status, headers)


async def on_error(request: Request, error: Exception) -> JsonResponse:
    return error_response(error)


def _sorted(error: Exception) -> tuple[int, str, str]:
    """Returns an error's HTTP status, code and message."""
    said = str(error) if isinstance(error, EnricherError) else ""
    match error:
        case RefusedError():
            return error.status, error.code, said
        case RequestValidationError():
            return _invalid(error)
        case HTTPException(status_code=404):
            return 404, "no_route", "There is no such route. /openapi.json lists them."
        case HTTPException(status_code=405):
            return 405, "wrong_method", "This route takes another method: see the Allow header."
        case HTTPException():
            return 400, "not_json", "The body cannot be read. Send a JSON object, in UTF-8."
        case NoProfileError() | NotFoundError():
            return 404, "no_index", said
        case StaleEditError():
            return 409, "stale_edit", said
        case SharedVocabularyError():
            return 403, "shared_vocabulary", said
        case UnfitIndexError():
            return 409, "unfit_index", said
        case OutageError():
            return 503, "engine_unavailable", f"{said} Try again shortly."
        case EngineError():
            # Never its 401 or 403: those are about our credentials, not the caller's.
            return 502, "engine_failed", said
        case MissingModelError():
            return 422, "missing_model", said
        case UsageError():
            return 422, "invalid_request", said
        case EnricherError():
            return 500, "failed", said
    log.error("A request failed", exc_info=error)
    return 500, "failed", "The service failed on this request. Its log says why; please report it."


def _invalid(error: RequestValidationError) -> tuple[int, str, str]:
    mistakes = error.errors()
    first = mistakes[0]
    if first["type"] == "json_invalid":
        why = f"{first['ctx']['error']}, at character {first['loc'][-1]}"
        return 400, "not_json", f"The body is not JSON ({why}). Send a JSON object."
    said = "; ".join(map(_mistake, mistakes[:_MOST_MISTAKES]))
    return 422, "invalid_request", f"{said}. Correct the request: /openapi.json describes it."


def _mistake(mistake: Mapping[str, Any]) -> str:
    """Describes one mistake in a request, without its input, which may be megabytes long."""
    place = ".".join(str(each)[:60] for each in mistake["loc"][1:]) or "The body"
    if mistake["type"] == "extra_forbidden":
        return f"{place}: there is no such field"
    if len(mistake["loc"]) == 1 and mistake["type"] != "string_unicode":
        return f"{place} must be a JSON object"
    return f"{place}: {mistake['msg'].removeprefix('Value error, ')}"
