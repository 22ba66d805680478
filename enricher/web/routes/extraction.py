"""The routes that extract. They wait for a process without holding one of the searches' threads."""

import asyncio
import pickle
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool

from enricher.engine.cluster import Json
from enricher.enrichment.output_fields import holds_own_value, stamp
from enricher.enrichment.profile import Profile, Text
from enricher.errors import UsageError
from enricher.files.records import stated_id
from enricher.results import Extraction
from enricher.text.fields import has_field, text_fields
from enricher.text.language.detection import language_code
from enricher.web import requests, responses
from enricher.web.errors import Answer, RefusedError
from enricher.web.extraction_process import Job
from enricher.web.pool import Pool
from enricher.web.routes.indices import IndexName
from enricher.web.served import Served

_MOST_SUGGESTED = 20

Source = Annotated[Json, Body(examples=[{"text": "A heat pump cuts heating costs."}])]


def extraction_routes(
    served: Served, pool: Pool, default: Profile, most_documents: int
) -> APIRouter:
    routes = APIRouter(tags=["extraction"])

    async def shaped(body: requests.Shaping) -> Profile:
        start = await run_in_threadpool(served.profile, body.index) if body.index else default
        given = body.model_dump(include={"method", "selection", "top"}, exclude_none=True)
        if body.language:
            # One that is no language passes through, for `Options` to turn down.
            given["language"] = language_code(body.language) or body.language
        return replace(start, options=replace(start.options, **given))

    async def extracted(
        request: Request, profile: Profile, texts: Sequence[Text]
    ) -> list[Extraction]:
        arguments = [text.values for text in texts], [text.language for text in texts]
        job = Job(pickle.dumps(profile.options), "extract_many", arguments)
        found: list[Extraction] = await pool.run(job, request.is_disconnected)
        return found

    @routes.post("/extract", response_model=responses.Results)
    async def extract(body: requests.ExtractRequest, request: Request) -> Answer:
        """Each document's keyphrases, in order, as `enricher extract` prints them."""
        if len(body.documents) > most_documents:
            raise RefusedError(
                413,
                "too_many_documents",
                f"There are {len(body.documents):,} documents. Send at most {most_documents:,} at "
                "a time, or raise ENRICHER_HTTP_MAX_DOCUMENTS on the server.",
            )
        profile = await shaped(body)
        profile = replace(profile, fields=tuple(dict.fromkeys(body.fields or profile.fields)))
        ids, texts, warnings = await asyncio.to_thread(_read, profile, body.documents)
        found = await extracted(request, profile, texts)
        results = [{"id": id, **each.to_json()} for id, each in zip(ids, found, strict=True)]
        return Answer({"results": results} | ({"warnings": warnings} if warnings else {}))

    @routes.post("/explain", response_model=responses.Explanation)
    async def explain(body: requests.ExplainRequest, request: Request) -> Answer:
        """One text's topics, the graph that ranks them, and why each keyphrase was chosen."""
        job = Job(pickle.dumps((await shaped(body)).options), "explain", [body.text])
        return Answer(await pool.run(job, request.is_disconnected))

    @routes.post("/indices/{index}/enrich", response_model=dict[str, Any])
    async def enrich(index: IndexName, source: Source, request: Request) -> Answer:
        """The two fields to add to one document's source before it is indexed."""
        profile = await run_in_threadpool(served.profile, index)
        if holds_own_value(profile, source):
            raise UsageError(
                f"{profile.target!r} or {profile.meta_field!r} already holds a value that is not "
                "ours. Take it out to have the document tagged."
            )
        text = await asyncio.to_thread(profile.text, source)
        (found,) = await extracted(request, profile, [text])
        return Answer(stamp(profile, text, found, profile.generation))

    return routes


def _read(profile: Profile, documents: Sequence[Any]) -> tuple[list[str], list[Text], list[str]]:
    """Ids, texts and warnings. As in a file, a search hit stands for its source."""
    ids: list[str] = []
    texts: list[Text] = []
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
        texts.append(profile.text(source))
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
