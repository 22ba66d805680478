"""Profiles in the state index, and the rule that a concrete index has only one."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.engine.documents import all_of
from enricher.engine.indices import Index, granted, resolve
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.keys.vocabulary.history import History
from enricher.pipeline.state.profile_records import read_briefs, read_profiles
from enricher.types import Json

# Lists the profiles' names, so that finding them takes no search, and the last ids removed.
_REGISTRY = "profiles"
_REMOVALS_KEPT = 100


class NoProfileError(EnricherError):
    """`init` has not been run for an index."""


class ProfileChangedError(EnricherError):
    """The profile is no longer the one that a command began with."""


class UnfitIndexError(EnricherError):
    """An index that must not be written to."""


@dataclass(frozen=True)
class Scope:
    """The indices behind a name, each with its aliases' filters, and the profile they share."""

    name: str
    profile: Profile
    indices: list[Index]


def _key(name: str) -> str:
    return f"profile:{short_hash(name)}"


def load(cluster: Cluster, name: str) -> Profile | None:
    """The profile of that name as it is now. Cheap while nothing has changed."""
    return next(iter(read_profiles(cluster, [_key(name)])), None)


def load_all(cluster: Cluster) -> list[Profile]:
    return read_profiles(cluster, list(map(_key, _names(cluster))))


def _names(cluster: Cluster) -> list[str]:
    registry = state.read(cluster, _REGISTRY)
    return list(registry.body["names"]) if registry else []


def reload(cluster: Cluster, profile: Profile) -> Profile | None:
    """Returns the profile as it is now, or None once it is removed or retired.

    It returns the very object that was passed in unless something has changed that bears on
    tagging, so a caller can test for that with `is`. It is cheap while nothing has changed.
    """
    stored = load(cluster, profile.name)
    if stored is None or stored.id != profile.id or stored.retired:
        return None
    # A backfill that has checked every document changes nothing about how they are tagged.
    same = replace(stored, checked_revision=profile.checked_revision, unreached=profile.unreached)
    return profile if same == profile else stored


def successor(cluster: Cluster, profile: Profile) -> Profile | None:
    """Returns the profile that has taken the name of one that `reload` no longer finds.

    It is None if the profile was removed. One that is merely absent has been lost and may come
    back, so that raises MissingStateError.
    """
    stored, registry = load(cluster, profile.name), state.read(cluster, _REGISTRY)
    if (stored and stored.retired) or (registry and profile.id in registry.body.get("removed", [])):
        return None
    if stored is None:
        raise state.MissingStateError(f"The profile of {profile.name!r}")
    return stored


def is_in_force(cluster: Cluster, profile: Profile) -> bool:
    """Whether a write that was made under this profile may still be sent."""
    now = reload(cluster, profile)
    terms = profile.digest, profile.ignore_versions
    return now is not None and (now.digest, now.ignore_versions) == terms


def history(cluster: Cluster, name: str) -> History:
    """What editors have done to the vocabulary of the profile with that name."""
    record = state.read(cluster, _key(name))
    return History.from_json(record.body.get("history") if record else None)


def revision(cluster: Cluster, name: str) -> int:
    """The history's `revision`, read without the rest."""
    return _number_in_history(cluster, name, "revision")


def promised(cluster: Cluster, name: str) -> int:
    """The history's `promised`, read without the rest."""
    return _number_in_history(cluster, name, "promised")


def _number_in_history(cluster: Cluster, name: str, member: str) -> int:
    record = state.read(cluster, _key(name), [f"history.{member}"])
    return int(record.body.get("history", {}).get(member, 0)) if record else 0


def change(cluster: Cluster, name: str, changed: Callable[[Profile | None], Profile]) -> Profile:
    """Saves a changed profile. `changed` is called again if another process saves first.

    If the vocabulary changes, as it does when a file replaces it, that goes into the history.
    """

    def recorded(stored: Profile | None, earlier: History) -> tuple[Profile, History]:
        profile = changed(stored)
        if stored is None or stored.options.vocabulary == profile.options.vocabulary:
            return profile, earlier
        before, after = (earlier.as_written(each.options.vocabulary) for each in (stored, profile))
        return profile, earlier.with_edit(before, after)

    return change_with_history(cluster, name, recorded)[0]


def change_with_history(
    cluster: Cluster,
    name: str,
    changed: Callable[[Profile | None, History], tuple[Profile, History]],
) -> tuple[Profile, History]:
    """Saves a changed profile and its history in one write, so that neither outruns the other."""

    def registered(registry: Json | None) -> Json:
        return (registry or {}) | {"names": sorted({name, *(registry or {}).get("names", [])})}

    def stored(body: Json | None) -> Json:
        before = Profile.from_json(body["profile"]) if body else None
        profile, later = changed(before, History.from_json((body or {}).get("history")))
        record = {"kind": "profile", "profile": profile.to_json(), "format": state.LATEST_FORMAT}
        return record if later == History() else record | {"history": later.to_json()}

    state.ensure_index(cluster)
    state.change(cluster, _REGISTRY, registered)
    saved = state.change(cluster, _key(name), stored)
    return Profile.from_json(saved["profile"]), History.from_json(saved.get("history"))


def next_generation(cluster: Cluster, profile: Profile) -> int:
    """Raises the generation, by the clock, past those in documents that outlived a profile."""

    def raised(stored: Profile | None) -> Profile:
        if stored is None:
            raise NoProfileError(f"The profile of {profile.name!r} has just been removed.")
        return replace(stored, generation=max(stored.generation + 1, int(time.time())))

    return change(cluster, profile.name, raised).generation


def note_checked(cluster: Cluster, profile: Profile, unreached: Sequence[str] = ()) -> None:
    """Notes that every document has been checked against this revision of the vocabulary.

    `unreached` has the uuids of the indices in which some could not be tagged again.
    """

    def checked(stored: Profile | None) -> Profile:
        if stored is None:
            raise NoProfileError(f"The profile of {profile.name!r} has just been removed.")
        if stored.checked_revision > profile.vocabulary_revision:
            return stored
        return replace(
            stored, checked_revision=profile.vocabulary_revision, unreached=tuple(unreached)
        )

    change(cluster, profile.name, checked)


def forget(cluster: Cluster, profile: Profile) -> None:
    """Deletes the profile with its cursors, claims and failure records."""

    def noted(registry: Json | None) -> Json:
        known: Json = {"names": [], "removed": []} | (registry or {})
        return known | {"removed": [*known["removed"], profile.id][-_REMOVALS_KEPT:]}

    def unlisted(registry: Json | None) -> Json:
        known: Json = {"names": []} | (registry or {})
        return known | {"names": [name for name in known["names"] if name != profile.name]}

    state.change(cluster, _REGISTRY, noted)
    for records in state.find(cluster, profile_id=[profile.id]):
        state.delete(cluster, [each.key for each in records])
    state.delete(cluster, [_key(profile.name)])
    state.change(cluster, _REGISTRY, unlisted)


def _covers(cluster: Cluster, name: str, index: Index) -> bool:
    return any(each.uuid == index.uuid for each in resolve(cluster, name))


def overlap_error(index: Index, other: str) -> UnfitIndexError:
    return UnfitIndexError(
        f"Index {index.name!r} already has the profile of {other!r}, and an index can have only "
        f"one. Use the name {other!r}, or first run: enricher remove '{other}'"
    )


def claim(
    cluster: Cluster, profile: Profile, wanted: Sequence[Index]
) -> dict[str, UnfitIndexError]:
    """Reserves indices for a profile, as two would each see the other's tags as stale.

    Returns those that another profile holds, by name.
    """
    ours = {"kind": "claim", "profile_id": profile.id, "name": profile.name}
    keys = [f"claim:{index.uuid}" for index in wanted]

    def taken(index: Index, body: Json | None) -> Json:
        other = body["name"] if body and body["name"] != profile.name else None
        if other and any(read_briefs(cluster, [_key(other)])) and _covers(cluster, other, index):
            raise overlap_error(index, other)
        return ours

    records = state.read_many(cluster, keys)
    if free := [key for key, record in zip(keys, records, strict=True) if record is None]:
        state.add_missing(cluster, [state.Record(key, ours) for key in free])
        records = state.read_many(cluster, keys)
    refused = {}
    for index, key, record in zip(wanted, keys, records, strict=True):
        try:
            if record is None or record.body != ours:
                state.change(cluster, key, partial(taken, index))
        except UnfitIndexError as error:
            refused[index.name] = error
    return refused


def holder(cluster: Cluster, index: Index) -> str | None:
    """The name of the profile that last claimed the index."""
    record = state.read(cluster, f"claim:{index.uuid}")
    return record.body["name"] if record else None


def claimed(cluster: Cluster, profile: Profile) -> set[str]:
    """The uuids of the indices that the profile has covered, whether or not they still exist."""
    pages = state.find(cluster, kind=["claim"], profile_id=[profile.id])
    return {record.key.removeprefix("claim:") for page in pages for record in page}


def sharing(cluster: Cluster, indices: list[Index]) -> list[tuple[Profile, dict[str, Index]]]:
    """The profiles that cover any of `indices`, each with all its own indices by uuid."""
    covered = {name: {e.uuid: e for e in resolve(cluster, name)} for name in _names(cluster)}
    keys = [_key(name) for name in covered if any(index.uuid in covered[name] for index in indices)]
    return [(profile, covered[profile.name]) for profile in read_profiles(cluster, keys)]


def existing(cluster: Cluster, name: str) -> list[Index]:
    """Returns the open indices behind a name, and raises if there are none."""
    indices = granted(cluster, name)
    if not indices:
        raise EnricherError(
            f"No open index, alias or data stream matches {name!r} at {cluster.address}. "
            "Check the name and that your role covers it, or create the index first."
        )
    return indices


def scope(cluster: Cluster, name: str) -> Scope:
    """Finds the profile by its own name, or by any other name for indices that it covers."""
    indices = existing(cluster, name)
    profile = load(cluster, name)
    if profile is None:
        covering = [
            (each, covered)
            for each, covered in sharing(cluster, indices)
            if all(index.uuid in covered for index in indices)
        ]
        if not covering:
            raise NoProfileError(f"{name!r} has no profile. Run: enricher init '{name}'")
        profile, covered = covering[0]
        indices = [_narrowed(index, covered[index.uuid].filter) for index in indices]
    check_not_retired(profile)
    return Scope(name, profile, indices)


def _narrowed(index: Index, other: Json | None) -> Index:
    return replace(index, filter=all_of(index.filter, other)) if other else index


def check_not_retired(profile: Profile) -> None:
    if profile.retired:
        raise NoProfileError(
            f"The profile of {profile.name!r} is being removed. "
            f"To finish that, run: enricher remove '{profile.name}'"
        )
