"""Tags again, in the background, the documents that an edit on the page affects."""

import logging
import time
from collections.abc import Callable
from contextlib import nullcontext
from threading import Event
from typing import NamedTuple

from enricher.app import vocabulary
from enricher.engine.cluster import Cluster
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.state import profiles
from enricher.settings import Settings

log = logging.getLogger(__name__)

# The seconds between two looks at the profiles, and before work that failed is tried again.
_LOOK_SECONDS, _RETRY_SECONDS = 3, 60


class _Failure(NamedTuple):
    """Why applying a profile's edits failed, and until when only new `conditions` can help."""

    reason: str
    conditions: object
    until: float


class Rewriter:
    """Applies the edits that a server has saved, and those that a blocked index has held up.

    It finds them in the stored profiles, so it also finishes what an earlier server left.
    Any thread may `wake` it. The main thread does the `work`, so that Ctrl-C ends its workers.
    """

    def __init__(self, settings: Settings, connect: Callable[[], Cluster]) -> None:
        self._settings, self._connect = settings, connect
        self._woken, self._next_look = Event(), 0.0
        self._failures: dict[str, _Failure] = {}

    def wake(self) -> None:
        self._woken.set()

    def failure(self, profile: Profile) -> str | None:
        """Why the last try at the profile's edits failed, if it did."""
        failure = self._failures.get(profile.id)
        return failure.reason if failure else None

    def work(self) -> None:
        if not self._woken.is_set() and time.monotonic() < self._next_look:
            return
        self._woken.clear()
        try:
            cluster = self._connect()
            pending = list(filter(vocabulary.is_pending, profiles.load_all(cluster)))
        except EnricherError as error:
            log.debug("Cannot look for edits to apply. %s", error)
        else:
            ids = {each.id for each in pending}
            self._failures = {id: each for id, each in self._failures.items() if id in ids}
            for profile in pending:
                self._apply(cluster, profile)
        self._next_look = time.monotonic() + _LOOK_SECONDS

    def _apply(self, cluster: Cluster, profile: Profile) -> None:
        name, conditions = profile.name, None
        failure = self._failures.get(profile.id)
        try:
            if not is_owed(cluster, profile):
                return
            scope = profiles.scope(cluster, name)
            blocks = vocabulary.blocks_in_the_way(scope)
            if not profile.has_unchecked_edits and len(blocks) == len(profile.unreached):
                return
            conditions = profile.vocabulary_revision, blocks
            if failure and failure.conditions == conditions and time.monotonic() < failure.until:
                return
            self._failures.pop(profile.id, None)
            count = vocabulary.rewrite(
                self._settings, cluster, name, 1, lambda _: nullcontext(lambda *_: None)
            )
        except EnricherError as error:
            if not failure or failure.reason != str(error):
                log.warning("An edit of %r waits, and will be tried again. %s", name, error)
            until = time.monotonic() + _RETRY_SECONDS
            self._failures[profile.id] = _Failure(str(error), conditions, until)
        else:
            log.info("Tagged %s documents of %r again.", f"{count:,}", name)


def is_owed(cluster: Cluster, profile: Profile) -> bool:
    """Whether a pending edit is a server's to apply. One made with `--no-backfill` is not."""
    if not profile.has_unchecked_edits:
        return True
    return profiles.promised(cluster, profile.name) > profile.checked_revision
