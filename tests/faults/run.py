"""One fault run: an index, its writers and the product, from loading to the audit."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from enricher import Vocabulary
from tests.faults.audit import audit, changed_versions, every_hit, recorded_failures, shaping
from tests.faults.deployment import Deployment
from tests.faults.texts import distinct_texts
from tests.faults.writers import Writer
from tests.support.product import PATIENCE, Site, wait_until

_SHARDS = 3
# Shorter than a paused worker sleeps, so that it wakes to find deletes forgotten.
_FORGETFUL = {"gc_deletes": "1s"}
WRITERS = ("external_gte", "external", "internal", "internal")
# Documents a second. Tagging that is slower than this is taken for a hang.
_SLOWEST = 200
_MAPPINGS = {
    "dynamic": False,
    "properties": {
        "title": {"type": "text"},
        "body": {"type": "text"},
        "era": {"type": "long"},
        "spelled.release": {"type": "keyword"},
        "spelled.times.at": {"type": "date", "format": "epoch_second"},
    },
}


@contextmanager
def fault_run(
    node, broker, *, seed, documents, without=None, settings=None, flags=(), writers=WRITERS
):
    """Yields once the product is up and the writers are at work. `flags` are for `init`."""
    with ExitStack() as stack:
        site = stack.enter_context(closing(Site(node.url)))
        run = Run(node, broker, site, seed, documents, without, settings, writers)
        for writer in run.writers:
            stack.callback(writer.http.close)
        stack.enter_context(run.product)
        pool = stack.enter_context(ThreadPoolExecutor(len(writers)))
        stack.callback(run.stopping.set)
        run.start(pool, flags)
        yield run


class Run:
    """The seed fixes the writes and the faults. How they interleave is up to the machine."""

    def __init__(self, node, broker, site, seed, documents, without, settings, writers):
        self.node = node
        self.broker = broker
        self.chance = random.Random(seed)
        self.stopping = threading.Event()
        self.site = site
        settings = _FORGETFUL | (settings or {})
        self.index = site.create(shards=_SHARDS, settings=settings, mappings=_MAPPINGS)
        self.product = Deployment(site, self.index, broker.url, without)
        texts = distinct_texts(documents)
        self.writers = [
            Writer(node.url, self.index, f"w{number}", seed, texts, versioning)
            for number, versioning in enumerate(writers)
        ]
        self.blocked = []
        self._writing = []
        self._documents = documents
        self._patience = 3 * PATIENCE + documents // _SLOWEST
        self._began = time.monotonic()

    def start(self, pool, flags):
        """The first faults strike while the watcher has both a backlog and new writes."""
        self._keeps_versions = "--ignore-versions" not in flags
        share = self._documents // len(self.writers)
        loading = pool.map(lambda writer: writer.load(share), self.writers)
        is_plain = "--learn" not in flags
        loading = loading if is_plain else list(loading)
        usual = "--fields", "title,body", "--language", "en"
        self.site.enricher("init", self.index, *usual, *flags, *["--no-learn"] * is_plain)
        list(loading)
        self.product.revive()
        self._writing = [pool.submit(writer.run, self.stopping) for writer in self.writers]
        self._say(f"writing among {self._documents:,} documents")

    def suffer(self, fault):
        self.let_writers_work(self.chance.randint(1, 3))
        self._say(fault.__name__.replace("_", " "))
        fault(self)
        self.product.revive()
        self._wait_for_recovery()

    def let_writers_work(self, steps):
        goals = {writer: writer.steps + steps for writer in self.writers}
        self.wait(lambda: all(each.steps >= goal for each, goal in goals.items()), "the writers")

    def wait(self, condition, what):
        """Gives up at once if a writer or one of the product's processes has ended."""

        def holds():
            for each in self._writing:
                assert not each.done(), f"A writer stopped: {each.result()}"
            self.product.check_running()
            return condition()

        wait_until(holds, what, self._patience)

    def _wait_for_recovery(self):
        """Otherwise the next kill would cure a process that this fault had left hanging."""
        era = self.writers[0].era + 1
        for writer in self.writers:
            writer.era = era
        tagged = [{"term": {"era": era}}, {"exists": {"field": "keyphrases_meta.status"}}]
        body = {"query": {"bool": {"filter": tagged}}}
        self.wait(
            lambda: self.site.http.post(f"/{self.index}/_count", json=body).json().get("count"),
            "a document written after the fault to be tagged",
        )

    def seen_by_writers(self):
        return [finding for writer in self.writers for finding in writer.findings]

    def finish(self):
        """Stops the writers, lets the product come to rest, and returns all that is wrong."""
        self.stopping.set()
        writing, self._writing = self._writing, []
        for each in writing:
            each.result()
        if self.blocked:
            self._say("backfill")
            broker = "--broker", self.broker.url
            self.site.enricher("backfill", self.index, *broker, patience=self._patience)
        self._say("waiting for rest")
        self.wait(self.product.is_at_rest, "the product to come to rest")
        model = {id: source for writer in self.writers for id, source in writer.model.items()}
        hits = every_hit(self.site, self.index)
        options = {"vocabulary": Vocabulary(self.blocked), **shaping(self.site)}
        findings = self.seen_by_writers() + audit(
            model, hits, recorded_failures(self.site), **options
        )
        if self._keeps_versions:
            versions = {id: v for writer in self.writers for id, v in writer.versions.items()}
            findings += changed_versions(versions, hits)
        self._say(f"writes: {dict(self.counts())}")
        noted = ("A worker died", "batches again", "over from the silent", "Waiting to try again")
        noted += ("write was undone", "Learning the collection")
        self._say(f"log lines: { {words: self.product.logged(words) for words in noted} }")
        self._say(f"audited {len(hits):,} documents: {dict(tally(findings)) or 'nothing wrong'}")
        return findings

    def counts(self):
        return sum((writer.counts for writer in self.writers), Counter())

    def _say(self, what):
        print(f"{time.monotonic() - self._began:6.1f} s  {what}", flush=True)


def tally(findings):
    """The number of documents for each kind of finding."""
    return Counter(what for what, _ in {finding[:2] for finding in findings})
