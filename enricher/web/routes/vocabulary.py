"""The routes that show and edit an index's vocabulary."""

from fastapi import APIRouter

from enricher.app import vocabulary
from enricher.app.vocabulary_rows import rows
from enricher.keys.vocabulary.edits import entries
from enricher.pipeline.state import profiles
from enricher.search.view import View
from enricher.types import Json
from enricher.web import vocabulary_bodies as bodies
from enricher.web.errors import JsonResponse, RefusedError, public
from enricher.web.rewriter import Rewriter, is_owed
from enricher.web.routes.indices import IndexName
from enricher.web.served import ServedIndices


def vocabulary_routes(served: ServedIndices, rewriter: Rewriter | None) -> APIRouter:
    """Returns the vocabulary's routes. Without a `rewriter`, they save nothing."""
    routes = APIRouter(prefix="/indices/{index}/vocabulary", tags=["vocabulary"])

    def checked(index: str) -> str:
        served.view(index)  # It refuses a name that is not served.
        return index

    @routes.get("", response_model=bodies.Vocabulary)
    def vocabulary_entries(index: IndexName) -> JsonResponse:
        """The entries, whether they can be changed here, and whether the documents have them."""
        # Read before the entries, so that it never vouches for an edit that they lack.
        revision = profiles.revision(served.cluster, served.view(index).profile.name)
        view = served.latest(index)
        answer: Json = {
            "entries": [each._asdict() for each in entries(view.vocabulary)],
            "editable": rewriter is not None and not view.is_tenant,
            "pending": vocabulary.is_pending(view.profile),
        }
        if revision and not view.is_tenant:
            answer["revision"] = revision
        if answer["pending"] and not view.is_tenant and (why := _waiting(view, rewriter)):
            answer["waiting"] = public(why)
        return JsonResponse(answer)

    @routes.get("/history", response_model=bodies.History)
    def vocabulary_history(index: IndexName) -> JsonResponse:
        """The saved edits, newest first, and the dismissed suggestions."""
        return JsonResponse(vocabulary.history(served.cluster, checked(index)))

    @routes.get("/suggestions", response_model=bodies.Suggestions)
    def vocabulary_suggestions(index: IndexName) -> JsonResponse:
        """Merges and blocks among the commonest keys, the best first, with the evidence."""
        return JsonResponse({"suggestions": vocabulary.suggested(served.cluster, checked(index))})

    @routes.post("/rows", response_model=bodies.Rows)
    def vocabulary_rows(index: IndexName, body: bodies.RowsRequest) -> JsonResponse:
        """For some facets, a few of their documents and the phrase by which to edit each."""
        return JsonResponse({"rows": rows(served.view(index), body.field, body.keys)})

    @routes.post("/preview", response_model=bodies.Previewed)
    def vocabulary_preview(index: IndexName, body: bodies.EditRequest) -> JsonResponse:
        """What an edit would do to the counts, with examples. It writes nothing."""
        name = checked(index)
        return JsonResponse(
            vocabulary.change(served.cluster, name, body.edit(), True, body.terms())
        )

    @routes.post("", response_model=bodies.Edited)
    def vocabulary_edit(index: IndexName, body: bodies.EditRequest) -> JsonResponse:
        """Saves an edit, under `serve --edit`. The documents it affects are tagged again."""
        if rewriter is None:
            raise RefusedError(
                403, "read_only", "This server only reads. To edit, start it with --edit."
            )
        made = vocabulary.change(served.cluster, checked(index), body.edit(), False, body.terms())
        served.forget()
        rewriter.wake()
        return JsonResponse(made)

    return routes


def _waiting(view: View, rewriter: Rewriter | None) -> str | None:
    """Returns why pending edits are not being applied, or None if they are."""
    profile = view.profile
    is_ours = rewriter is not None and is_owed(view.cluster, profile)
    command = f"enricher backfill '{profile.name}'"
    if blocks := vocabulary.blocks_in_the_way(profiles.scope(view.cluster, profile.name)):
        then = "The edits are applied when it ends." if is_ours else f"Then run: {command}"
        return " ".join([*blocks, "Lift the block.", then])
    if rewriter and is_ours:
        return rewriter.failure(profile)
    return f"The edits were saved elsewhere. Unless they are being applied there, run: {command}"
