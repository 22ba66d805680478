"""The demo's index: documents in, through the real watcher and workers, and their tags out."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.resources import as_file, files
from itertools import chain, count, islice
from pathlib import Path

from enricher.app.connection import private_cluster
from enricher.app.field_check import FieldCheck
from enricher.app.learn import boilerplate_examples, summary
from enricher.broker.embedded_workers import EmbeddedWorkers, embedded_workers
from enricher.engine import documents, indices, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.engine.errors import Outcome
from enricher.engine.indices import Index
from enricher.enrichment.choices import Choices
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.files import Record, read_documents
from enricher.local.models import install_model
from enricher.pipeline.clock import Clock, Every
from enricher.pipeline.setup import init
from enricher.pipeline.watch.index_watcher import WatchContext
from enricher.pipeline.watch.watcher import Watcher
from enricher.settings import Settings
from enricher.subjects.encoders.choice import needed_folders
from enricher.text.fields import prose_values
from enricher.text.models import resolve_languages
from enricher.types import Json, OnError, Progress

log = logging.getLogger(__name__)

INDEX = "demo"
# How many documents are checked for a source field before anything starts.
_LOOKED_AT_FIRST = 1000
# About the most characters that are indexed in one request.
_BULK_CHARACTERS = 2_000_000
_LONGEST_ID = 512  # bytes: the engine's limit


@contextmanager
def documents_of(
    paths: Sequence[Path], choices: Choices, encoding: str, on_error: OnError
) -> Iterator[Iterator[Record]]:
    """The files' documents, or the samples. A wrong file fails now, before any download."""
    config, problems = choices.config(), list[str]()
    with as_file(files("enricher.local") / "data/samples.jsonl") as samples:
        records = read_documents(
            paths or [samples], problems.append, encoding=encoding, fields=config.input_fields
        )
        first = list(islice(records, _LOOKED_AT_FIRST))
        if not first:
            raise EnricherError(
                problems[0] if problems else "The files hold no documents. Name others."
            )
        check = FieldCheck(config.fields, [])
        for each in first:
            check.see(each, has_text=False)
        check.require_some()
        yield chain(first, records) if paths else map(_as_crawled, first, count(1))
    for problem in problems:
        on_error(problem)


def _as_crawled(sample: Record, number: int) -> Record:
    """A sample with a site's footer, for learning to take out."""
    footer = (
        f"Issue {number} of our weekly newsletter. Read the privacy policy and cookie settings."
    )
    return Record(sample.id, sample.source | {"text": f"{sample.source['text']}\n\n{footer}"})


@contextmanager
def started(choices: Choices, workers: int | None) -> Iterator["Demo"]:
    """A private OpenSearch with an empty index, its profile, and running workers."""
    options = choices.config().options
    for code in dict.fromkeys(["en", options.language, *options.languages]):
        if code != "auto":
            install_model(code)
    needed_folders(resolve_languages(options))  # A missing one fails now.
    log.info("Starting a private OpenSearch.")
    with private_cluster() as (settings, cluster):
        fields = choices.config().fields
        text = {"type": "text", "analyzer": "english"}
        mappings = {"dynamic": False, "properties": dict.fromkeys(fields, text)}
        indices.create(
            cluster, INDEX, {"settings": {"index.number_of_replicas": 0}, "mappings": mappings}
        )
        profile = init.apply(
            cluster, init.plan(cluster, INDEX, replace(choices, fields=fields, learn=False))
        ).profile
        with embedded_workers(settings, workers) as queue:
            queue.serve([profile])
            queue.keep_running()
            yield Demo(settings, cluster, profile, queue, choices.learn is not False)


class Demo:
    """The demo's index, with a watcher and workers on it."""

    def __init__(
        self,
        settings: Settings,
        cluster: Cluster,
        profile: Profile,
        queue: EmbeddedWorkers,
        learns: bool,
    ) -> None:
        self.settings, self.cluster, self.profile, self._queue = settings, cluster, profile, queue
        self._clock, self._learns = Clock(), learns
        self.ids: list[str] = []

    def tag(self, records: Iterable[Record], progress: Progress, on_error: OnError) -> None:
        """Indexes the documents, learns them, and returns when a watcher has had all tagged."""
        pending: list[writes.Write] = []
        size = 0
        for document in records:
            if not 0 < len(document.id.encode(errors="replace")) <= _LONGEST_ID:
                on_error(f"The id {document.id[:60]!r} is empty or too long to index. Change it.")
                continue
            pending.append(writes.create(Ref(document.id, None, 0), self._source(document)))
            size += sum(map(len, pending[-1].lines))
            if size > _BULK_CHARACTERS:
                self._index(pending, on_error)
                pending, size = [], 0
        self._index(pending, on_error)
        if self._learns and self.ids:
            self.profile = init.apply(
                self.cluster, init.plan(self.cluster, INDEX, Choices(learn=True))
            ).profile
        watcher = self._watcher()
        counting = Every(self._clock, 0.5)
        done = 0
        while done < len(self.ids):
            if not watcher.step():
                self._clock.sleep(self.settings.poll_interval)
            if counting.due():
                done = documents.count(
                    self.cluster, [Index(INDEX, "")], self.profile.output.tagged_query
                )
                progress(done, len(self.ids))
        watcher.release()

    def keep_tagging(self, *chores: Callable[[], None]) -> None:
        def between_steps() -> None:
            for chore in (*chores, self._queue.keep_running):
                chore()

        self._watcher().run(between_steps)

    def _watcher(self) -> Watcher:
        return Watcher(
            WatchContext(self.cluster, self._clock, self.settings), self._queue, [self.profile]
        )

    def _source(self, document: Record) -> Json:
        """The document's text alone: whatever else it holds could clash with the mapping."""
        values = {name: prose_values(document.source, [name]) for name in self.profile.input_fields}
        return {name: each[0] if len(each) == 1 else each for name, each in values.items() if each}

    def _index(self, pending: Sequence[writes.Write], on_error: OnError) -> None:
        results = writes.send(self.cluster, INDEX, pending)
        for write, result in zip(pending, results, strict=True):
            if result.outcome is Outcome.WRITTEN:
                self.ids.append(write.ref.id)
            elif result.outcome is Outcome.SUPERSEDED:
                on_error(f"The id {write.ref.id!r} is used twice; the first document was kept.")
            else:
                on_error(f"Record {write.ref.id!r} was not indexed: {result.reason}.")

    def learnt(self) -> Json:
        """What the profile has learnt, with examples."""
        covered = indices.resolve(self.cluster, INDEX)
        return summary(self.profile, boilerplate_examples(self.cluster, self.profile, covered))

    def tagged(self, most: int) -> list[tuple[str, list[str]]]:
        """The first documents' ids and keyphrases, as the index now holds them."""
        refs = [Ref(id, None, 0) for id in self.ids[:most]]
        stored = documents.fetch(self.cluster, INDEX, refs, [self.profile.output.target])
        return [
            (each.ref.id, each.source.get(self.profile.output.target, []))
            for each in stored
            if each
        ]
