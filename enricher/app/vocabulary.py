"""`vocabulary`, and the page's editor: previews and saves edits, and rewrites what they affect."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from enricher.app.edit_counts import counts_before_and_after
from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, UsageError
from enricher.keys.typed import as_key
from enricher.keys.vocabulary import intent
from enricher.keys.vocabulary.edits import Edit, Entry, difference, entries, joined
from enricher.keys.vocabulary.history import History, StaleEditError
from enricher.pipeline.backfill.in_place import Request
from enricher.pipeline.setup import tenants
from enricher.pipeline.setup.preview import preview_and_tallies
from enricher.pipeline.state import profiles
from enricher.search.suggestions import suggestions
from enricher.search.view import View, load_view
from enricher.settings import Settings
from enricher.types import Json, ProgressBar

log = logging.getLogger(__name__)

MOST_ENTRIES = 20_000


class SharedVocabularyError(UsageError):
    """An edit came through a filtered alias, and would hold outside its filter too."""


@dataclass(frozen=True)
class Terms:
    """What comes with an edit.

    `undo` has the numbers of earlier edits to take back first. `revision` is the history's when the
    editor last looked. `dismissed` suggestions are no longer made, and `restored` ones are again.
    An edit `is_promised` if a server is to apply it, even after a restart.
    """

    undo: tuple[int, ...] = ()
    revision: int | None = None
    dismissed: tuple[Entry, ...] = ()
    restored: tuple[Entry, ...] = ()
    is_promised: bool = False


def listed(cluster: Cluster, name: str) -> list[Entry]:
    return list(entries(load_view(cluster, name).vocabulary))


def exported(cluster: Cluster, name: str) -> Json:
    """The vocabulary, as `--vocabulary` reads it."""
    return load_view(cluster, name).vocabulary.to_json()


def history_of(view: View) -> History:
    """The profile's history. A tenant gets an empty one, as it may hold any tenant's words."""
    return History() if view.is_tenant else profiles.history(view.cluster, view.profile.name)


def history(cluster: Cluster, name: str) -> Json:
    """The saved `edits`, newest first, and the `dismissed` suggestions."""
    stored = history_of(load_view(cluster, name))
    undone = stored.undone
    edits = [
        {"number": each.number, "time": each.time, **_as_json(each.edit)}
        | {"undoes": list(each.undoes), "undone": each.number in undone}
        for each in reversed(stored.edits)
    ]
    return {"edits": edits, "dismissed": [each._asdict() for each in reversed(stored.dismissed)]}


def last_edit(cluster: Cluster, name: str) -> int:
    """The number of the newest edit that is in force, and is not itself an undo."""
    for each in history(cluster, name)["edits"]:
        if not (each["undone"] or each["undoes"]):
            return int(each["number"])
    raise UsageError(f"The history of {name!r} has no edit to take back.")


def suggested(cluster: Cluster, name: str) -> list[Json]:
    view = load_view(cluster, name)
    return suggestions(view, history_of(view).dismissed)


def suggested_for(cluster: Cluster, name: str, phrases: list[str]) -> tuple[Entry, ...]:
    """The suggestions for these phrases."""
    made = [Entry(e["kind"], e["phrase"], e["into"]) for e in suggested(cluster, name)]
    for phrase in phrases:
        if all(each.place[1] != as_key(phrase) for each in made):
            raise UsageError(f"Nothing is suggested for {phrase!r}. `suggest` shows what is.")
    return tuple(each for each in made if each.place[1] in set(map(as_key, phrases)))


def removal(cluster: Cluster, name: str, phrases: list[str]) -> Edit:
    """The edit that takes out every entry for these phrases, or for the keys that they label."""
    present = listed(cluster, name)
    places = {each.place[1] for each in present}
    labels = intent.GivenLabels(present, places.__contains__)
    wanted = {as_key(key): each for each in phrases for key in labels.phrases_for(each)}
    if missing := wanted.keys() - places:
        raise UsageError(
            f"The vocabulary has no entry for {wanted[missing.pop()]!r}. `list` shows those it has."
        )
    return Edit(removed=tuple(each for each in present if each.place[1] in wanted))


def change(
    cluster: Cluster, name: str, edit: Edit, dry_run: bool, terms: Terms | None = None
) -> Json:
    """Returns the entries `added` and `removed`, the `revision`, and on a dry run the preview.

    The edit is laid over the vocabulary as it is when saved, so no other editor's is lost.
    Through a filtered alias it can only be previewed, on the documents and entries seen there.
    """
    view, terms = load_view(cluster, name), terms or Terms()
    before = view.profile
    if view.is_tenant:
        if not dry_run:
            raise SharedVocabularyError(
                f"{name!r} is a filtered alias, and an edit would also change the documents "
                f"outside it. Make the edit under the profile's name, {before.name!r}."
            )
        before = replace(view.tagging, basis=None)

    @cache
    def is_stored(key: str) -> bool:
        fields = tenants.key_fields(view.profile)
        return bool(view.count_up_to(1, documents.any_of({"terms": {f: [key]}} for f in fields)))

    def edited(stored: Profile | None, earlier: History) -> tuple[Profile, History]:
        nonlocal before
        if stored is None:
            raise profiles.NoProfileError(f"The profile of {name!r} has just been removed.")
        profiles.check_not_retired(stored)
        before = stored
        return _edited(stored, earlier, edit, terms, is_stored)

    if dry_run:
        earlier = history_of(view)
        after, revision = edited(before, earlier)[0], earlier.revision
    else:
        after, later = profiles.change_with_history(cluster, before.name, edited)
        revision = later.revision
    made = difference(before.options.vocabulary, after.options.vocabulary)
    report = _as_json(made) | {"revision": revision}
    if dry_run:  # An edit holds for the whole profile, of which a tenant sees only its part.
        shown = view if view.is_tenant else load_view(cluster, before.name)
        previewed, tallies = preview_and_tallies(cluster, shown.indices, before, after)
        report |= vars(previewed) | {"counts": counts_before_and_after(shown, made, tallies)}
    return report


def _edited(
    profile: Profile, earlier: History, edit: Edit, terms: Terms, is_stored: intent.IsStored
) -> tuple[Profile, History]:
    """Returns a profile and its history after an edit. Raises if the edit must not be made."""
    present = set(entries(profile.options.vocabulary))
    written = undone = earlier.as_written(profile.options.vocabulary)
    for number in sorted(set(terms.undo), reverse=True):
        undone = earlier.undoing(number, undone).over(undone)
    edit = intent.as_listed(edit, undone, profile.options.languages)
    edit = intent.with_keys_for_labels(edit, undone, is_stored)
    known = present.union(written)
    if terms.revision is not None:
        news = edit._replace(added=tuple(each for each in edit.added if each not in known))
        earlier.check_unchanged(news, terms.revision)
    if gone := set(edit.removed) - known:
        raise StaleEditError(
            f"The entry for {min(gone).phrase!r} has changed meanwhile. "
            "Look at the vocabulary again."
        )
    after = edit.over(undone)
    if len(after) > max(MOST_ENTRIES, len(written)):
        raise UsageError(f"A vocabulary takes {MOST_ENTRIES:,} entries. Remove some first.")
    vocabulary = joined(after)
    intent.check_targets(edit, undone, after)
    intent.check_blocks(written, after, profile.options.languages)
    later = earlier.with_edit(written, after, sorted(set(terms.undo)))
    if set(entries(vocabulary)) != present:
        profile = profile.with_vocabulary(vocabulary).succeeding(profile)
        if terms.is_promised:
            later = replace(later, promised=profile.vocabulary_revision)
    for each in terms.dismissed:
        joined([each])  # It refuses what is no entry.
    return profile, later.with_dismissed(terms.dismissed, terms.restored)


def _as_json(edit: Edit) -> Json:
    return {part: [each._asdict() for each in changed] for part, changed in edit._asdict().items()}


def is_pending(profile: Profile) -> bool:
    """Whether documents that an edit affects may not have been tagged again."""
    return profile.has_unapplied_edits and not profile.ingest_only


def blocks_in_the_way(scope: profiles.Scope) -> list[str]:
    """Says which indices take no writes, of those that the saved edits have yet to reach."""
    profile = scope.profile
    return [
        f"Index {each.name!r} has {each.write_block} set."
        for each in scope.indices
        if each.write_block and (profile.has_unchecked_edits or each.uuid in profile.unreached)
    ]


def rewrite(
    settings: Settings, cluster: Cluster, name: str, workers: int | None, bar: ProgressBar
) -> int:
    """Tags again the tagged documents that the saved edits affect, and returns how many."""
    from enricher.app.backfill import opened  # Celery is slow to import.

    count = 0
    while (profile := profiles.scope(cluster, name).profile).has_unapplied_edits:
        if profile.ingest_only:
            log.info("%r is tagged before indexing, so only new documents get the change.", name)
            break
        backfill = opened(
            settings, cluster, profile.name, Choices(), dry_run=False, workers=workers, rate=None
        )
        # If another edit comes meanwhile, the next round takes both.
        with backfill as job, suppress(profiles.ProfileChangedError):
            report = job.tag(Request(job.scope.profile.current_query), bar)
            count += report["processed"]
            skipped, unreached = report["skipped"], profiles.scope(cluster, name).profile.unreached
            if missed := [
                skipped[each.name]
                for each in job.scope.indices
                if each.name in skipped and each.uuid in unreached
            ]:
                raise EnricherError(
                    f"The edit is saved, but has not reached every index. {' '.join(missed)} "
                    f"Then run: enricher backfill '{profile.name}'"
                )
    return count


def left_stale(cluster: Cluster, name: str) -> int:
    """How many documents `rewrite` passes over, as they were never tagged under this profile."""
    scope = profiles.scope(cluster, name)
    if scope.profile.ingest_only:  # No backfill would reach them.
        return 0
    return documents.count(cluster, scope.indices, scope.profile.outdated_query)
