"""Tags the documents that the engine's ingest pipeline sends, a batch at a time."""

import logging
import time
from collections.abc import Sequence
from functools import lru_cache, partial
from math import inf

from fastapi.concurrency import run_in_threadpool

from enricher.connect.messages import fields_to_send, ingest_answer, tagged_answers
from enricher.engine import indices
from enricher.engine.documents import any_of
from enricher.engine.errors import EngineError
from enricher.enrichment.profile import Profile
from enricher.errors import OutageError
from enricher.ingest.destinations import Destinations
from enricher.web.processes import ExtractionProcesses
from enricher.web.requests import IngestPipelineRequest
from enricher.web.served import ServedIndices

log = logging.getLogger(__name__)

# How many destinations are remembered, and for how many seconds.
_MOST_KEPT, _KEPT_SECONDS = 256, 60
_SENT_TWICE = (
    "The profile of %r reads other fields now, so each document is sent twice. "
    "Run `enricher connect` again."
)
_LEFT_TO_WATCHER = (
    "Some documents of %r have a value of their own in our fields, which a bulk upsert's tags "
    "would replace. An upsert looks like a document with no id, so the watcher must tag both."
)


class Ingesting:
    """Answers the ingest pipeline's requests."""

    def __init__(self, served: ServedIndices, processes: ExtractionProcesses) -> None:
        self._served, self._processes = served, processes
        self._destinations = lru_cache(_MOST_KEPT)(lambda *_: Destinations(served.cluster))
        self._warn_once = lru_cache(_MOST_KEPT)(log.warning)
        self._stores_user_values = lru_cache(_MOST_KEPT)(self._find_user_values)
        # When a document with a user's value last passed on its way to each name.
        self._user_value_passed: dict[str, float] = {}

    async def answers(self, name: str, sent: Sequence[IngestPipelineRequest]) -> list[str]:
        """Returns the answer to each request."""
        profile, known = await run_in_threadpool(self._known_answers, name, sent)
        sources = [each.source for each, answer in zip(sent, known, strict=True) if not answer]
        job = partial(tagged_answers, profile, sources)
        tagged = iter(await self._processes.run(job, _never) if sources else ())
        return [answer or next(tagged) for answer in known]

    def _known_answers(
        self, name: str, sent: Sequence[IngestPipelineRequest]
    ) -> tuple[Profile, list[str | None]]:
        """Returns the profile, and for each request its answer if that takes no extraction."""
        profile = self._served.storing(name)
        takes_tags = {index: self._takes_tags(name, index) for index in {e.index for e in sent}}
        needed = set(profile.read_fields)
        if any(profile.output.holds_user_value(each.source) for each in sent):
            self._user_value_passed[name] = time.monotonic()
        is_at_risk = any(each.may_be_partial for each in sent) and self._has_user_values(name)

        def known(request: IngestPipelineRequest) -> str | None:
            if not takes_tags[request.index]:
                return ingest_answer({"fields": {}})
            if request.fields is not None and not needed.issubset(request.fields):
                self._warn_once(_SENT_TWICE, name)
                return ingest_answer({"wanted": fields_to_send(profile)})
            # A bulk upsert looks like a document with no id. Its tags replace what is stored, so
            # they must not be empty for want of text, nor take the place of a user's value.
            if request.may_be_partial and (is_at_risk or not profile.text(request.source).strings):
                return ingest_answer({"fields": {}})
            return None

        return profile, list(map(known, sent))

    def _has_user_values(self, name: str) -> bool:
        """Whether some document of a name may have a user's own value where we would write."""
        now = time.monotonic()
        # One that has just passed is not searchable yet, and then not in the answer that is kept.
        is_recent = now < self._user_value_passed.get(name, -inf) + 2 * _KEPT_SECONDS
        try:
            found = is_recent or self._stores_user_values(name, int(now / _KEPT_SECONDS))
        except EngineError:
            return True  # The batch's other documents are still tagged.
        if found:
            self._warn_once(_LEFT_TO_WATCHER, name)
        return found

    def _find_user_values(self, name: str, _period: int) -> bool:
        view = self._served.view(name)
        output = view.profile.output
        filled = any_of([{"exists": {"field": field}} for field in output.names])
        untagged = {"bool": {"filter": filled, "must_not": output.tagged_query}}
        return bool(view.count_up_to(1, untagged))

    def _takes_tags(self, name: str, index: str | None) -> bool:
        """Whether a document's index is the profile's. It is given our mapping if it lacks that."""
        view = self._served.view(name)
        if index is None:
            return True
        if view.is_tenant and index not in (name, *(each.name for each in view.indices)):
            return False
        try:
            # An index that was made anew has lost the mapping, however lately we saw it.
            uuids = frozenset(indices.uuids(view.cluster, index))
        except EngineError as error:
            if isinstance(error, OutageError):
                raise
            return False
        period = int(time.monotonic() / _KEPT_SECONDS)
        return self._destinations(name, index, uuids, period).is_ours(view, index)


async def _never() -> bool:
    """A batch is never abandoned, as it serves many callers."""
    return False
