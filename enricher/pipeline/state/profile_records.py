"""Reads profiles' records. One can be many megabytes, so it is fetched only when it has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.enrichment.profile import Profile, stored_name
from enricher.options import Options
from enricher.types import Json

# Every field but the two that can be large.
_SMALL_FIELDS = [
    stored_name(each.name) for each in fields(Profile) if each.name not in ("options", "basis")
]
_MOST_CACHED = 1000


@dataclass(frozen=True)
class Brief:
    """A record's version and small fields, which together tell whether the profile has changed.

    The version alone would not, since a state index that is made again counts from the start.
    """

    version: tuple[int, int] | None
    small_fields: Json

    @classmethod
    def of(cls, record: state.Record) -> "Brief":
        stored = record.body["profile"]
        return cls(record.version, {name: stored[name] for name in _SMALL_FIELDS if name in stored})


# The profiles that this process has read, by their cluster, state index and key.
_cache: dict[tuple[str, str, str], tuple[Brief, Profile]] = {}


def read_briefs(cluster: Cluster, keys: Sequence[str]) -> list[Brief | None]:
    """Returns each key's brief, or None where it has no record."""
    records = state.read_many(cluster, keys, [f"profile.{name}" for name in _SMALL_FIELDS])
    return [Brief.of(record) if record else None for record in records]


def read_profiles(cluster: Cluster, keys: Sequence[str]) -> list[Profile]:
    """Returns the profiles that exist, in order. An unchanged one is the same object as before."""
    cached = {key: hit for key in keys if (hit := _cache.get(_cache_key(cluster, key))) is not None}
    briefs = dict(zip(cached, read_briefs(cluster, list(cached)), strict=True))
    profiles = {key: profile for key, (brief, profile) in cached.items() if brief == briefs[key]}
    unread = [key for key in keys if key not in profiles]
    for key, record in zip(unread, state.read_many(cluster, unread), strict=True):
        if record is None:
            _cache.pop(_cache_key(cluster, key), None)
        else:
            profiles[key] = _parse_and_cache(cluster, record)
    return [profiles[key] for key in keys if key in profiles]


def _cache_key(cluster: Cluster, key: str) -> tuple[str, str, str]:
    return cluster.address, cluster.state_index, key


def _parse_and_cache(cluster: Cluster, record: state.Record) -> Profile:
    profile, cache_key = Profile.from_json(record.body["profile"]), _cache_key(cluster, record.key)
    if earlier := _cache.get(cache_key):
        profile = replace(profile, options=_sharing(profile.options, earlier[1].options))
    if len(_cache) >= _MOST_CACHED:
        _cache.clear()
    _cache[cache_key] = Brief.of(record), profile
    return profile


def _sharing(options: Options, earlier: Options) -> Options:
    """Returns equal options, made of the earlier ones' parts wherever those are unchanged.

    An edit of the vocabulary then leaves one copy of the taxonomy in memory, and whatever holds
    that copy, such as an extraction process, need not be sent it again.
    """
    parts = {each.name: getattr(earlier, each.name) for each in fields(earlier)}
    return replace(
        options, **{name: part for name, part in parts.items() if part == getattr(options, name)}
    )
