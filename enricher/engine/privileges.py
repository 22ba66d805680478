"""Tests our privileges, with requests that are invalid and so can change nothing."""

from collections.abc import Callable
from functools import partial

from enricher.engine.aliases import change_aliases
from enricher.engine.cluster import Cluster
from enricher.engine.errors import (
    DeniedError,
    EngineError,
    UnavailableError,
)
from enricher.engine.indices import change_settings, create
from enricher.engine.mappings import add_fields


def check_may_create(cluster: Cluster, name: str) -> None:
    """Raises DeniedError unless we may create an index of that name."""
    _try_in_vain(partial(create, cluster, name, {"settings": {"index.number_of_shards": 0}}))


def check_may_map(cluster: Cluster, index: str) -> None:
    """Raises DeniedError unless we may add fields to the index's mapping."""
    _try_in_vain(partial(add_fields, cluster, index, {"probe": {"type": "no_such_type"}}))


def check_may_alias(cluster: Cluster, index: str) -> None:
    """Raises DeniedError unless we may change the index's aliases.

    Elasticsearch also denies that to a user who sees only part of the index, even under a write
    block.
    """
    try:
        _try_in_vain(partial(change_aliases, cluster, [{"add": {"index": index, "alias": index}}]))
    except UnavailableError as error:
        if error.kind != "cluster_block_exception":
            raise


def may_change_settings(cluster: Cluster, name: str) -> bool:
    """Whether we may change the settings of an index, which need not exist yet."""
    try:
        change_settings(cluster, name, {"index.number_of_shards": 0})
    except EngineError as error:
        if isinstance(error, UnavailableError):
            raise
        return not isinstance(error, DeniedError)
    return True


def _try_in_vain(invalid_request: Callable[[], None]) -> None:
    """Tests a privilege. Engines authorise before they judge, so a 400 shows that we hold it."""
    try:
        invalid_request()
    except EngineError as error:
        if error.status != 400:
            raise
