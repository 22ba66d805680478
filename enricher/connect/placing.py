"""Where our ingest pipeline runs for each index: as its default, as its final one, or by name.

OpenSearch 2.19 starts a final pipeline while the one before it still waits for a service, and then
loses the work of either. So where an index has a final pipeline, we run only at the end of that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from enricher.connect.changes import Changes
from enricher.connect.pipelines import DEFAULT, FINAL, Stored, give_back, id_for, stated
from enricher.engine.indices import Index
from enricher.enrichment.hashing import short_hash
from enricher.pipeline.state.profiles import Scope


@dataclass(frozen=True)
class Place:
    """Our pipeline `id` for one index, which runs the user's pipeline `first`.

    `setting` is where it belongs. It `is_set` there, unless requests are to name it. An index that
    `is_tagged` has one of our pipelines there already, through another name.
    """

    index: Index
    setting: str
    first: str | None
    id: str
    is_set: bool
    is_tagged: bool

    @property
    def is_made(self) -> bool:
        return self.is_set or self.setting == DEFAULT


def places(stored: Stored, scope: Scope, default: bool | None) -> list[Place]:
    """Returns each index's place, the newest first. `default` is the user's wish, if any."""
    newest_first = sorted(scope.indices, key=lambda index: -index.created)
    finals = [bool(stored.users_own(stated(index, FINAL))) for index in newest_first]
    settings = [FINAL if has_final else DEFAULT for has_final in finals]
    firsts = [_first(stored, stated(*each)) for each in zip(newest_first, settings, strict=True)]
    ids = _ids(
        stored, scope.name, [f for f, final in zip(firsts, finals, strict=True) if not final]
    )
    found = []
    for index, setting, first in zip(newest_first, settings, firsts, strict=True):
        now = stated(index, setting)
        is_tagged = stored.owner(now) not in (None, scope.name) or stored.runs_ours(now)
        # Any pipeline writes the source anew, so a second changes no number that the first has not.
        is_wanted = bool(now or stated(index, FINAL)) if default is None else default
        id = ids[first] if setting == DEFAULT else _final_id(scope.name, first)
        is_set = is_wanted and not (index.filter or is_tagged)
        found.append(Place(index, setting, first, id, is_set, is_tagged))
    return found


def _first(stored: Stored, id: str | None) -> str | None:
    own = stored.users_own(id)
    return None if stored.runs_ours(own) else own


def _final_id(name: str, first: str | None) -> str:
    return f"{id_for(name)}-final-{short_hash(first)[:6]}"


def _ids(stored: Stored, name: str, firsts: Sequence[str | None]) -> dict[str | None, str]:
    """Returns an id for each default pipeline that ours must run. The earliest has the plain id."""
    earlier = [(stored.users_own(id), id) for id in stored.of(name)]
    ids = {first: id for first, id in earlier if first in firsts and id != _final_id(name, first)}
    for first in firsts:
        suffix = f"-{short_hash(first)[:6]}" if id_for(name) in ids.values() else ""
        ids.setdefault(first, id_for(name) + suffix)
    return ids


def settle(changes: Changes, stored: Stored, name: str, place: Place) -> None:
    """Has the index's settings name our pipeline in its place, and nowhere else."""
    index = place.index
    for setting in (DEFAULT, FINAL):
        now = stated(index, setting)
        if stored.owner(now) == name and not (place.is_set and setting == place.setting):
            give_back(changes, index.name, setting, stored.users_own(now))
    if place.is_set and stated(index, place.setting) != place.id:
        which = "default" if place.setting == DEFAULT else "final"
        said = f"Made {place.id} the {which} pipeline of {index.name}."
        said += f" It runs {place.first} first." if place.first else ""
        changes.send(said, "PUT", index.name, "_settings", body={place.setting: place.id})


def advice(name: str, found: Sequence[Place], default: bool | None) -> Iterator[str]:
    """Yields lines that say how documents get their tags now."""

    def some(group: Sequence[Place]) -> str:
        listed = ", ".join(each.index.name for each in group[:3])
        listed += f" and {len(group) - 3} more" if len(group) > 3 else ""
        return name if len(group) == len(found) else listed

    if tagged := [each for each in found if each.is_set or each.is_tagged]:
        yield f"Every document that is indexed into {some(tagged)} now gets its tags at once."
    if found[0].is_set and [each.index.name for each in found] != [name]:
        yield f"For later indices, set {found[0].setting} to {found[0].id} in their template."
    rest = [each for each in found if each not in tagged]
    named = [each for each in rest if each.is_made]
    for id in dict.fromkeys(each.id for each in named):
        where = some([each for each in named if each.id == id])
        yield f"To tag a document, add ?pipeline={id} to the request that indexes it into {where}."
    if default is None and any(not each.index.filter for each in named):
        yield (
            "It is not the default, since any pipeline respells a number that has a fraction and "
            'no quotes: a text or keyword field would index 1.10 as "1.1", and a date field would '
            "refuse 1700000000.5. If no writer sends such a number to such a field, pass --default."
        )
    if left := [each for each in rest if not each.is_made]:
        yield (
            f"No pipeline tags {some(left)}, since ours can only run at the end of a final "
            "pipeline. To allow that, connect the index itself, without --no-default."
        )
