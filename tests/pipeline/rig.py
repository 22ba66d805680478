"""The pipeline in one process, on a real cluster, with a queue and a clock that tests control."""

import json
from collections import deque
from dataclasses import replace

from pydantic import SecretStr

from enricher import Extractor
from enricher.app import coverage
from enricher.engine import indices
from enricher.engine.clients import Response
from enricher.engine.cluster import connect
from enricher.enrichment.choices import Choices
from enricher.pipeline.backfill import in_place
from enricher.pipeline.backfill.rounds import Rounds
from enricher.pipeline.scan.dispatch import Dispatcher
from enricher.pipeline.setup import init
from enricher.pipeline.state import cursors, profiles
from enricher.pipeline.watch.index_watcher import WatchContext
from enricher.pipeline.watch.watcher import Watcher
from enricher.pipeline.write.worker import Worker
from enricher.settings import Settings
from tests.support.product import wait_until

PUMP = {"text": "The heat pump failed."}
WALL = {"text": "Sea walls were raised."}


def many(count, start=0):
    return {
        str(n): {"text": f"The heat pump failed on day {n}.", "n": n}
        for n in range(start, start + count)
    }


def keys(text):
    return [each.key for each in Extractor(language="en").extract(text).keyphrases]


class Clock:
    def __init__(self):
        self.time = 0.0
        self.on_sleep = lambda: None

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds
        self.on_sleep()


class Queue:
    why_silent = "Is a worker running?"

    def __init__(self):
        self.waiting = {"live": deque(), "backlog": deque()}
        self.sent = []

    def send(self, batch, priority):
        self.waiting[priority].append(batch)
        self.sent.append(batch)

    def depth(self, priority):
        return len(self.waiting[priority])

    def wipe(self):
        for each in self.waiting.values():
            each.clear()


class Rig:
    """`intercept` sees each request first, and may answer it in the engine's place."""

    def __init__(self, site, settings=None):
        self.site = site
        self.settings = settings or Settings(
            url=SecretStr(site.url), state_index=site.environment["ENRICHER_STATE_INDEX"]
        )
        real = self.real = connect(self.settings)
        self.requests = []
        self._new_only = []
        self.intercept = lambda request: None

        def client(request):
            self.requests.append(request)
            return self.intercept(request) or real.client(request)

        self.cluster = replace(real, client=client)
        self.clock = Clock()
        self.queue = Queue()
        self.worker = Worker(self.cluster, Clock())

    def tune(self, **settings):
        self.settings = self.settings.model_copy(update=settings)

    def init(self, name, *, options=None, **choices):
        wanted = {"language": "en"} | (options or {})
        chosen = Choices(wanted, **{"learn": False, "afresh": True} | choices)
        return init.apply(self.cluster, init.plan(self.cluster, name, chosen)).profile

    def watcher(self, *watched, new_only=False):
        made = Watcher(
            WatchContext(self.cluster, self.clock, self.settings, new_only), self.queue, watched
        )
        self._new_only += [made] * new_only
        return made

    def work(self, *priorities):
        for priority in priorities or self.queue.waiting:
            while self.queue.waiting[priority]:
                self.worker.enrich(self.queue.waiting[priority].popleft())

    def step(self, watcher, times=1, seconds=0.5):
        for _ in range(times):
            self.clock.time += seconds
            watcher.step()

    def until(self, watcher, condition, work=True):
        def step():
            self.step(watcher)
            if work:
                self.work()
            return condition()

        wait_until(step, "the watcher", patience=30)

    def cursors(self, profile, name):
        (index,) = indices.resolve(self.cluster, name)
        return cursors.load(self.cluster, profile, index)

    def settle(self, watcher, profile, *names):
        """Until the stored cursors have passed every write."""

        def caught_up(name):
            stored = self.cursors(profile, name)
            shards = self.site.ask("GET", f"/{name}/_stats", level="shards")["indices"]
            backlog = any(each.has_backlog for each in stored.shards.values())
            return (
                (watcher in self._new_only or not backlog)
                and stored.owner is None
                and {
                    int(shard): copy["seq_no"]["max_seq_no"]
                    for index in shards.values()
                    for shard, copies in index["shards"].items()
                    for copy in copies
                }
                == {shard: each.live for shard, each in stored.shards.items()}
            )

        self.until(watcher, lambda: all(map(caught_up, names or [profile.name])))

    def rounds(self, profile, rate=None):
        """Its workers run whenever it sleeps."""
        self.clock.on_sleep = self.work
        dispatcher = Dispatcher(self.queue, "backlog", self.clock, self.settings, rate)
        return Rounds(self.cluster, self.clock, dispatcher, profile, 0.25)

    def backfill(self, name, progress=lambda done, total: None, rate=None, **request):
        scope = profiles.scope(self.cluster, name)
        rounds = self.rounds(scope.profile, rate)
        return in_place.backfill(rounds, scope, in_place.Request(**request), progress)

    def status(self, name):
        self.site.ask("POST", f"/{name}/_refresh")
        (found,) = coverage.status(self.cluster, profiles.scope(self.cluster, name))
        return found


def put_raw(site, index, id, body):
    """Indexes a source byte for byte."""
    headers = {"content-type": "application/json"}
    answer = site.http.put(f"/{index}/_doc/{id}?refresh=true", content=body, headers=headers)
    assert answer.is_success, answer.text


def answer(body, status=200):
    """A response for an intercept to give."""
    return Response(status, {}, json.dumps(body).encode())


def is_write_to(request, index):
    return request.path == f"/{index}/_bulk"


def is_rewrite_of(request, index):
    """The whole write itself, and not the check before it."""
    return is_write_to(request, index) and b'"external_gte"' in request.body


def once(matches, action):
    """An intercept that acts just before the first matching request."""
    pending = [action]

    def intercept(request):
        return pending.pop()() if pending and matches(request) else None

    return intercept
