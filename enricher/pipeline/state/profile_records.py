"""Reads profiles' records. One can be many megabytes, so it is fetched only when it has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.enrichment.profile import Profile
from enricher.options import Options
from enricher.types import Json

# Every field but the two that can be large.
_SMALL_FIELDS = [each.name for each in fields(Profile) if each.name not in ("options", "basis")]
_MOST_KEPT = 1000


@dataclass(frozen=True)
class Brief:
    """What tells whether a profile's record has changed.

    The version alone would not, since a state index that is made again counts from the start.
    """

    version: tuple[int, int] | None
    small_fields: Json

    @classmethod
    def of(cls, record: state.Record) -> "Brief":
        stored = record.body["profile"]
        return cls(record.version, {name: stored[name] for name in _SMALL_FIELDS if name in stored})


# The profiles that this process has read, by their cluster, state index and key.
_kept: dict[tuple[str, str, str], tuple[Brief, Profile]] = {}


def read_briefs(cluster: Cluster, keys: Sequence[str]) -> list[Brief | None]:
    records = state.read_many(cluster, keys, [f"profile.{name}" for name in _SMALL_FIELDS])
    return [Brief.of(record) if record else None for record in records]


def read_profiles(cluster: Cluster, keys: Sequence[str]) -> list[Profile]:
    """Returns the profiles that exist, in order. An unchanged one is the same object as before."""
    kept = {key: found for key in keys if (found := _kept.get(_place(cluster, key))) is not None}
    briefs = dict(zip(kept, read_briefs(cluster, list(kept)), strict=True))
    profiles = {key: profile for key, (brief, profile) in kept.items() if brief == briefs[key]}
    unread = [key for key in keys if key not in profiles]
    for key, record in zip(unread, state.read_many(cluster, unread), strict=True):
        if record is None:
            _kept.pop(_place(cluster, key), None)
        else:
            profiles[key] = _keep(cluster, record)
    return [profiles[key] for key in keys if key in profiles]


def _place(cluster: Cluster, key: str) -> tuple[str, str, str]:
    return cluster.address, cluster.state_index, key


def _keep(cluster: Cluster, record: state.Record) -> Profile:
    profile, place = Profile.from_json(record.body["profile"]), _place(cluster, record.key)
    if earlier := _kept.get(place):
        profile = replace(profile, options=_sharing(profile.options, earlier[1].options))
    if len(_kept) >= _MOST_KEPT:
        _kept.clear()
    _kept[place] = Brief.of(record), profile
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
