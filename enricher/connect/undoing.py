"""Takes our pipelines out of a cluster, so that no index, template or pipeline is left broken."""

from enricher.connect import pipelines
from enricher.connect.changes import Changes
from enricher.connect.pipelines import INGEST_API, SEARCH_API, SEARCH_DEFAULT, Stored


def take_out_pipelines(changes: Changes, name: str, keep: bool) -> bool:
    """Gives the indices their own pipelines back, and deletes ours. Returns whether there were any.

    One that may still be named is kept, with only the user's own processors.
    """
    cluster, found = changes.cluster, False
    for api in (INGEST_API, SEARCH_API):
        stored = Stored.read(cluster, api)
        ids = stored.of(name)
        found |= bool(ids)
        for index, setting, id in pipelines.indices_naming(cluster, ids) if ids else ():
            if (setting == SEARCH_DEFAULT) == (api == SEARCH_API):
                own = stored.users_own(id) if api == INGEST_API else None
                pipelines.give_back(changes, index, setting, own)
        for id in ids:
            if keep or pipelines.named_elsewhere(cluster, stored, id):
                why = "a request may name it" if keep else "a template or a pipeline names it"
                said = f"Took our processors out of the {stored.kind} {id}, and left it as {why}."
                stored.put(changes, id, name, pipelines.without_ours(stored, id), said)
            else:
                changes.send(f"Deleted the {stored.kind} {id}.", "DELETE", *api, id)
    return found
