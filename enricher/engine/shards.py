"""How far an index's shards have got: their checkpoints, and the refresh that shows writes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from enricher.engine.cluster import Cluster
from enricher.engine.errors import (
    EngineError,
    UnavailableError,
    is_unoffered,
    request_error,
)
from enricher.engine.indices import Index, groups, names
from enricher.types import Json


class RefreshRefusedError(EngineError):
    """This user may not refresh, or this cluster lets nobody."""


@dataclass(frozen=True)
class Checkpoint:
    """A shard's global checkpoint: every write up to `seq_no` is on all its copies.

    Those from there to `highest` can be read, but a crash or a failover may yet undo them. Either
    changes `primary`, though a restart on the same node shows only after a while. A restore
    changes `history`.
    """

    seq_no: int
    history: str
    primary: str = ""
    highest: int = field(default=-1, compare=False)


def read_checkpoints(cluster: Cluster, name: str) -> dict[str, dict[int, Checkpoint]]:
    """The checkpoints by index uuid and shard. A shard whose primary is down is absent."""
    wanted = ("routing", "seq_no", "commit.user_data.history_uuid", "retention_leases.primary_term")
    params = {
        "level": "shards",
        "filter_path": ",".join(["indices.*.uuid", *(f"indices.*.shards.*.{w}" for w in wanted)]),
    }
    stats = cluster.request("GET", name, "_stats", "docs", params=params)
    return {
        index["uuid"]: {
            int(shard): Checkpoint(
                copy["seq_no"]["global_checkpoint"],
                copy["commit"]["user_data"]["history_uuid"],
                _primary(copy),
                copy["seq_no"]["max_seq_no"],
            )
            for shard, copies in index.get("shards", {}).items()
            for copy in copies
            if copy["routing"]["primary"]
            and copy["routing"]["state"] in ("STARTED", "RELOCATING")
            and "commit" in copy
            and copy.get("seq_no", {}).get("global_checkpoint", -2) >= -1
        }
        for index in stats.get("indices", {}).values()
    }


def _primary(copy: Json) -> str:
    """Returns a value that changes when another copy becomes the shard's primary."""
    # The term itself is in the cluster's state, which takes a wider privilege to read.
    return f"{copy['routing']['node']}:{copy.get('retention_leases', {}).get('primary_term')}"


def refresh(cluster: Cluster, name: str) -> None:
    """Makes all writes so far visible. Raises RefreshRefusedError if we may not."""
    try:
        shards = cluster.request("POST", name, "_refresh").get("_shards", {})
    except EngineError as error:
        if is_unoffered(error):
            raise RefreshRefusedError(str(error), error.status, error.kind) from None
        raise
    if shards.get("failed"):
        # A missing privilege can also come as each shard's own failure, inside HTTP 200.
        for cause in (each.get("reason") for each in shards.get("failures", [])):
            if "security_exception" in str(cause):
                denial = request_error(cluster.address, 403, cause)
                raise RefreshRefusedError(str(denial), 403, "security_exception")
        raise UnavailableError(f"A shard of {name!r} failed to refresh.")


def refresh_if_allowed(cluster: Cluster, name: str) -> None:
    """Refreshes, unless we may not. Raises UnavailableError if a shard is down."""
    # With a shard down, a refresh hangs for a minute. This says so at once.
    shards = cluster.request("POST", name, "_search", body={"size": 0, "terminate_after": 1})
    if shards["_shards"]["successful"] < shards["_shards"]["total"]:
        raise UnavailableError(f"A shard of {name!r} is down.")
    with suppress(RefreshRefusedError):
        refresh(cluster, name)


def refresh_writable(cluster: Cluster, indices: Sequence[Index]) -> None:
    """Refreshes those of the indices that have no write block, if we may."""
    for group in groups(index for index in indices if not index.write_block):
        refresh_if_allowed(cluster, names(group))
