"""The application: the API under /v1, the probes, the metrics and the page."""

import mimetypes
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.enrichment.tagging_config import TaggingConfig
from enricher.errors import EnricherError
from enricher.settings import Settings
from enricher.web import responses
from enricher.web.access import Access
from enricher.web.errors import JsonResponse, RefusedError, on_error
from enricher.web.metrics import REGISTRY
from enricher.web.middleware import Middleware
from enricher.web.processes import ExtractionProcesses
from enricher.web.rewriter import Rewriter
from enricher.web.routes.extraction import extraction_routes
from enricher.web.routes.indices import index_routes
from enricher.web.routes.pipelines import pipeline_routes
from enricher.web.routes.vocabulary import vocabulary_routes
from enricher.web.served import ServedIndices

_STATIC = Path(__file__).parent / "static"
_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": responses.Error, "description": "The request is wrong."},
    "5XX": {"model": responses.Error, "description": "It cannot be served; 503 is worth retrying."},
}
# Only for the description: the middleware checks the token, before any body is read.
_BEARER = Security(HTTPBearer(auto_error=False, description="ENRICHER_TOKEN, if it is set."))


def application(
    settings: Settings,
    access: Access,
    connect: Callable[[], Cluster] | None,
    default: TaggingConfig,
    workers: int,
    rewriter: Rewriter | None = None,
) -> ASGIApp:
    """The whole service. `default` shapes the extractions that name no index.

    It saves edits only if it has a `rewriter`.
    """
    processes = ExtractionProcesses(settings, default.options, workers)
    served = ServedIndices(connect)
    app = FastAPI(
        title="keyphrase-enricher",
        summary="Keyphrases, and the facets, query expansion and clusters made from them.",
        version=version("keyphrase-enricher"),
        docs_url=None,  # Both viewers load their scripts from other sites.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lambda app: processes.running(),
        responses=_ERRORS,
        exception_handlers=dict.fromkeys([HTTPException, RequestValidationError], on_error),
        generate_unique_id_function=lambda route: route.name,
    )
    extracting = extraction_routes(served, processes, default, settings.http_max_documents)
    for routes in (
        extracting,
        index_routes(served, access),
        vocabulary_routes(served, rewriter),
        pipeline_routes(served, processes, workers),
    ):
        app.include_router(routes, prefix="/v1", dependencies=[_BEARER])
    _add_probes(app, processes, connect)
    _add_page(app)
    app.add_middleware(Middleware, access=access, most_bytes=settings.http_max_body)
    return app


def _add_probes(
    app: FastAPI, processes: ExtractionProcesses, connect: Callable[[], Cluster] | None
) -> None:
    # Load balancers and `wget --spider` probe with HEAD.
    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", tags=["service"], response_model=responses.Health)
    async def healthz() -> JsonResponse:
        """The server is running."""
        return JsonResponse({"status": "ok"})

    @app.head("/readyz", include_in_schema=False)
    @app.get("/readyz", tags=["service"], response_model=responses.Health)
    async def readyz() -> JsonResponse:
        """An extraction process has its models, and the cluster, if one is set, answers."""
        if not processes.ready:
            raise RefusedError(503, "starting", "The models are still loading. Try again shortly.")
        try:
            if connect:
                await run_in_threadpool(lambda: state.read(connect(), "any record"))
        except EnricherError:
            # Anyone may ask this, so the cluster's address stays out.
            said = "The cluster does not answer. `enricher doctor` says why."
            raise RefusedError(503, "engine_unavailable", said) from None
        return JsonResponse({"status": "ok"})

    @app.get("/metrics", tags=["service"], dependencies=[_BEARER], response_class=PlainTextResponse)
    async def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(REGISTRY), media_type=CONTENT_TYPE_LATEST)


def _add_page(app: FastAPI) -> None:
    # Some systems call it plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    app.mount("/static", StaticFiles(directory=_STATIC))
