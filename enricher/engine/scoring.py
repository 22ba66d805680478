"""A search whose scores do not depend on how the documents are spread over shards."""

from enricher.engine.cluster import Cluster
from enricher.engine.documents import _complete
from enricher.types import Json


def search_as_one_shard(
    cluster: Cluster, name: str, body: Json, preference: str | None = None
) -> Json:
    """As `documents.search`, but the shards first pool their counts of the query's words."""
    params = {"search_type": "dfs_query_then_fetch"}
    params |= {"preference": preference} if preference else {}
    return _complete(name, cluster.request("POST", name, "_search", params=params, body=body))
