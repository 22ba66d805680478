"""`backfill`: previews the work, tags in place, or tags into a copy."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from enricher.app.coverage import count_failed
from enricher.app.profiles import save, scope_for
from enricher.broker.embedded_workers import embedded_workers
from enricher.broker.queue import CeleryQueue
from enricher.engine import indices, writes
from enricher.engine.cluster import Cluster
from enricher.engine.errors import UnavailableError
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import enrich_many
from enricher.enrichment.profile import Profile
from enricher.errors import UsageError
from enricher.pipeline.backfill import in_place, new_index
from enricher.pipeline.backfill.in_place import Request
from enricher.pipeline.backfill.reindex import Copied, Reindex
from enricher.pipeline.backfill.rounds import Rounds
from enricher.pipeline.batch import Queue
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.scan.dispatch import Dispatcher
from enricher.pipeline.setup import init, preflight
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import Scope
from enricher.settings import Settings
from enricher.types import Json, ProgressBar

log = logging.getLogger(__name__)

T = TypeVar("T")

# How many documents a dry run tags as examples.
_SAMPLES = 5


@contextmanager
def opened(
    settings: Settings,
    cluster: Cluster,
    name: str,
    choices: Choices,
    *,
    dry_run: bool,
    workers: int | None,
    rate: float | None,
) -> Iterator["Backfill"]:
    """Yields a backfill of a name. With no broker it has its own workers, which end with it."""
    if settings.broker and not dry_run:
        queue = _broker(settings, workers)
        yield Backfill(settings, cluster, queue, rate, *scope_for(cluster, name, choices))
        return
    with embedded_workers(settings, workers) as embedded:
        if_new = None if dry_run else embedded.start_early
        scope, unsaved = scope_for(cluster, name, choices, if_new)
        if not dry_run:
            embedded.serve([scope.profile])
        yield Backfill(settings, cluster, embedded, rate, scope, unsaved)


class Backfill:
    """One backfill of a scope. An `unsaved` profile is saved once the work begins."""

    def __init__(
        self,
        settings: Settings,
        cluster: Cluster,
        queue: Queue,
        rate: float | None,
        scope: Scope,
        unsaved: init.Setup | None,
    ) -> None:
        self._settings, self._cluster = settings, cluster
        self._queue, self._rate = queue, rate
        self.scope, self._unsaved = scope, unsaved

    def check_copy(self, to: str, swap: bool, alias: str | None) -> str | None:
        """Refuses what cannot be copied, and returns the alias to move."""
        copying = Reindex(self._cluster, Clock(), self.scope, to)
        chosen = (
            new_index.alias_to_swap(self._cluster, self.scope, copying.source, alias)
            if swap
            else None
        )
        copying.check()
        return chosen

    def preview(self, request: Request) -> Json:
        self._keep_up(request, save=False)
        profile = self.scope.profile
        counted = in_place.preview(self._cluster, Clock(), self.scope, request, _SAMPLES)
        tagged = enrich_many(profile, [each.source for each in counted.samples])
        samples = [
            {"id": each.ref.id, "keyphrases": fields[profile.output.target]}
            | {name: fields[profile.output.extra(name)] for name in profile.output.extras}
            for each, fields in zip(counted.samples, tagged, strict=True)
        ]
        return vars(counted) | {"samples": samples}

    def tag(self, request: Request, bar: ProgressBar) -> Json:
        scope = self._saved(request)
        preflight.check_updatable(scope.profile)
        with suppress(UnavailableError):  # The backfill waits that out.
            for index in [index for index in scope.indices if not index.write_block][-1:]:
                writes.probe(self._cluster, index.name, preflight.must_delete(scope.profile, index))

        def tag(rounds: Rounds) -> in_place.BackfillReport:
            with bar("Checked") as show:
                return in_place.backfill(rounds, self.scope, request, show)

        report = self._in_rounds(tag)
        failed = count_failed(self._cluster, self.scope)
        if failed:
            log.warning("Failed documents: %s. `enricher status` says why.", f"{failed:,}")
        return vars(report) | {"failed": failed}

    def copy(self, to: str, alias: str | None, wait: float, bar: ProgressBar) -> Copied:
        def copy(rounds: Rounds) -> Copied:
            copying = Reindex(self._cluster, rounds.clock, self.scope, to)
            return copying.run(rounds, alias, wait, bar)

        self._saved(Request())
        copied = self._in_rounds(copy)
        if not copied.in_step:
            log.warning(
                "%r is still being written to. Run the same command again to catch up.",
                copied.source,
            )
        return copied

    def _saved(self, request: Request) -> Scope:
        """Saves the profile if it is only planned, brings it up to date, and returns the scope."""
        if self._unsaved:
            self.scope = replace(self.scope, profile=save(self._cluster, self._unsaved).profile)
        self._keep_up(request, save=True)
        return self.scope

    def _keep_up(self, request: Request, save: bool) -> None:
        """Applies the changes that a saved profile makes by itself as its indices change.

        It learns again only if this backfill then tags every document.
        """
        if self._unsaved and not (save or self._unsaved.previous):
            return
        cluster, profile = self._cluster, self.scope.profile
        is_whole = request.query is None and self.scope.name == profile.name

        def kept_up() -> Profile:
            covered = indices.resolve(cluster, profile.name)
            if save:
                init.migrate(cluster, profile, covered)
            return init.kept_up(cluster, profile, covered, learn=is_whole, save=save)

        self.scope = replace(self.scope, profile=retry_outages(Clock(), kept_up))

    def _in_rounds(self, work: Callable[[Rounds], T]) -> T:
        """Does the work, and starts it again whenever a watcher has had the profile learn."""
        with self._rounds() as rounds:
            while True:
                try:
                    return work(replace(rounds, profile=self.scope.profile))
                except profiles.ProfileChangedError:
                    now = profiles.reload(self._cluster, self.scope.profile)
                    if not now or now.retaggings <= self.scope.profile.retaggings:
                        raise
                    self.scope = replace(self.scope, profile=now)

    @contextmanager
    def _rounds(self) -> Iterator[Rounds]:
        settings, profile, clock = self._settings, self.scope.profile, Clock()
        try:
            dispatcher = Dispatcher(self._queue, "backlog", clock, settings, self._rate)
            yield Rounds(self._cluster, clock, dispatcher, profile, settings.poll_interval)
        except KeyboardInterrupt:
            log.info("Interrupted. Run the same command to go on from here.")
            raise


def _broker(settings: Settings, workers: int | None) -> Queue:
    queue = CeleryQueue(settings)
    queue.check()
    if workers:
        log.warning("A broker is set, so its workers do the work, and --workers has no effect.")
    return queue


def request(query: str | None, force: bool, retry_failed: bool) -> Request:
    """Returns which documents to tag. `query` is Query DSL, @FILE of it, or a query string."""
    return Request(_parsed(query), "all" if force else "failed" if retry_failed else "none")


def _parsed(text: str | None) -> Json | None:
    if text is None:
        return None
    if text.startswith("@") and ":" not in text:
        try:
            text = Path(text[1:]).read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise UsageError(
                f"Cannot read the query: {error}. Name a JSON file in UTF-8."
            ) from None
    if not text.strip():
        raise UsageError("--query is empty. Leave it out to take every document.")
    if not text.lstrip().startswith("{"):
        return {"query_string": {"query": text}}
    try:
        parsed: Json = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--query is not valid JSON: {error}. Correct it.") from None
    return parsed["query"] if parsed.keys() == {"query"} else parsed
