"""The routes that read an index. Each is a plain function, which FastAPI runs in a thread."""

from typing import Annotated

from fastapi import APIRouter, Path, Request

from enricher.access_tokens import token_for
from enricher.errors import UsageError
from enricher.search.contents import contents
from enricher.types import Json
from enricher.web import requests, responses
from enricher.web.access import Access
from enricher.web.allowed_queries import check_query
from enricher.web.errors import JsonResponse
from enricher.web.served import ServedIndices, described

IndexName = Annotated[
    str, Path(description="An index, alias, pattern or data stream that has a profile.")
]


def arguments_of(body: requests.Querying) -> Json:
    """A body's fields, which are named as the arguments of `KeyphraseIndex`'s methods."""
    if body.query:
        check_query(body.query)
    return dict(body)


def index_routes(served: ServedIndices, access: Access) -> APIRouter:
    routes = APIRouter(tags=["indices"])

    @routes.get("/indices", response_model=responses.Indices)
    def indices(request: Request) -> JsonResponse:
        """The names that have a profile. Aliases of their indices are served too."""
        if name := request.state.granted:
            return JsonResponse({"indices": [described(name, served.view(name).profile)]})
        return JsonResponse(
            {"indices": [described(each.name, each.profile) for each in served.scopes()]}
        )

    @routes.get("/indices/{index}", response_model=responses.Served)
    def profile(index: IndexName) -> JsonResponse:
        """Which fields the index is tagged from, and how."""
        return JsonResponse(described(index, served.view(index).profile))

    @routes.get("/indices/{index}/contents", response_model=responses.Contents)
    def index_contents(index: IndexName) -> JsonResponse:
        """How many documents there are, and the fields of their tags and dates."""
        return JsonResponse(contents(served.view(index)))

    @routes.get("/indices/{index}/token", response_model=responses.Token)
    def token(index: IndexName) -> JsonResponse:
        """A token that opens only this filtered alias or profile, to give to a tenant."""
        view = served.view(index)
        if access.token is None:
            raise UsageError("This server takes no tokens. Set ENRICHER_TOKEN, and start it again.")
        if not view.is_tenant and index != view.profile.name:
            raise UsageError(
                f"{index!r} shares all that its profile has learnt, and its vocabulary. "
                "Give the tenant a filtered alias, or a profile of its own."
            )
        return JsonResponse({"token": token_for(access.token, index)})

    @routes.get("/status", response_model=responses.Statuses)
    def status(request: Request) -> JsonResponse:
        """Coverage, failures and lag of every served index."""
        return JsonResponse({"indices": served.statuses(request.state.granted)})

    @routes.get("/indices/{index}/status", response_model=responses.Statuses)
    def index_status(index: IndexName) -> JsonResponse:
        """Coverage, failures and lag of the indices behind one name."""
        return JsonResponse({"indices": served.statuses(index)})

    @routes.post("/indices/{index}/search", response_model=responses.Found)
    def search(index: IndexName, body: requests.SearchRequest) -> JsonResponse:
        """Hits and their facets; if asked, with the query expanded and the hits clustered."""
        return JsonResponse(served.index(index).search(**arguments_of(body)))

    @routes.post("/indices/{index}/expand", response_model=responses.Expansion)
    def expand(index: IndexName, body: requests.ExpandRequest) -> JsonResponse:
        """The terms that expansion adds, and Query DSL for a search of your own."""
        return JsonResponse(served.index(index).expand(**arguments_of(body)))

    @routes.post("/indices/{index}/facets", response_model=responses.Facets)
    def facets(index: IndexName, body: requests.FacetsRequest) -> JsonResponse:
        """The matches' commonest keyphrases, or their most distinctive."""
        return JsonResponse({"facets": served.index(index).facets(**arguments_of(body))})

    @routes.post("/indices/{index}/themes", response_model=responses.Themes)
    def themes(index: IndexName, body: requests.ThemesRequest) -> JsonResponse:
        """The matches' themes, each with its count, its chief subjects and some documents."""
        return JsonResponse({"themes": served.index(index).themes(**arguments_of(body))})

    @routes.post("/indices/{index}/clusters", response_model=responses.Clusters)
    def clusters(index: IndexName, body: requests.ClustersRequest) -> JsonResponse:
        """Labelled groups among the best matches, or among a sample if there is no query."""
        return JsonResponse({"clusters": served.index(index).clusters(**arguments_of(body))})

    @routes.post("/indices/{index}/related", response_model=responses.Related)
    def related(index: IndexName, body: requests.RelatedRequest) -> JsonResponse:
        """The keyphrases that go with one key, among the matches."""
        return JsonResponse({"related": served.index(index).related(**arguments_of(body))})

    @routes.post("/indices/{index}/complete", response_model=responses.Completions)
    def complete(index: IndexName, body: requests.CompleteRequest) -> JsonResponse:
        """The keyphrases, names, subjects and themes that a prefix could become."""
        return JsonResponse({"completions": served.index(index).complete(**arguments_of(body))})

    @routes.post("/indices/{index}/trends", response_model=responses.Trends)
    def trends(index: IndexName, body: requests.TrendsRequest) -> JsonResponse:
        """The counts of a field's values by period, and those that rose or fell."""
        return JsonResponse(served.index(index).trends(**arguments_of(body)))

    return routes
