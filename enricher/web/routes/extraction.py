"""The routes that extract. They wait for a process without holding one of the searches' threads."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool

from enricher.enrichment.enrich import enrich as enrich_source
from enricher.enrichment.offsets import text_with_origins
from enricher.enrichment.tagging_config import SourceText, TaggingConfig
from enricher.errors import UsageError
from enricher.files.records import stated_id
from enricher.languages.codes import language_code
from enricher.methods import METHODS
from enricher.search.original_text import marked_values
from enricher.search.similar import NoDocumentError, pasted
from enricher.search.tenant_profile import TenantProfile
from enricher.text.fields import has_field, prose_values, text_fields
from enricher.types import Json
from enricher.web import extraction_process, requests, responses
from enricher.web.access import check_granted
from enricher.web.errors import JsonResponse, RefusedError
from enricher.web.processes import ExtractionProcesses
from enricher.web.routes.indices import IndexName, arguments_of
from enricher.web.served import ServedIndices

_MOST_SUGGESTED = 20
# The one reason that tells of other documents, which may be another tenant's.
_OF_OTHER_DOCUMENTS = " Other documents are about it too."

Source = Annotated[Json, Body(examples=[{"text": "A heat pump cuts heating costs."}])]


def extraction_routes(
    served: ServedIndices,
    processes: ExtractionProcesses,
    default: TaggingConfig,
    most_documents: int,
) -> APIRouter:
    routes = APIRouter(tags=["extraction"])

    async def shaped(body: requests.Shaping, request: Request) -> TaggingConfig:
        if body.index:
            check_granted(request.state.granted, body.index)
        start = await run_in_threadpool(served.tagging, body.index) if body.index else default
        given = body.model_dump(
            include={"method", "selection", "top", "entities"}, exclude_none=True
        )
        if body.language:
            # One that is no language passes through, for `Options` to turn down.
            given["language"] = language_code(body.language) or body.language
        return replace(start, options=replace(start.options, **given))

    async def explained(index: str | None, job: Callable[[], Json], request: Request) -> Json:
        explanation = await processes.run(job, request.is_disconnected)
        if index and (await run_in_threadpool(served.view, index)).is_tenant:
            for keyphrase in explanation["keyphrases"]:
                keyphrase["why"] = keyphrase["why"].replace(_OF_OTHER_DOCUMENTS, "")
        return explanation

    @routes.post("/extract", response_model=responses.Results)
    async def extract(body: requests.ExtractRequest, request: Request) -> JsonResponse:
        """Each document's keyphrases, in order, as `enricher extract` prints them."""
        if len(body.documents) > most_documents:
            raise RefusedError(
                413,
                "too_many_documents",
                f"There are {len(body.documents):,} documents. Send at most {most_documents:,} at "
                "a time, or raise ENRICHER_HTTP_MAX_DOCUMENTS on the server.",
            )
        profile = await shaped(body, request)
        profile = replace(profile, fields=tuple(dict.fromkeys(body.fields or profile.fields)))
        ids, texts, warnings = await asyncio.to_thread(_read, profile, body.documents, body.offsets)
        job = partial(extraction_process.printed, profile.options, texts, body.offsets)
        extractions = await processes.run(job, request.is_disconnected)
        results = [{"id": id, **each} for id, each in zip(ids, extractions, strict=True)]
        return JsonResponse({"results": results} | ({"warnings": warnings} if warnings else {}))

    @routes.post("/explain", response_model=responses.Explanation)
    async def explain(body: requests.ExplainRequest, request: Request) -> JsonResponse:
        """One text's topics, the graph that ranks them, and why each keyphrase was chosen."""
        text = SourceText([body.text], None)
        job = partial(extraction_process.explain, (await shaped(body, request)).options, text)
        return JsonResponse(await explained(body.index, job, request))

    @routes.get("/methods", response_model=responses.Methods)
    async def methods() -> JsonResponse:
        """The extraction methods."""
        return JsonResponse({"methods": list(METHODS)})

    @routes.post("/indices/{index}/document", response_model=responses.Document)
    async def document(
        index: IndexName, body: requests.DocumentRequest, request: Request
    ) -> JsonResponse:
        """One document as a hit, with its original `text` and the `reasons` for its tags."""
        hit = await run_in_threadpool(served.document, index, body.id, body.index)
        profile = await run_in_threadpool(served.storing, index)
        text = profile.text(hit["source"])
        job = partial(extraction_process.explain, profile.options, text)
        reasons = (await explained(index, job, request))["keyphrases"]
        if isinstance(profile, TenantProfile):
            reasons = profile.reasons(text, reasons)
        finding = partial(extraction_process.places, profile.options, text)
        places = await processes.run(finding, request.is_disconnected)
        # Only its stored keys are marked, which are all that a tenant may see.
        own = {key: places[key] for key in hit["keyphrases"] if key in places}
        values = [(f, each) for f in profile.fields for each in prose_values(hit["source"], [f])]
        original = await asyncio.to_thread(marked_values, values, own)
        return JsonResponse(hit | {"reasons": reasons, "text": original})

    @routes.post("/indices/{index}/similar", response_model=responses.Similar, tags=["indices"])
    async def similar(
        index: IndexName, body: requests.SimilarRequest, request: Request
    ) -> JsonResponse:
        """The matches that are most like a document or a text, each with what it shares."""
        arguments, opened = arguments_of(body), await run_in_threadpool(served.index, index)
        if body.text is not None and body.id is None:
            options = (await run_in_threadpool(served.tagging, index)).options
            job = partial(extraction_process.printed, options, [pasted(body.text)])
            (arguments["_tags"],) = await processes.run(job, request.is_disconnected)
        try:
            return JsonResponse({"hits": await run_in_threadpool(opened.similar, **arguments)})
        except NoDocumentError as error:
            raise RefusedError(404, "no_document", str(error)) from None

    @routes.post("/indices/{index}/enrich", response_model=dict[str, Any])
    async def enrich(index: IndexName, source: Source, request: Request) -> JsonResponse:
        """Our fields, to add to one document's source before it is indexed."""
        profile = await run_in_threadpool(served.storing, index)
        job = partial(enrich_source, profile, source)
        return JsonResponse(await processes.run(job, request.is_disconnected))

    return routes


def _read(
    profile: TaggingConfig, documents: Sequence[Any], offsets: bool
) -> tuple[list[str], list[SourceText], list[str]]:
    """Ids, texts and warnings. As in a file, a search hit stands for its source."""
    ids: list[str] = []
    texts: list[SourceText] = []
    lacking: list[Json] = []
    for number, document in enumerate(documents, 1):
        if isinstance(document, str):
            document = {profile.fields[0]: document}
        if not isinstance(document, dict):
            raise UsageError(
                f'Document {number} is not a JSON object. Write a document as {{"text": "..."}}.'
            )
        source = inner if isinstance(inner := document.get("_source"), dict) else document
        ids.append(stated_id(document) or stated_id(source) or f"request:{number}")
        texts.append(text_with_origins(profile, source) if offsets else profile.text(source))
        if not texts[-1].values and not any(has_field(source, name) for name in profile.fields):
            lacking.append(source)
    if not lacking:
        return ids, texts, []
    others = [name[:80] for name in text_fields(lacking[0])[:_MOST_SUGGESTED]]
    warning = (
        f"{len(lacking)} of {len(ids)} documents have none of the source fields, so they are "
        f"empty. The first has text in: {', '.join(others) or 'no field'}. "
        'Name the source in "fields".'
    )
    return ids, texts, [warning]
