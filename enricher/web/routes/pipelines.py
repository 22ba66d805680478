"""The routes that OpenSearch's own pipelines call, once `enricher connect` has set them up."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from enricher.connect import messages
from enricher.connect.definitions import PATIENCE
from enricher.connect.pipelines import is_searched_through_ours
from enricher.engine.aliases import filters_by_alias
from enricher.errors import UsageError
from enricher.search.expanding import Expanding
from enricher.search.rewriting import MOST_ALIASES, rewritten
from enricher.types import Json
from enricher.web import requests
from enricher.web.allowed_queries import check_query
from enricher.web.batches import Batches
from enricher.web.errors import JsonResponse, RefusedError, error_response
from enricher.web.ingesting import Ingesting
from enricher.web.processes import ExtractionProcesses
from enricher.web.routes.indices import IndexName
from enricher.web.served import ServedIndices

log = logging.getLogger(__name__)

# The seconds between two signs of life to a document's connection, and the most that it is kept.
_SIGN_OF_LIFE, _LONGEST_WAIT = PATIENCE[messages.INGEST] / 4, 60


def pipeline_routes(
    served: ServedIndices, processes: ExtractionProcesses, workers: int
) -> APIRouter:
    routes = APIRouter(tags=["pipelines"])
    # One batch more than there are processes, so that none of them waits for its next.
    batches = Batches(Ingesting(served, processes).answers, workers + 1)

    @routes.post(f"/indices/{{index}}/{messages.INGEST}", response_model=dict[str, Any])
    async def ingest_pipeline(
        index: IndexName, body: requests.IngestPipelineRequest, request: Request
    ) -> Response:
        """For the ingest pipeline that `enricher connect` makes: one document's fields."""
        answer = batches.add(index, body, len(await request.body()))
        if (await asyncio.wait([answer], timeout=_SIGN_OF_LIFE))[0]:
            return Response(_as_body(answer.result()), media_type="application/json")
        return StreamingResponse(_kept_alive(answer), media_type="application/json")

    @routes.post(f"/indices/{{index}}/{messages.SEARCH}", response_model=dict[str, Any])
    def search_pipeline(index: IndexName, body: requests.SearchPipelineRequest) -> JsonResponse:
        """For the search pipeline that `enricher connect` makes: the query to run, if another."""
        served.view(index)  # It refuses a name that is not served.
        try:
            query = _in_its_place(served, index, body.queries[0], body) if body.queries else None
        except UsageError as error:
            log.debug("A query passes unexpanded: %s", error)
            query = None
        return JsonResponse(messages.search_answer(query))

    return routes


def _as_body(answer: str) -> bytes:
    return json.dumps({"answer": answer}).encode()


async def _kept_alive(answer: asyncio.Future[str]) -> AsyncIterator[bytes]:
    """Yields spaces until the answer is there, so that the engine can tell busy from hung."""
    try:
        for _ in range(int(_LONGEST_WAIT / _SIGN_OF_LIFE)):
            if answer.done():
                break
            yield b" "
            await asyncio.wait([answer], timeout=_SIGN_OF_LIFE)
        if not answer.done():
            raise RefusedError(503, "busy", "Extraction is too busy. Use more --workers.")
        yield _as_body(answer.result())
    except Exception as error:
        yield bytes(error_response(error).body)
    finally:
        answer.cancel()


def _in_its_place(
    served: ServedIndices, name: str, query: Any, sent: requests.SearchPipelineRequest
) -> Json:
    """Returns the query to run in place of this one. Raises UsageError if it must be left be."""
    if "min_score" in sent.members:
        raise UsageError("The added words would lift hits over the request's min_score.")
    scoring = query.get("function_score") if isinstance(query, dict) else None
    if isinstance(scoring, dict) and "min_score" not in scoring and not _has_script(scoring):
        # We never run its functions, and they go on to score the added documents too.
        inner = scoring.get("query", {"match_all": {}})
        return {"function_score": scoring | {"query": _in_its_place(served, name, inner, sent)}}
    check_query(query)
    view = served.view(name)
    if is_searched_through_ours(view.indices):
        raise UsageError("Our own searches would be expanded too, without end.")
    is_alone = sent.ignore_aliases or view.alias_filter
    aliases = {} if is_alone else filters_by_alias(view.cluster, name)
    # These show the words of a query, even those of the parts that are for other aliases.
    shows_words = sent.highlights or "profile" in sent.members
    if len(aliases) > MOST_ALIASES or (aliases and shows_words):
        return dict(query)
    how = Expanding(sent.reach, sent.terms, sent.weight)
    return rewritten(view, list(map(served.view, aliases)), query, how)


def _has_script(query: Json) -> bool:
    return '"script"' in json.dumps(query)
