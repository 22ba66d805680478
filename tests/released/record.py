"""Runs a release against a private OpenSearch and Valkey, and writes what it left to `recorded/`.

python -m tests.released.record PATH/TO/THE/RELEASE/.venv/bin/enricher
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from redis import Redis

from enricher.local.opensearch import DEFAULT_VERSION, private_node
from enricher.local.server import free_port
from tests.released import observed, snapshots, texts
from tests.support.environment import clean_environment
from tests.support.product import Site, wait_until
from tests.support.servers import private_valkey

ENRICH = """
import json, sys
from enricher import KeyphraseIndex
index = KeyphraseIndex(sys.argv[1])
print(json.dumps({id: each | index.enrich(each) for id, each in json.loads(sys.argv[2]).items()}))
"""


class Release:
    """The release's programs, aimed at a site. They run in `folder`, away from this checkout."""

    def __init__(self, executable, site, folder):
        self.executable, self.site, self.folder = executable, site, folder

    def _start(self, command, environment, **options):
        environment = os.environ | self.site.environment | environment
        return subprocess.Popen(
            list(map(str, command)), env=environment, cwd=self.folder, **options
        )

    def _output(self, command, environment):
        with self._start(command, environment, stdout=subprocess.PIPE, text=True) as process:
            printed = process.communicate()[0]
        assert process.returncode == 0, command
        return printed

    def run(self, *arguments, **environment):
        return self._output([self.executable, *arguments], environment)

    def python(self, *arguments):
        return json.loads(self._output([self.executable.with_name("python"), "-P", *arguments], {}))

    @contextmanager
    def running(self, *arguments, until=signal.SIGTERM, **environment):
        with self._start([self.executable, *arguments], environment) as process:
            try:
                yield
            finally:
                process.send_signal(until)


def write(name, value):
    text = json.dumps(value, indent=1, ensure_ascii=False)
    (texts.RECORDED / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def record_tagged(release):
    """Five profiles at rest, each with its documents. Returns what they show of the surface."""
    site = release.site
    release.run("train", observed.labelled_file(release.folder, 40), "--output", texts.SCORER)
    flags = texts.init_flags(release.folder)
    mixed = {"properties": {"headline": {"type": "keyword"}}}
    news, notes, counted, fitted, ingested = (site.create(each, mappings=mixed) for each in flags)
    few = texts.reports(3)
    for index, sources in {news: texts.NEWS, notes: texts.NOTES, fitted: few}.items():
        site.put(index, sources)
    site.put(counted, texts.reports(12))
    for suffix, each in flags.items():
        release.run("init", site.name(suffix), *each)
    site.put(news, texts.OWN_VALUE)
    site.put(ingested, release.python("-c", ENRICH, ingested, json.dumps(few)))
    release.run("backfill", news, "--workers", 1)
    site.put(news, texts.TIMED_OUT)
    release.run("backfill", news, "--workers", 1, ENRICHER_EXTRACTION_TIMEOUT="0.00001")

    def at_rest():
        rows = json.loads(release.run("status", news, notes, counted, fitted, "--json"))["indices"]
        return all((row["stale"], row["lag"], row["watcher"]) == (0, 0, None) for row in rows)

    with release.running("run", news, notes, counted, fitted, "--workers", 1):
        wait_until(at_rest)
    write("tagged", snapshots.take(site, flags))
    return {"printed from a cluster": observed.printed_from_cluster(release.run, site)}


def record_interrupted(release, broker):
    """A watcher, a forced backfill and a copy, each stopped with a message still queued."""
    site, redis = release.site, Redis.from_url(broker)
    site.environment |= {"ENRICHER_BROKER": broker, "ENRICHER_BATCH_DOCUMENTS": "2"}
    watched, forced, original = map(site.create, ("watched", "forced", "original"))
    for index in (watched, forced, original):
        site.put(index, texts.reports(2 if index == watched else 12))
        release.run("init", index, "--language", "en")

    def message():
        (queue,) = wait_until(lambda: redis.keys(f"{site.prefix}.*"))
        found = json.loads(redis.lindex(queue, -1))
        found["headers"]["origin"] = "gen1@host"  # Celery names the machine there.
        return queue.decode(), found

    def some_done(kind):
        records = site.sources(snapshots.state_index(site))
        done = [each["done"] for key, each in records.items() if key.startswith(kind)]
        return any(shards.get("0", [-1])[0] >= 0 for each in done for shards in each.values())

    @contextmanager
    def worker():
        port = free_port()
        with release.running("worker", "--workers", 1, "--metrics-port", port):
            wait_until(lambda: observed.fetch(port, "/healthz"))
            yield

    messages = {}
    # Killed, a copy leaves its permit behind.
    copy = ("backfill", original, "--to", site.name("copy"), "--rate", 0.5)
    with release.running(*copy, until=signal.SIGKILL):
        with worker():
            wait_until(lambda: some_done("copy:"))
        messages["original"] = message()
    redis.flushall()
    with worker():
        release.run("backfill", forced)
    force = ("backfill", forced, "--force", "--rate", 0.5)
    with release.running(*force, until=signal.SIGINT):
        with worker():
            wait_until(lambda: _rewritten(site, forced) >= 4)
        messages["forced"] = message()
    redis.flushall()
    port = free_port()
    with release.running("watch", watched, "--new-only", "--metrics-port", port):
        wait_until(lambda: "enricher_lag_writes{" in (observed.fetch(port, "/metrics") or ""))
        metrics = observed.metrics(observed.fetch(port, "/metrics"))
        site.put(watched, {"new": texts.report(2)})
        messages["watched"] = message()
    write("interrupted", snapshots.take(site, ("watched", "forced", "original", "copy"), messages))
    with worker():
        copied = observed.fields(release.run(*copy[:-2], "--json"))
    return {"watcher": {"metrics": metrics}, "printed by a copy": {"backfill --to": copied}}


def _rewritten(site, index):
    return sum(each["keyphrases_meta"]["generation"] > 0 for each in site.sources(index).values())


def record_standalone(release):
    """The surface that shows with no cluster."""
    surface = release.python(Path(__file__).with_name("declared.py"))
    surface["printed from files"] = observed.printed_from_files(release.run, release.folder)
    port = free_port()
    with release.running("serve", "--port", port, "--workers", 1):
        wait_until(lambda: observed.fetch(port, "/healthz"))
        return surface | {"service": observed.service(port)}


def record(executable, url):
    with (
        tempfile.TemporaryDirectory() as folder,
        private_valkey() as valkey,
        closing(Site(url)) as one,
        closing(Site(url)) as other,
    ):
        surface = record_standalone(Release(executable, one, folder))
        surface |= record_tagged(Release(executable, one, folder))
        surface |= record_interrupted(Release(executable, other, folder), valkey.url)
    write("surface", surface)


if __name__ == "__main__":
    with clean_environment(), private_node(DEFAULT_VERSION) as node:
        record(Path(sys.argv[1]).absolute(), node.url)
