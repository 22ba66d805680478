"""Writing a document whole without raising its version, so that its owner's versions still hold.

Only `version_type=external_gte` can do that, and the engine takes no `if_seq_no` beside it. It
refuses the write if the version has risen, but not if the owner has written another text at the
same version, or has deleted the document and the engine has forgotten that. Three steps stand in
for the missing guard:

1. Just before the write, the primary is asked whether the document is still the one that was read.
2. A write whose check has grown old is not sent.
3. In the same request, and directly before it, an update that changes nothing returns the document.
   If that is another one after all, or none, the write is undone.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from enricher.engine import exact, writes
from enricher.engine.cluster import Cluster, halving
from enricher.engine.documents import Document, Ref, address
from enricher.engine.errors import EngineError, Outcome
from enricher.engine.indices import Index
from enricher.engine.writes import Result
from enricher.types import Json

# A check holds for this share of the time for which the index remembers a delete,
_SHARE_OF_GC_DELETES = 0.1
# but for at least these seconds, or a busy engine would never answer in time.
_LEAST_CHECK_LIFE = 1.0

_OLD_CHECK = Result(Outcome.BUSY, "the engine was too slow to confirm that nothing had changed")
_LOST_RACE = Result(Outcome.SUPERSEDED)


@dataclass(frozen=True)
class Rewrite:
    """A write that puts `text` in place of the document that was `read`, at `version`."""

    read: Document
    text: str
    version: int

    @property
    def ref(self) -> Ref:
        return self.read.ref

    @property
    def lines(self) -> tuple[str, ...]:
        place = address(self.ref)
        versioned = place | {"version": self.version, "version_type": "external_gte"}
        looking = json.dumps({"update": place}), '{"doc":{},"_source":true}'
        return *looking, json.dumps({"index": versioned}), self.text


@dataclass(frozen=True)
class Mistake:
    """A write of ours that `landed` on a document that had changed after all.

    `lost` is the source that it replaced, or None if it brought a deleted document back.
    """

    landed: Document
    lost: str | None


def rewrite(document: Document, source: Json) -> Rewrite:
    """Returns the write that gives a document a new source and keeps its version."""
    return Rewrite(document, exact.dumps(source, document.source), document.version)


def send(
    cluster: Cluster,
    index: Index,
    rewrites: Sequence[Rewrite],
    now: Callable[[], float],
    undo: Callable[[Mistake], None],
) -> list[Result]:
    """Returns a result for each rewrite, in order. `undo` is called at once for each mistake."""
    sending = partial(_send, cluster, index, now, undo)
    return [each for group in writes.requests(rewrites) for each in halving(sending, group)]


def _send(
    cluster: Cluster,
    index: Index,
    now: Callable[[], float],
    undo: Callable[[Mistake], None],
    rewrites: Sequence[Rewrite],
) -> list[Result]:
    deadline = now() + max(_LEAST_CHECK_LIFE, _SHARE_OF_GC_DELETES * index.gc_deletes)
    # An update is denied to a user who sees only part of a document, who must not write it whole.
    results = writes.send(cluster, index.name, [writes.update(each.read, {}) for each in rewrites])
    unchanged = {
        at: each for at, each in enumerate(rewrites) if results[at].outcome is Outcome.WRITTEN
    }
    if not unchanged or now() > deadline:
        return [_OLD_CHECK if at in unchanged else each for at, each in enumerate(results)]
    try:
        # With no `filter_path`, under which the engine would respell the sources that it returns.
        replies = writes.bulk(cluster, index.name, unchanged.values())
    except EngineError as error:
        if error.status != 413 or len(rewrites) > 1:
            raise
        return [writes.TOO_LARGE]
    for (at, each), before, written in zip(
        unchanged.items(), replies[::2], replies[1::2], strict=True
    ):
        results[at] = writes.result(cluster, written)
        if results[at].outcome is Outcome.WRITTEN and (mistake := _mistake(each, before, written)):
            undo(mistake)
            results[at] = _LOST_RACE
    return results


def _mistake(sent: Rewrite, before: Json, written: Json) -> Mistake | None:
    """Returns the mistake if the write replaced another document than the one that was read."""
    ref = sent.ref._replace(seq_no=written["_seq_no"])
    landed = Document(ref, written["_primary_term"], {}, sent.version)
    if written["result"] == "created":
        return Mistake(landed, None)
    if "get" not in before or _is_same(sent.read, before["get"]):
        return None
    replaced = before["get"]["_source"]
    lost = exact.dumps(replaced, replaced)
    # Another worker, or the engine's own second attempt, may have made this very write.
    return Mistake(landed, lost) if lost != sent.text else None


def _is_same(read: Document, replaced: Json) -> bool:
    """Whether the document that the write replaced is the one that was read.

    The source is compared too, as an index that was created again repeats the numbers.
    """
    numbers = replaced["_seq_no"], replaced["_primary_term"]
    is_changed = bool(read.source) and read.source != replaced["_source"]
    return numbers == (read.ref.seq_no, read.primary_term) and not is_changed
