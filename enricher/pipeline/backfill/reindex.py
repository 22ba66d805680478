"""`backfill --to`: copies an index while tagging it, catches up, verifies, and moves an alias."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar
from uuid import uuid4

from enricher.engine import documents, indices, state, writes
from enricher.engine.aliases import read_aliases
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, ShardQuery, Whole
from enricher.engine.errors import UnavailableError
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mapping
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.output_fields import Redo
from enricher.errors import EnricherError
from enricher.pipeline.backfill import lifecycle, new_index
from enricher.pipeline.backfill.copying import CopyJob
from enricher.pipeline.backfill.rounds import Rounds, Span, Tally
from enricher.pipeline.batch import Destination
from enricher.pipeline.clock import Clock, Every, retry_outages
from enricher.pipeline.scan.checkpoints import Checkpoints, refusal, visible_checkpoints, walk
from enricher.pipeline.scan.jobs import TagJob
from enricher.pipeline.setup import preflight
from enricher.pipeline.state import failures, profiles
from enricher.pipeline.state.profiles import Scope
from enricher.pipeline.state.progress import BackfillProgress
from enricher.pipeline.write.retry import obstacle, retry_writes
from enricher.types import ProgressBar

log = logging.getLogger(__name__)

T = TypeVar("T")

# Without a swap there is no call to wait for writers: catch up this often, then say so.
_ROUNDS_WITHOUT_SWAP = 4
# Writers count as paused after this long without a write.
_QUIET = 2.0


@dataclass(frozen=True)
class Copied:
    """A finished copy. `in_step` is false if the source was still being written to."""

    source: str
    copy: str
    documents: int
    in_step: bool
    alias: str | None


def _is_permitted(cluster: Cluster, destination: Destination) -> bool:
    """Whether the record that lets workers write into the copy still stands."""
    if state.read(cluster, destination.job) is None:
        state.check_index(cluster)  # While that is away, the permit may yet come back.
        return False
    return True


class Reindex:
    """The copying of one index into a new one. The source is only ever read."""

    def __init__(self, cluster: Cluster, clock: Clock, scope: Scope, name: str) -> None:
        self._cluster = cluster
        self._clock = clock
        self._scope = scope
        self._name = name
        self.source = new_index.only_source(self._cluster, scope)
        key = f"copy:{short_hash([self.source.uuid, name])}"
        self._progress = BackfillProgress(self._cluster, clock, scope.profile, key)

    def run(self, rounds: Rounds, alias: str | None, wait: float, bar: ProgressBar) -> Copied:
        """Copies and verifies. With an `alias`, it waits for writers to pause and moves that."""
        copy = self._open()
        # Workers write only while this record stands, so none can touch the copy once it is live.
        permit = BackfillProgress(
            self._cluster, self._clock, self._scope.profile, f"permit:{copy.uuid}"
        )
        permit.save()
        redo = Redo("failed", profiles.next_generation(self._cluster, self._scope.profile))
        tagging = TagJob(self._cluster, self._scope.profile, self.source, redo)
        job = CopyJob(tagging, Destination(copy.name, copy.uuid, permit.key), Whole.of(copy))
        try:
            with self._progress.saved_on_interrupt():
                checkpoints = self._copy(
                    partial(self._round, rounds, job, copy), copy, wait if alias else None, bar
                )
        finally:
            permit.discard()
        in_step = self._checkpoints(self.source) == checkpoints
        self._compare_mappings(copy, is_swapped=bool(alias))
        # Before the swap, as the same command cannot be run again after it.
        self._hand_profile_on(copy)
        self._retrying(lifecycle.hand_on, self.source, copy)
        if alias:
            self._swap(alias, copy, checkpoints)
            self._say_what_stayed(copy)
        else:
            self._progress.notes["left_at"] = self._writes_to(copy)
            self._progress.save()
        return Copied(self.source.name, copy.name, self._count(copy), in_step, alias)

    def _compare_mappings(self, copy: Index, is_swapped: bool) -> None:
        if changed := self._retrying(new_index.mapped_otherwise, self.source, copy):
            problem = (
                f"{self.source.name!r} has mapped {', '.join(map(repr, changed[:20]))} since the "
                f"copy was created, and {copy.name!r} lacks that or has another type. Searches "
                "could differ, so copy again under a new name."
            )
            if is_swapped:
                raise EnricherError(f"{problem} The alias was not moved.")
            log.warning("%s", problem)

    def _retrying(self, action: Callable[..., T], *arguments: object) -> T:
        return retry_outages(self._clock, partial(action, self._cluster, *arguments))

    def _checkpoints(self, index: Index) -> Checkpoints:
        checkpoints = self._retrying(visible_checkpoints, index)
        if None in checkpoints:
            raise EnricherError(
                "--to needs shard stats and refresh to know that a copy is whole. "
                f"{refusal(self._cluster, index)} Or tag in place."
            )
        return checkpoints

    def _writes_to(self, index: Index) -> int:
        return sum(checkpoint.seq_no + 1 for checkpoint in self._checkpoints(index).values())

    def _count(self, index: Index) -> int:
        return self._retrying(documents.count, [replace(index, filter=None)])

    def check(self) -> Index | None:
        """Returns the unfinished copy to go on with, if there is one, and writes nothing.

        It raises if the copy cannot be made. The copy is brought in line with the source, so it
        must hold nobody else's writes.
        """
        cluster, notes, name = self._cluster, self._progress.notes, self._name
        self._checkpoints(self.source)
        new_index.check_name(name)
        if name == self.source.name != self._scope.name:
            raise EnricherError(
                f"{self._scope.name!r} already stands for {name!r}. If an earlier run moved the "
                "alias, nothing is left to do; otherwise choose a new name for --to."
            )
        existing = indices.resolve(cluster, name)
        if not existing:
            new_index.check_creatable(cluster, self.source, name)
            return None
        copy = existing[0]
        if (
            notes.get("uuid") != copy.uuid
            or notes["aliases"] != sorted(read_aliases(cluster, name))
            or notes.get("left_at") not in (None, self._writes_to(copy))
        ):
            raise EnricherError(
                f"{name!r} exists, and is not an unused copy of {self.source.name!r}. "
                "Choose a new name for --to."
            )
        return copy

    def _open(self) -> Index:
        """Returns the index to copy into, which it creates unless an earlier run did."""
        cluster, notes, name = self._cluster, self._progress.notes, self._name
        if copy := self.check():
            notes.pop("left_at", None)
            log.info("Going on with the copy in %r.", name)
            # The profile may have gained fields since the copy was made.
            preflight.check_target(self._scope.profile, copy, read_mapping(cluster, name))
            for error in preflight.add_mapping(cluster, self._scope.profile, [copy]).values():
                raise error
        else:
            self._progress.save()  # An index that we could not record would block its name.
            copy = new_index.create(cluster, self._scope.profile, self.source, name)
            if self._writes_to(copy):
                raise EnricherError(
                    f"Somebody wrote to {name!r} as it was created, perhaps through an index "
                    f"template's alias. Send those documents to {self.source.name!r}, and choose "
                    "a name for --to that the template does not match."
                )
            notes.clear()
            notes |= {"uuid": copy.uuid, "aliases": sorted(read_aliases(cluster, name))}
            self._progress.done(self.source.uuid).clear()
        self._progress.save()
        writes.probe(cluster, name, deletes=True)
        # A template may have added to what we asked for.
        preflight.check_rewritable(cluster, copy, read_mapping(cluster, name))
        for other, _ in profiles.sharing(cluster, [copy]):
            if other.digest != self._scope.profile.digest:
                raise profiles.overlap_error(copy, other.name)
        return copy

    def _copy(
        self,
        scan: Callable[..., tuple[Checkpoints, Tally]],
        copy: Index,
        wait: float | None,
        bar: ProgressBar,
    ) -> Checkpoints:
        """Copies, verifies and catches up. Returns the source's checkpoints at the end."""
        clock = self._clock
        done = self._progress.done(self.source.uuid)
        total, before = self._count(self.source), self._count(copy)
        with bar("Copied") as show:
            scan(done, lambda n: show(min(before + n, total), total))
        log.info("Verifying %r against %r, document by document.", copy.name, self.source.name)
        checked: Checkpoints = {}
        with bar("Verified") as show:
            scan(checked, lambda n: show(min(n, total), total))
        self._delete_extra(copy)
        deadline = clock.now() + (wait or 0)
        reminder = Every(clock, 30)
        number = 0
        while True:
            since = dict(checked)
            checkpoints, tally = scan(checked, lambda _: None)
            if tally.wanted:
                scan(since, lambda _: None)  # Reads back what was just copied.
            self._checkpoints(copy)
            if self._count(copy) != self._count(self.source):
                self._delete_extra(copy)
            done |= checked
            number += 1
            if wait is not None:
                clock.sleep(_QUIET)
            if self._checkpoints(self.source) == checkpoints:
                self._check_counts(copy, checkpoints)
                return checkpoints
            if wait is None and number >= _ROUNDS_WITHOUT_SWAP:
                return checkpoints
            if wait is not None and clock.now() > deadline:
                self._progress.save()
                raise EnricherError(
                    f"{self.source.name!r} is still being written to, so the alias was not moved. "
                    "Pause the writers and run the same command again."
                )
            if wait is not None and reminder.due():
                log.info("The copy is keeping up. Pause the writers, and the alias will move.")

    def _round(
        self,
        rounds: Rounds,
        job: CopyJob,
        copy: Index,
        done: Checkpoints,
        show: Callable[[int], None],
    ) -> tuple[Checkpoints, Tally]:
        """Copies what the source holds now beyond `done`, and returns how far that went."""
        look = Every(self._clock, _QUIET)

        def on_step(tally: Tally) -> None:
            show(tally.read - tally.pending)
            self._progress.save_now_and_then()
            if look.due() and not self._retrying(_is_permitted, job.destination):
                self._progress.save()
                raise EnricherError(
                    f"The copy into {copy.name!r} was ended by another command, or by a restore "
                    "of the state index. Run the same command again."
                )

        checkpoints = self._checkpoints(self.source)
        tally = rounds.run([Span(job, copy, checkpoints, done)], on_step)
        for record in failures.recorded(self._cluster, [copy]):
            if record.body["generation"] >= job.original.redo.generation:
                raise EnricherError(
                    f"{copy.name!r} refused document {record.body['document']['id']!r}. "
                    f"{record.body['reason']}. Mend that and run the same command again."
                )
        return checkpoints, tally

    def _delete_extra(self, copy: Index) -> None:
        """Deletes the copies that have no original: a scan cannot see a delete."""

        def delete_among(page: list[Document]) -> None:
            cluster = self._cluster
            originals = documents.fetch(cluster, self.source.name, [each.ref for each in page], ())
            extra = [writes.delete(c) for c, o in zip(page, originals, strict=True) if o is None]

            def both_exist() -> bool:
                return all(indices.still_exists(cluster, each) for each in (self.source, copy))

            results = retry_writes(cluster, self._clock, copy, extra, both_exist)
            if reason := obstacle(results):
                raise UnavailableError(f"Index {copy.name!r} takes no writes now: {reason}.")

        query_of = partial(ShardQuery, copy, wanted=())
        for page in walk(self._cluster, self._clock, query_of, self._checkpoints(copy)):
            retry_outages(self._clock, partial(delete_among, page))

    def _check_counts(self, copy: Index, checkpoints: Checkpoints) -> None:
        self._checkpoints(copy)
        counts = self._count(self.source), self._count(copy)
        if counts[0] != counts[1] and self._checkpoints(self.source) == checkpoints:
            raise EnricherError(
                f"{self.source.name!r} holds {counts[0]:,} documents and {copy.name!r} "
                f"{counts[1]:,}. Make sure that nothing else writes to the copy, and run the same "
                "command again."
            )

    def _swap(self, alias: str, copy: Index, checkpoints: Checkpoints) -> None:
        if self._checkpoints(self.source) != checkpoints:
            raise EnricherError(
                f"{self.source.name!r} was written to again, so the alias was not moved. "
                "Pause the writers and run the same command again."
            )
        new_index.swap(self._cluster, alias, self.source, copy)
        self._retrying(lambda _: self._progress.discard())
        self._clock.sleep(1)  # A write that was on its way at the swap lands by now.
        late = self._checkpoints(self.source)
        if late != checkpoints:
            query_of = partial(ShardQuery, self.source, wanted=())
            missed = next(walk(self._cluster, self._clock, query_of, late, checkpoints), [])
            raise EnricherError(
                f"The alias {alias!r} has moved, but writes reached {self.source.name!r} just then "
                f"and {copy.name!r} lacks them. They are safe in the old index; send them again. "
                f"Among them: {', '.join(repr(each.ref.id) for each in missed[:20]) or 'deletes'}."
            )

    def _hand_profile_on(self, copy: Index) -> None:
        """Gives the copy a profile, if the source's has its index's name and so cannot follow."""
        profile = self._scope.profile
        if profile.name == self.source.name and not profiles.sharing(self._cluster, [copy]):
            heir = replace(profile, name=copy.name, id=uuid4().hex, newest_index=copy.created)
            inherited = replace(heir, unreached=()), profiles.history(self._cluster, profile.name)
            profiles.change_with_history(
                self._cluster, copy.name, lambda stored, own: (stored, own) if stored else inherited
            )
            log.info(
                "The profile was copied to %r. Watchers of %r do not follow: start one for it.",
                *(copy.name, self.source.name),
            )

    def _say_what_stayed(self, copy: Index) -> None:
        if others := sorted(self._retrying(read_aliases, self.source.name)):
            log.warning(
                "%r is still behind %s. Move each alias that should show the new writes to %r.",
                *(self.source.name, ", ".join(map(repr, others)), copy.name),
            )
        if not self._retrying(profiles.sharing, [copy]):
            log.warning(
                "The profile of %r does not cover %r, so new writes there are not tagged. "
                "Run `enricher init` on it with the same options, and start a watcher.",
                *(self._scope.profile.name, copy.name),
            )
