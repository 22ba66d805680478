"""The state index: small records that every process reads, changed by compare-and-swap."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster, halving
from enricher.engine.errors import (
    ConflictError,
    EngineError,
    NotFoundError,
    UnavailableError,
    request_error,
)
from enricher.engine.mappings import read_mapping
from enricher.engine.shards import refresh_if_allowed
from enricher.errors import EnricherError
from enricher.types import Json

# A record has the first format, unless its body names a later one.
FORMAT, LATEST_FORMAT = 1, 3

# Another process may have just created the index, and a read does not wait for its shard.
_STARTING = ("no_shard_available_action_exception", "illegal_index_shard_state_exception")
_PAUSES_WHILE_STARTING = (0.1, 0.2, 0.4, 0.8)


@dataclass(frozen=True)
class Record:
    """One document of the state index. `version` is None until it is stored."""

    key: str
    body: Json
    version: tuple[int, int] | None = None


class MissingStateError(UnavailableError):
    """The state index, or a profile in it, has gone without `remove`: as in a restore."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} has gone, as happens during a restore. Restore the state index, or run "
            "`enricher init` with the same options as before."
        )


def ensure_index(cluster: Cluster) -> None:
    """Creates the state index unless it exists."""
    try:
        check_index(cluster)
    except MissingStateError:
        body = json.loads(files("enricher_mappings").joinpath("state-index.json").read_text())
        _create(cluster, body)


def check_index(cluster: Cluster) -> None:
    """Raises unless the state index exists and is ours.

    It precedes each write, which would otherwise create a missing index and so block its restore.
    """
    try:
        mapping = read_mapping(cluster, cluster.state_index)
    except NotFoundError:
        raise MissingStateError(f"The state index {cluster.state_index!r}") from None
    if mapping.get("_meta", {}).get("managed_by") != "keyphrase-enricher":
        raise EngineError(
            f"Index {cluster.state_index!r} was not made by keyphrase-enricher, so no state is "
            "kept there. Delete it, or name another in ENRICHER_STATE_INDEX."
        )


def _create(cluster: Cluster, body: Json) -> None:
    try:
        indices.create(cluster, cluster.state_index, body)
    except EngineError as error:
        # Some offerings choose shards and replicas themselves, and refuse to be told.
        if error.kind == "illegal_argument_exception" and len(body["settings"]) > 1:
            _create(cluster, body | {"settings": {"index.hidden": True}})
        elif error.kind != "resource_already_exists_exception":
            raise


def read(cluster: Cluster, key: str, fields: Sequence[str] = ()) -> Record | None:
    return read_many(cluster, [key], fields)[0]


def read_many(
    cluster: Cluster, keys: Sequence[str], fields: Sequence[str] = ()
) -> list[Record | None]:
    """The records with these keys, read with no refresh and no search."""
    if not keys:
        return []
    params = {"_source_includes": ",".join(["format", *fields])} if fields else {}
    ask = partial(
        cluster.request, "POST", cluster.state_index, "_mget", params=params, body={"ids": keys}
    )
    answer = ask()
    for pause in _PAUSES_WHILE_STARTING:
        if not any(each.get("error", {}).get("type") in _STARTING for each in answer["docs"]):
            break
        time.sleep(pause)
        answer = ask()
    for each in answer["docs"]:
        if "error" in each and each["error"]["type"] != "index_not_found_exception":
            raise documents.read_error(cluster, cluster.state_index, each["error"])
    return [_record(each) if each.get("found") else None for each in answer["docs"]]


def _record(hit: Json) -> Record:
    body = dict(hit["_source"])
    if (stored := body.pop("format")) > LATEST_FORMAT:
        raise EnricherError(
            f"The record {hit['_id']!r} has format {stored}, from a newer keyphrase-enricher. "
            "Upgrade this one."
        )
    return Record(hit["_id"], body, (hit["_seq_no"], hit["_primary_term"]))


def _guard(record: Record) -> dict[str, str]:
    if record.version is None:
        return {"op_type": "create"}
    return {"if_seq_no": str(record.version[0]), "if_primary_term": str(record.version[1])}


def save(cluster: Cluster, record: Record, body: Json) -> Record:
    """Stores a new body. Raises ConflictError if the record has changed since it was read."""
    check_index(cluster)
    stored = {"format": FORMAT, **body}
    answer = cluster.request(
        "PUT", cluster.state_index, "_doc", record.key, params=_guard(record), body=stored
    )
    return Record(record.key, body, (answer["_seq_no"], answer["_primary_term"]))


def change(cluster: Cluster, key: str, changed: Callable[[Json | None], Json]) -> Json:
    """Saves a changed body. `changed` is called again if another process saves first."""
    while True:
        record = read(cluster, key) or Record(key, {})
        body = changed(record.body or None)
        with suppress(ConflictError):
            return body if body == record.body else save(cluster, record, body).body


def overwrite(cluster: Cluster, records: Sequence[Record]) -> None:
    """Stores the records, whatever their keys hold now."""
    _put(cluster, "index", records)


def add_missing(cluster: Cluster, records: Sequence[Record]) -> None:
    """Stores those of the records whose keys are free."""
    _put(cluster, "create", records)


def _put(cluster: Cluster, action: str, records: Sequence[Record]) -> None:
    if records:
        check_index(cluster)
    items = [({action: {"_id": each.key}}, {"format": FORMAT, **each.body}) for each in records]
    halving(partial(_bulk, cluster), items)


def delete(cluster: Cluster, keys: Sequence[str]) -> None:
    halving(partial(_bulk, cluster), [({"delete": {"_id": key}},) for key in keys])


def _bulk(cluster: Cluster, items: Sequence[Sequence[Json]]) -> list[Json]:
    lines = (json.dumps(line) for item in items for line in item)
    answer = cluster.request_lines(cluster.state_index, "_bulk", lines=lines, params={})
    results = [result for item in answer["items"] for result in item.values()]
    for each in results:
        if "error" in each and each["status"] not in (404, 409):
            raise request_error(cluster.address, each["status"], each["error"])
    return results


def find(cluster: Cluster, **terms: list[str]) -> Iterator[list[Record]]:
    """Pages of the records with any of these values of `kind`, `profile_id` or `uuid`."""
    with suppress(NotFoundError):
        refresh_if_allowed(cluster, cluster.state_index)
        body: Json = {
            "size": 1000,
            "query": documents.all_of(*({"terms": {name: value}} for name, value in terms.items())),
            "sort": [{"_seq_no": "asc"}],
            "seq_no_primary_term": True,
        }
        while hits := documents.search(cluster, cluster.state_index, body)["hits"]["hits"]:
            yield [_record(hit) for hit in hits]
            body["search_after"] = hits[-1]["sort"]
