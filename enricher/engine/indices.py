"""A concrete index with its settings, and the indices that stand behind a name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import quote

from enricher.batching import batched
from enricher.engine.cluster import Cluster, serverless_error
from enricher.engine.errors import (
    DeniedError,
    EngineError,
    NotFoundError,
    is_unoffered,
)
from enricher.errors import UsageError
from enricher.types import Json

# The engines' default for `index.gc_deletes`, in seconds.
USUAL_GC_DELETES = 60

_NAME = re.compile(r'(?!_|\.\.?$)[^\\/?"<>|#:\s]+')
OPEN_ONLY = {"expand_wildcards": "open", "ignore_unavailable": "true"}
_SECONDS = {"nanos": 1e-9, "micros": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400}
# A request line holds 4 KB, and a query 1,024 clauses.
_LONGEST_NAMES = 3000
_MOST_IN_GROUP = 100
# By `index.version.created`. Elasticsearch 9.2 began here, and OpenSearch counts from 2**27.
_HIDING_VECTORS = range(9_035_000, 2**27)


@dataclass(frozen=True)
class Index:
    """One concrete index. `filter` is that of the alias it was reached through."""

    name: str
    uuid: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    filter: Json | None = None

    def is_on(self, setting: str) -> bool:
        return str(self.settings.get(f"index.{setting}")).lower() == "true"

    @property
    def shards(self) -> int:
        return int(self.settings.get("index.number_of_shards", 1))

    @property
    def created(self) -> int:
        return int(self.settings.get("index.creation_date", 0))

    @property
    def format_version(self) -> int:
        return int(self.settings.get("index.version.created", 0))

    @property
    def has_seq_nos(self) -> bool:
        return not self.is_on("disable_sequence_numbers")

    @property
    def hides_vectors(self) -> bool:
        """Whether _source leaves vectors out unless asked. A default is not among the settings."""
        if "index.mapping.exclude_source_vectors" in self.settings:
            return self.is_on("mapping.exclude_source_vectors")
        return self.format_version in _HIDING_VECTORS

    @property
    def result_window(self) -> int:
        """The most hits that one search may ask for."""
        return int(self.settings.get("index.max_result_window", 10_000))

    @property
    def refresh_interval(self) -> float | None:
        """The interval in seconds; None where refreshing is turned off."""
        return self._seconds("refresh_interval", "1s") or None

    @property
    def gc_deletes(self) -> float:
        """The seconds for which a shard remembers the version of a deleted document."""
        return self._seconds("gc_deletes", f"{USUAL_GC_DELETES}s")

    def _seconds(self, setting: str, default: str) -> float:
        stated = str(self.settings.get(f"index.{setting}") or default).strip().lower()
        match = re.fullmatch(r"([\d.]+)\s*([a-z]*)", stated)
        return float(match[1]) * _SECONDS.get(match[2], 1e-3) if match else 0

    @property
    def write_block(self) -> str | None:
        """The setting that keeps writes out, if one does."""
        blocks = ("blocks.write", "blocks.read_only", "blocks.read_only_allow_delete")
        return next((f"index.{block}" for block in blocks if self.is_on(block)), None)


def groups(indices: Iterable[Index]) -> Iterator[list[Index]]:
    """The indices in groups, each small enough for one request to name them all."""
    return batched(
        indices, lambda index: len(quote(index.name)) + 1, _MOST_IN_GROUP, _LONGEST_NAMES
    )


def names(group: Iterable[Index]) -> str:
    """Returns the indices' names as one comma-separated list, for a request's path."""
    return ",".join(index.name for index in group)


def check_name(name: str) -> None:
    if not all(_NAME.fullmatch(part) for part in name.split(",")):
        raise UsageError(
            f"{name!r} is not the name of a local index, alias, pattern or data stream. "
            "Correct the name."
        )


def resolve(cluster: Cluster, name: str) -> list[Index]:
    """The open indices behind an index, alias, pattern or data stream; never the state index."""
    check_name(name)
    try:
        answer = cluster.request(
            "GET", name, "_settings", params=OPEN_ONLY | {"flat_settings": "true"}
        )
        aliased = cluster.request("GET", name, "_alias", params=OPEN_ONLY) if answer else {}
    except NotFoundError:
        return []
    if any("index.uuid" not in each["settings"] for each in answer.values()):
        raise serverless_error(cluster.address)
    indices = [
        Index(each, settings["index.uuid"], settings, _filter(name, each, aliased))
        for each in sorted(answer)
        for settings in [answer[each]["settings"]]
    ]
    return [
        index
        for index in indices
        if index.name != cluster.state_index
        and not index.is_on("verified_before_close")
        and _still_named(name, index, aliased)
    ]


def closed(cluster: Cluster, name: str) -> list[str]:
    """The names of the closed indices behind a name; none if that cannot be read."""
    params = {"expand_wildcards": "open,closed", "flat_settings": "true"}
    try:
        answer = cluster.request(
            "GET", name, "_settings", "index.verified_before_close", params=params
        )
    except EngineError:
        return []
    return sorted(each for each, index in answer.items() if "true" in index["settings"].values())


def granted(cluster: Cluster, name: str) -> list[Index]:
    """Returns what `resolve` does, but raises DeniedError if we may not see the name.

    Elasticsearch would otherwise answer as if nothing had that name.
    """
    if resolved := resolve(cluster, name):
        return resolved
    try:
        cluster.request("GET", name, "_alias")
    except EngineError as error:
        if isinstance(error, DeniedError):
            raise
    return []


def _aliases_of(index: str, aliased: Json) -> Json | None:
    """An index's aliases, with those that Elasticsearch lists under its data stream."""
    streams = [key for key in aliased if re.search(rf"\.ds-{re.escape(key)}-[\d.-]+$", index)]
    entries = [aliased[key] for key in [index, *streams] if key in aliased]
    return {k: v for entry in entries for k, v in entry["aliases"].items()} if entries else None


def _still_named(name: str, index: Index, aliased: Json) -> bool:
    """Whether the name still covers the index, as an alias can move between two requests."""
    return ".ds-" in index.name or matches(name, index.name) or index.name in aliased


def matches(name: str, candidate: str) -> bool:
    """Whether a name, a pattern or a list of them takes in an index or alias by its own name."""
    return any(fnmatchcase(candidate, part.replace("[", "[[]")) for part in name.split(","))


def _filter(name: str, index: str, aliased: Json) -> Json | None:
    """Returns the filter under which the name shows an index, or None if it shows all of it."""
    aliases = _aliases_of(index, aliased) or {}
    filters = [each.get("filter") for alias, each in aliases.items() if matches(name, alias)]
    if matches(name, index) or not filters or not all(filters):
        return None
    return {"bool": {"should": filters, "minimum_should_match": 1}}


def current(cluster: Cluster, name: str, uuid: str) -> Index | None:
    """The index with its present settings; None if it is gone, or another has taken its name."""
    try:
        answer = cluster.request("GET", name, "_settings", params={"flat_settings": "true"})
    except NotFoundError:
        return None
    settings = answer.get(name, {}).get("settings", {})
    return Index(name, uuid, settings) if settings.get("index.uuid") == uuid else None


def still_exists(cluster: Cluster, index: Index) -> bool:
    """Whether it is still this index. A write would recreate it, or land in its successor."""
    try:
        answer = cluster.request("GET", index.name, "_settings", "index.uuid")
    except NotFoundError:
        return False
    return bool(answer.get(index.name, {}).get("settings") == {"index": {"uuid": index.uuid}})


def uuids(cluster: Cluster, name: str) -> set[str]:
    """The uuid of every index behind a name, the closed and the hidden too."""
    params = OPEN_ONLY | {"expand_wildcards": "all"}
    answer = cluster.request("GET", name, "_settings", "index.uuid", params=params)
    return {each["settings"]["index"]["uuid"] for each in answer.values()}


def create(cluster: Cluster, name: str, body: Json) -> None:
    cluster.request("PUT", name, body=body)


def is_taken(cluster: Cluster, name: str) -> bool:
    """Whether an index has the name, even a closed one."""
    try:
        return bool(cluster.request("GET", name, "_settings", "index.uuid"))
    except NotFoundError:
        return False


def change_settings(cluster: Cluster, index: str, settings: Json) -> None:
    cluster.request("PUT", index, "_settings", body=settings)


def lifecycle_date(cluster: Cluster, index: str) -> int | None:
    """The time from which Elasticsearch's lifecycle counts the index's age, if we may ask."""
    try:
        explained = cluster.request("GET", index, "_ilm", "explain")["indices"][index]
    except EngineError as error:
        if not is_unoffered(error):
            raise
        return None
    return int(explained.get("lifecycle_date_millis", 0)) or None
