"""Elasticsearch's synonyms API. Our rules are told from anyone else's by their ids."""

from collections.abc import Sequence
from hashlib import blake2b

from enricher.engine.cluster import Cluster
from enricher.engine.errors import DeniedError, NotFoundError
from enricher.errors import UsageError
from enricher.types import Json

# Elasticsearch's limit for one set.
_MOST_RULES = 10_000
_USE_A_FILE = "Write a file instead, with: enricher synonyms INDEX export FILE"


def publish(cluster: Cluster, name: str, owner: str, lines: Sequence[str]) -> bool:
    """Makes the lines a set's only rules, and returns whether that changed it.

    Raises UsageError if the set has a rule that was not published for this `owner`.
    """
    if cluster.product != "Elasticsearch":
        raise UsageError(f"{cluster.product} has no synonyms API. {_USE_A_FILE}")
    if len(lines) > _MOST_RULES:
        raise UsageError(f"A set takes {_MOST_RULES:,} rules, not {len(lines):,}. {_USE_A_FILE}")
    try:
        stored = _read(cluster, name)
        if others := [e for e in stored or () if e["id"] != _id(owner, e["synonyms"])]:
            raise UsageError(
                f"The synonyms set {name!r} has rules that were not published from {owner!r}, or "
                f"were edited since, such as {others[0]['synonyms']!r:.80}. They would be lost. "
                "Name another set, or delete those rules first."
            )
        if stored is not None and {each["synonyms"] for each in stored} == set(lines):
            return False
        rules = [{"id": _id(owner, line), "synonyms": line} for line in lines]
        cluster.request("PUT", "_synonyms", name, body={"synonyms_set": rules})
    except DeniedError as error:
        if error.status != 403:
            raise
        raise DeniedError(
            "This user may not publish synonyms. Grant the cluster privilege "
            "manage_search_synonyms.",
            error.status,
        ) from None
    return True


def _read(cluster: Cluster, name: str) -> list[Json] | None:
    try:
        answer = cluster.request("GET", "_synonyms", name, params={"size": str(_MOST_RULES)})
    except NotFoundError:
        return None
    return list(answer["synonyms_set"])


def _id(owner: str, line: str) -> str:
    """Returns a rule's id. It is a hash of the text too, so a rule that was edited is not ours."""
    hashed = blake2b(f"{owner}\n{line}".encode(errors="replace"), digest_size=12)
    return f"enricher-{hashed.hexdigest()}"
