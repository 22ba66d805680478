"""The routes that read an index. Each is a plain function, which FastAPI runs in a thread."""

from typing import Annotated

from fastapi import APIRouter, Path

from enricher.engine.cluster import Json
from enricher.web import requests, responses
from enricher.web.errors import Answer
from enricher.web.own_query import check_query
from enricher.web.served import Served, described

IndexName = Annotated[
    str, Path(description="An index, alias, pattern or data stream that has a profile.")
]


def _own(body: requests.ExpandRequest) -> Json | None:
    if body.query:
        check_query(body.query)
    return body.query or None


def index_routes(served: Served) -> APIRouter:
    routes = APIRouter(tags=["indices"])

    @routes.get("/indices", response_model=responses.Indices)
    def indices() -> Answer:
        """The names that have a profile. Aliases of their indices are served too."""
        return Answer({"indices": [described(each.name, each.profile) for each in served.scopes()]})

    @routes.get("/indices/{index}", response_model=responses.Served)
    def profile(index: IndexName) -> Answer:
        """Which fields the index is tagged from, and how."""
        return Answer(described(index, served.profile(index)))

    @routes.get("/status", response_model=responses.Statuses)
    def status() -> Answer:
        """Coverage, failures and lag of every served index."""
        return Answer({"indices": served.statuses()})

    @routes.get("/indices/{index}/status", response_model=responses.Statuses)
    def index_status(index: IndexName) -> Answer:
        """Coverage, failures and lag of the indices behind one name."""
        return Answer({"indices": served.statuses(index)})

    @routes.post("/indices/{index}/search", response_model=responses.Found)
    def search(index: IndexName, body: requests.SearchRequest) -> Answer:
        """Hits and their facets; if asked, with the query expanded and the hits clustered."""
        found = served.index(index).search(
            body.q,
            size=body.size,
            offset=body.offset,
            keyphrases=body.keyphrases,
            expand=body.expand,
            clusters=body.clusters,
            query=_own(body),
        )
        return Answer(found)

    @routes.post("/indices/{index}/expand", response_model=responses.Expansion)
    def expand(index: IndexName, body: requests.ExpandRequest) -> Answer:
        """The terms that expansion adds, and Query DSL for a search of your own."""
        return Answer(served.index(index).expand(body.q, query=_own(body)))

    @routes.post("/indices/{index}/facets", response_model=responses.Facets)
    def facets(index: IndexName, body: requests.FacetsRequest) -> Answer:
        """The matches' commonest keyphrases, or their most distinctive."""
        found = served.index(index).facets(
            body.q,
            keyphrases=body.keyphrases,
            query=_own(body),
            size=body.size,
            distinctive=body.distinctive,
        )
        return Answer({"facets": found})

    @routes.post("/indices/{index}/clusters", response_model=responses.Clusters)
    def clusters(index: IndexName, body: requests.ClustersRequest) -> Answer:
        """Labelled groups among the best matches, or among a sample if there is no query."""
        found = served.index(index).clusters(
            body.q, keyphrases=body.keyphrases, query=_own(body), size=body.size
        )
        return Answer({"clusters": found})

    @routes.post("/indices/{index}/related", response_model=responses.Related)
    def related(index: IndexName, body: requests.RelatedRequest) -> Answer:
        """The keyphrases that go with one key."""
        return Answer({"related": served.index(index).related(body.key, size=body.size)})

    @routes.post("/indices/{index}/complete", response_model=responses.Completions)
    def complete(index: IndexName, body: requests.CompleteRequest) -> Answer:
        """The commonest keyphrases that start with a prefix."""
        return Answer({"completions": served.index(index).complete(body.prefix, size=body.size)})

    return routes
