"""What a scan is looking for, and how it tells from the index alone that a worker is done."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Ref, ShardQuery
from enricher.engine.indices import Index
from enricher.enrichment.output_fields import Redo
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import Batch
from enricher.pipeline.state import failures
from enricher.types import Json


class Verdict(NamedTuple):
    """Whether a job wants a document sent to a worker, and how much text that is."""

    ref: Ref
    size: int
    wanted: bool


class Job(Protocol):
    """What a scan reads, which documents it sends, and how it knows that they are done."""

    def shard_query(self, shard: int | None) -> ShardQuery: ...

    def judge(self, page: Sequence[Document]) -> list[Verdict]: ...

    def batch(self, refs: Sequence[Ref]) -> Batch: ...

    def unfinished(self, refs: Sequence[Ref]) -> list[Ref]:
        """Returns the refs that are not done yet. It is asked often, so it reads no text."""


@dataclass(frozen=True)
class TagJob:
    """Tags the stale documents of one index in place.

    `spare_failed` passes over recorded failures, at the price of a look-up for each page.
    """

    cluster: Cluster
    profile: Profile
    index: Index
    redo: Redo
    query: Json | None = None
    spare_failed: bool = False

    def shard_query(self, shard: int | None) -> ShardQuery:
        fields, unwanted = self.profile.read_fields, self.profile.output.only_shown
        return ShardQuery(self.index, shard, fields, self.query, unwanted)

    def judge(self, page: Sequence[Document]) -> list[Verdict]:
        verdicts = [
            Verdict(each.ref, text.size, self.profile.is_stale(each.source, self.redo, text))
            for each in page
            for text in [self.profile.text(each.source)]
        ]
        if not self.spare_failed:
            return verdicts
        stale = [each.ref for each in verdicts if each.wanted]
        fresh_tries = set(failures.unrecorded(self.cluster, self.profile, self.batch(()), stale))
        return [each._replace(wanted=each.ref in fresh_tries) for each in verdicts]

    def batch(self, refs: Sequence[Ref]) -> Batch:
        profile, index = self.profile, self.index
        named = Batch(
            profile.name, profile.id, profile.digest, index.name, index.uuid, (), self.redo
        )
        return replace(named, refs=tuple(refs), pinned=bool(index.filter))

    def unfinished(self, refs: Sequence[Ref]) -> list[Ref]:
        return failures.unrecorded(self.cluster, self.profile, self.batch(()), self.unmoved(refs))

    def unmoved(self, refs: Sequence[Ref]) -> list[Ref]:
        """Returns the refs whose document has not been written or deleted since.

        A later write lies ahead of the scan, and is judged when the scan comes to it.
        """
        now = documents.fetch(self.cluster, self.index.name, refs, ())
        return [
            ref
            for ref, document in zip(refs, now, strict=True)
            if document and document.ref.seq_no <= ref.seq_no
        ]
