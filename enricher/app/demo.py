"""The demo's index: documents in, through the real watcher and workers, and their tags out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from pydantic import SecretStr

from enricher.engine import documents, indices, writes
from enricher.engine.cluster import Json, connect
from enricher.engine.documents import Ref
from enricher.engine.errors import Outcome
from enricher.enrichment.output_fields import tagged_query
from enricher.files import Document
from enricher.pipeline.batch import Queue
from enricher.pipeline.clock import Every, SystemClock
from enricher.pipeline.setup import init
from enricher.pipeline.watch.index_watcher import Watch
from enricher.pipeline.watch.watcher import Watcher
from enricher.settings import Settings
from enricher.text.fields import DEFAULT_FIELDS, field_values

_BULK_CHARACTERS = 2_000_000
_LONGEST_ID = 512  # bytes: the engine's limit


class Showcase:
    index = "demo"

    def __init__(self, url: str, choices: init.Choices) -> None:
        # Built without reading the environment, whose settings are for the user's real cluster.
        self.settings = Settings.model_construct(url=SecretStr(url))
        self.cluster = connect(self.settings)
        self.count = 0
        fields = choices.fields or DEFAULT_FIELDS
        mappings = {
            "dynamic": False,
            "properties": {name: {"type": "text", "analyzer": "english"} for name in fields},
        }
        body = {"settings": {"index.number_of_replicas": 0}, "mappings": mappings}
        indices.create(self.cluster, self.index, body)
        planned = init.plan(self.cluster, self.index, replace(choices, fields=fields))
        self.profile = init.apply(self.cluster, planned).profile
        self._clock = SystemClock()
        self._ids: list[str] = []

    def tag(
        self,
        queue: Queue,
        found: Iterable[Document],
        progress: Callable[[int, int], None],
        on_error: Callable[[str], None],
    ) -> None:
        """Indexes the documents under a running watcher, and returns when all have tags."""
        watcher = self._watcher(queue)
        watcher.step()
        pending: list[writes.Write] = []
        size = 0
        for document in found:
            if not 0 < len(document.id.encode(errors="replace")) <= _LONGEST_ID:
                on_error(f"The id {document.id[:60]!r} is empty or too long to index. Change it.")
                continue
            pending.append(writes.create(Ref(document.id, None, 0), self._source(document)))
            size += sum(map(len, pending[-1].lines))
            if size > _BULK_CHARACTERS:
                self._index(pending, on_error)
                pending, size = [], 0
                watcher.step()
        self._index(pending, on_error)
        counting = Every(self._clock, 0.5)
        done = 0
        while done < self.count:
            if not watcher.step():
                self._clock.sleep(self.settings.poll_interval)
            if counting.due():
                done = documents.count(self.cluster, self.index, tagged_query(self.profile))
                progress(done, self.count)
        watcher.release()

    def keep_tagging(self, queue: Queue, between_steps: Callable[[], None]) -> None:
        self._watcher(queue).run(between_steps)

    def _watcher(self, queue: Queue) -> Watcher:
        return Watcher(Watch(self.cluster, self._clock, self.settings), queue, [self.profile])

    def _source(self, document: Document) -> Json:
        """Only the text: whatever else a file holds could clash with the mapping, or with us."""
        named = [*self.profile.fields, *filter(None, [self.profile.language_field])]
        values = {name: field_values(document.source, [name]) for name in named}
        return {name: each[0] if len(each) == 1 else each for name, each in values.items() if each}

    def _index(self, pending: Sequence[writes.Write], on_error: Callable[[str], None]) -> None:
        results = writes.send(self.cluster, self.index, pending)
        for write, result in zip(pending, results, strict=True):
            if result.outcome is Outcome.WRITTEN:
                self.count += 1
            elif result.outcome is Outcome.SUPERSEDED:
                on_error(f"The id {write.ref.id!r} is used twice; the first document was kept.")
            else:
                on_error(f"Document {write.ref.id!r} was not indexed: {result.reason}.")
        self._ids += [
            write.ref.id
            for write, result in zip(pending, results, strict=True)
            if result.outcome is Outcome.WRITTEN and len(self._ids) < 1000
        ]

    def tagged(self, most: int) -> list[tuple[str, list[str]]]:
        """The first documents' ids and keyphrases, as the index now holds them."""
        refs = [Ref(id, None, 0) for id in self._ids[:most]]
        found = documents.fetch(self.cluster, self.index, refs, [self.profile.target])
        return [(each.ref.id, each.source.get(self.profile.target, [])) for each in found if each]
