"""The product as it runs in production: watchers and a worker, on a broker, as real processes."""

import os
from contextlib import ExitStack
from pathlib import Path

import redis

from enricher.broker.celery_app import celery_app
from enricher.settings import Settings
from tests.support.product import PATIENCE, alive, wait_until

_READY = {"watch": "Watching", "worker": "workers are ready"}
_SETTINGS = {
    "ENRICHER_RESEND_AFTER": "3",
    "ENRICHER_TAKEOVER_AFTER": "2",
    # A queue that two children empty within the shortened time-out.
    "ENRICHER_BATCHES_IN_FLIGHT": "12",
}
_CHILDREN = 2


class Deployment:
    """`without` names a rule that `sabotage/sitecustomize.py` takes out of every process."""

    def __init__(self, site, index, broker_url, without=None):
        self.watchers = []
        self.worker = None
        self._site = site
        self._index = index
        self._without = without
        self._stack = ExitStack()
        self._redis = self._stack.enter_context(redis.Redis.from_url(broker_url))
        self._queue = site.environment["ENRICHER_QUEUE"]
        self._celery = celery_app(Settings(broker=broker_url, queue=self._queue))
        self._stack.callback(self._celery.close)
        self._started = []
        self._environment = _SETTINGS | {"ENRICHER_BROKER": broker_url}
        if without:
            paths = [str(Path(__file__).with_name("sabotage")), os.environ.get("PYTHONPATH")]
            self._environment |= {
                "FAULTS_WITHOUT": without,
                "PYTHONPATH": os.pathsep.join(filter(None, paths)),
            }

    def __enter__(self):
        return self

    def __exit__(self, *error):
        return self._stack.__exit__(*error)  # After an error, each service prints its log.

    def revive(self):
        """Starts what was killed. A process that ended by itself fails the run."""
        self.check_running()
        starting = []
        if self.worker is None:
            self.worker = self._start("worker", "--workers", _CHILDREN)
            starting.append((self.worker, "worker"))
        if not self.watchers:
            self.watchers.append(self._start("watch", self._index))
            starting.append((self.watchers[0], "watch"))
        for service, command in starting:
            self._wait_for(service, command)

    def add_watcher(self):
        self.watchers.append(self._start("watch", self._index))
        self._wait_for(self.watchers[-1], "watch")

    def _start(self, *arguments):
        service = self._stack.enter_context(self._site.service(*arguments, **self._environment))
        self._started.append(service)
        return service

    def _wait_for(self, service, command):
        service.wait_for(_READY[command])
        assert not self._without or f"without the {self._without}" in service.log, service.log

    def check_running(self):
        for each in filter(None, [self.worker, *self.watchers]):
            assert each.process.poll() is None, f"A process ended by itself:\n{each.log}"

    def kill_watcher(self, watcher):
        self.check_running()
        self.watchers.remove(watcher)
        watcher.kill()

    def kill_worker(self):
        """Only the parent is killed: its children must not stay behind."""
        self.check_running()
        worker, self.worker = self.worker, None
        family = worker.family()
        self._stack.callback(lambda: [each.kill() for each in alive(family)])
        worker.process.kill()
        worker.process.wait(PATIENCE)
        wait_until(lambda: not alive(family), "a killed worker's children to end")

    def children(self):
        return alive(self.worker.family()[1:])

    def cursors(self):
        """The watchers' record, empty until there is one."""
        state = self._site.environment["ENRICHER_STATE_INDEX"]
        self._site.ask("POST", f"/{state}/_refresh")
        body = {"query": {"term": {"kind": "cursors"}}, "version": True}
        hits = self._site.ask("POST", f"/{state}/_search", body)["hits"]["hits"]
        return hits[0]["_source"] | {"version": hits[0]["_version"]} if hits else {}

    def owner(self):
        """The running watcher that is working on the index, if one is."""
        name = self.cursors().get("owner") or ""
        return next((each for each in self.watchers if f":{each.process.pid}:" in name), None)

    def queued(self):
        return sum(self._redis.llen(f"{self._queue}.{each}") for each in ("live", "backlog"))

    def held(self):
        """How many batches the worker has taken and not finished; None if it does not say."""
        with self._celery.connection_for_write() as connection:
            asked = self._celery.control.inspect(timeout=10, limit=1, connection=connection)
            answers = [asked.reserved(), asked.active()]
        return sum(len(*each.values()) for each in answers) if all(answers) else None

    def is_at_rest(self):
        """Whether the product has nothing more to do, so that what is stale now stays stale."""
        self.check_running()
        cursors = self.cursors().get("shards", {})
        if self.queued() or self.held() != 0:
            return False
        return all(
            (cursor := cursors.get(shard))
            and cursor["live"] == primary["seq_no"]["max_seq_no"]
            and cursor["backlog"] >= cursor["backlog_end"]
            for shard, primary in self.primaries().items()
        )

    def primaries(self):
        """The stats of each shard's primary."""
        stats = self._site.ask("GET", f"/{self._index}/_stats/docs", level="shards")
        shards = stats["indices"][self._index]["shards"].items()
        return {n: each for n, copies in shards for each in copies if each["routing"]["primary"]}

    def logged(self, words):
        return sum(each.log.count(words) for each in self._started)
