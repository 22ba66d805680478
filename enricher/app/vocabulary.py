"""`vocabulary`, and the page's editor: previews and saves edits, and rewrites what they affect."""

import logging
from contextlib import suppress
from dataclasses import replace

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, UsageError
from enricher.keys.vocabulary.edits import Edit, Entry, difference, entries
from enricher.pipeline.backfill.in_place import Request
from enricher.pipeline.setup.preview import preview
from enricher.pipeline.state import profiles
from enricher.search.suggestions import suggestions
from enricher.search.view import load_view
from enricher.settings import Settings
from enricher.types import Json, ProgressBar

log = logging.getLogger(__name__)

MOST_ENTRIES = 20_000


class StaleEditError(EnricherError):
    """An entry to be removed has been changed by someone else."""


class SharedVocabularyError(UsageError):
    """An edit came through a filtered alias, and would hold outside its filter too."""


def listed(cluster: Cluster, name: str) -> list[Entry]:
    return list(entries(load_view(cluster, name).vocabulary))


def exported(cluster: Cluster, name: str) -> Json:
    """The vocabulary, as `--vocabulary` reads it."""
    return load_view(cluster, name).vocabulary.to_json()


def suggested(cluster: Cluster, name: str) -> list[Json]:
    return suggestions(load_view(cluster, name))


def removal(cluster: Cluster, name: str, phrases: list[str]) -> Edit:
    """The edit that takes out every entry for these phrases."""
    present, wanted = listed(cluster, name), {Entry("", each).place[1]: each for each in phrases}
    if missing := wanted.keys() - {each.place[1] for each in present}:
        raise UsageError(
            f"The vocabulary has no entry for {wanted[missing.pop()]!r}. `list` shows those it has."
        )
    return Edit(removed=tuple(each for each in present if each.place[1] in wanted))


def change(cluster: Cluster, name: str, edit: Edit, dry_run: bool) -> Json:
    """Returns the entries `added` and `removed`, and on a dry run the preview.

    The edit is laid over the vocabulary as it is when saved, so no other editor's is lost.
    Through a filtered alias it can only be previewed, on the documents and entries seen there.
    """
    view = load_view(cluster, name)
    before = view.profile
    if view.is_tenant:
        if not dry_run:
            raise SharedVocabularyError(
                f"{name!r} is a filtered alias, and an edit would also change the documents "
                f"outside it. Make the edit under the profile's name, {before.name!r}."
            )
        before = replace(view.tagging, basis=None)

    def edited(stored: Profile | None) -> Profile:
        nonlocal before
        if stored is None:
            raise profiles.NoProfileError(f"The profile of {name!r} has just been removed.")
        profiles.check_not_retired(stored)
        before, present = stored, set(entries(stored.options.vocabulary))
        if gone := set(edit.removed) - present:
            raise StaleEditError(
                f"The entry for {gone.pop().phrase!r} has changed meanwhile. "
                "Look at the vocabulary again."
            )
        if len(present) + len(edit.added) - len(edit.removed) > max(MOST_ENTRIES, len(present)):
            raise UsageError(f"A vocabulary takes {MOST_ENTRIES:,} entries. Remove some first.")
        vocabulary = edit.applied(stored.options.vocabulary)
        return (
            stored
            if set(entries(vocabulary)) == present
            else stored.with_vocabulary(vocabulary).succeeding(stored)
        )

    after = edited(before) if dry_run else profiles.change(cluster, before.name, edited)
    made = difference(before.options.vocabulary, after.options.vocabulary)
    report = {
        part: [each._asdict() for each in changed] for part, changed in made._asdict().items()
    }
    if dry_run:  # An edit holds for the whole profile, of which a tenant sees only its part.
        shown = view if view.is_tenant else profiles.scope(cluster, before.name)
        report |= vars(preview(cluster, shown.indices, before, after))
    return report


def rewrite(
    settings: Settings, cluster: Cluster, name: str, workers: int | None, bar: ProgressBar
) -> int:
    """Tags again the tagged documents that the saved edits affect, and returns how many."""
    from enricher.app.backfill import Backfill  # Celery is slow to import.

    count = 0
    while (profile := profiles.scope(cluster, name).profile).has_unchecked_edits:
        if profile.ingest_only:
            log.info("%r is tagged before indexing, so only new documents get the change.", name)
            break
        job = Backfill(
            settings, cluster, profile.name, Choices(), dry_run=False, workers=workers, rate=None
        )
        # If another edit comes meanwhile, the next round takes both.
        with suppress(profiles.ProfileChangedError):
            report = job.tag(Request(job.scope.profile.current_query), bar)
            count += report["processed"]
            skipped = report["skipped"]
            tagged = job.scope.profile.current_query
            if missed := [
                skipped[each.name]
                for each in job.scope.indices
                if each.name in skipped and documents.count(cluster, [each], tagged)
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
