"""The job behind `backfill --to`: which documents of the old index the new one lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from enricher.engine import documents, exact
from enricher.engine.documents import Document, Ref, ShardQuery, Whole
from enricher.pipeline.batch import Batch, Destination
from enricher.pipeline.scan.checkpoints import rough_size
from enricher.pipeline.scan.jobs import TagJob, Verdict
from enricher.pipeline.state import failures


@dataclass(frozen=True)
class CopyJob:
    """The job of copying an index. A document is done once its copy is equal and has fresh tags."""

    original: TagJob
    destination: Destination
    whole_copy: Whole
    # For each document on its way: the version of its copy when it was found wanting.
    _wanting: dict[Ref, int | None] = field(default_factory=dict)

    def shard_query(self, shard: int | None) -> ShardQuery:
        return ShardQuery(self.original.index, shard, Whole.of(self.original.index))

    def judge(self, originals: Sequence[Document]) -> list[Verdict]:
        refs = [each.ref for each in originals]
        copies = documents.fetch(
            self.original.cluster, self.destination.index, refs, self.whole_copy
        )
        verdicts = []
        for document, copy in zip(originals, copies, strict=True):
            wanted = copy is None or not self._matches(document, copy)
            if wanted:
                self._wanting[document.ref] = copy.ref.seq_no if copy else None
            else:
                self._wanting.pop(document.ref, None)
            verdicts.append(Verdict(document.ref, rough_size(document), wanted))
        return verdicts

    def _matches(self, document: Document, copy: Document) -> bool:
        profile = self.original.profile
        spelled = {
            exact.dumps(profile.output.removed_from(each.source), each.source)
            for each in (document, copy)
        }
        return (
            len(spelled) == 1
            and (document.ref.routing, document.version) == (copy.ref.routing, copy.version)
            and not profile.needs_tags(copy.source, self.original.redo)
        )

    def batch(self, refs: Sequence[Ref]) -> Batch:
        return replace(self.original.batch(refs), destination=self.destination)

    def unfinished(self, refs: Sequence[Ref]) -> list[Ref]:
        """Returns the refs whose copy has not been written since it was found wanting.

        Whether a written copy is right is left to the verifying round.
        """
        cluster = self.original.cluster
        asked = [ref for ref in refs if ref in self._wanting]
        copies = documents.fetch(cluster, self.destination.index, asked, ())
        unwritten = [
            ref
            for ref, copy in zip(asked, copies, strict=True)
            if copy is None or self._wanting[ref] == copy.ref.seq_no
        ]
        unmoved = self.original.unmoved(unwritten)
        still = failures.unrecorded(cluster, self.original.profile, self.batch(()), unmoved)
        for ref in set(asked) - set(still):
            del self._wanting[ref]
        return still
