"""The routes that show and edit an index's vocabulary."""

from fastapi import APIRouter

from enricher.app import vocabulary
from enricher.keys.vocabulary.edits import entries
from enricher.search.view import load_view
from enricher.web import requests, responses
from enricher.web.errors import JsonResponse, RefusedError
from enricher.web.rewriter import Rewriter
from enricher.web.routes.indices import IndexName
from enricher.web.served import ServedIndices


def vocabulary_routes(served: ServedIndices, rewriter: Rewriter | None) -> APIRouter:
    """Returns the vocabulary's routes. Without a `rewriter`, they save nothing."""
    routes = APIRouter(prefix="/indices/{index}/vocabulary", tags=["vocabulary"])

    def checked(index: str) -> str:
        served.view(index)  # It refuses a name that is not served.
        return index

    @routes.get("", response_model=responses.Vocabulary)
    def vocabulary_entries(index: IndexName) -> JsonResponse:
        """The entries, and whether they can be changed here."""
        view = load_view(served.cluster, checked(index))
        profile = view.profile
        return JsonResponse(
            {
                "entries": [each._asdict() for each in entries(view.vocabulary)],
                "editable": rewriter is not None and not view.is_tenant,
                "pending": profile.has_unchecked_edits and not profile.ingest_only,
            }
        )

    @routes.get("/suggestions", response_model=responses.Suggestions)
    def vocabulary_suggestions(index: IndexName) -> JsonResponse:
        """Merges and blocks among the commonest keys, with the evidence for each."""
        return JsonResponse({"suggestions": vocabulary.suggested(served.cluster, checked(index))})

    @routes.post("/preview", response_model=responses.Previewed)
    def vocabulary_preview(index: IndexName, body: requests.EditRequest) -> JsonResponse:
        """How many documents an edit would change, with examples. It writes nothing."""
        return JsonResponse(vocabulary.change(served.cluster, checked(index), body.edit(), True))

    @routes.post("", response_model=responses.Edited)
    def vocabulary_edit(index: IndexName, body: requests.EditRequest) -> JsonResponse:
        """Saves an edit, under `serve --edit`. The documents it affects are tagged again."""
        if rewriter is None:
            raise RefusedError(
                403, "read_only", "This server only reads. To edit, start it with --edit."
            )
        made = vocabulary.change(served.cluster, checked(index), body.edit(), False)
        served.forget()
        rewriter.ask(index)
        return JsonResponse(made)

    return routes
