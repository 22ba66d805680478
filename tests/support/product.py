"""Drives the product from outside, as a user does: its command, and plain HTTP to the cluster."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import httpx
import psutil

from tests.support.gateway import TRUSTED
from tests.support.in_process import run_in_process

COMMAND = [sys.executable, "-m", "enricher"]
PATIENCE = 120


def wait_until(condition, what="the condition", patience=PATIENCE):
    """The first true value of `condition`. The patience only bounds a failure."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)
    return value


class Site:
    """One test's share of a cluster: its own index names, state index and queues."""

    def __init__(self, url):
        self.url = url
        self.prefix = f"t{uuid4().hex[:8]}"
        self.http = httpx.Client(base_url=url, timeout=PATIENCE, verify=TRUSTED)
        self.environment = {
            "ENRICHER_URL": url,
            "ENRICHER_STATE_INDEX": f"{self.prefix}.state",
            "ENRICHER_QUEUE": self.prefix,
        }

    def name(self, suffix="docs"):
        return f"{self.prefix}-{suffix}"

    def ask(self, method, path, body=None, **params):
        response = self.http.request(method, path, json=body, params=params)
        assert response.is_success, response.text
        return response.json()

    def create(self, suffix="docs", *, shards=1, settings=None, **body):
        own = {"number_of_shards": shards, "number_of_replicas": 0, "refresh_interval": "200ms"}
        self.ask("PUT", f"/{self.name(suffix)}", {"settings": own | (settings or {}), **body})
        return self.name(suffix)

    def bulk(self, index, lines, **params):
        content = "".join(json.dumps(line) + "\n" for line in lines)
        headers = {"content-type": "application/x-ndjson"}
        answer = self.http.post(f"/{index}/_bulk", content=content, headers=headers, params=params)
        assert answer.is_success and not answer.json()["errors"], answer.text[:1000]

    def put(self, index, sources, action="index", **meta):
        """Indexes `sources`, a mapping from id to source."""
        lines = [x for id, each in sources.items() for x in ({action: {"_id": id, **meta}}, each)]
        self.bulk(index, lines, refresh="true")

    def get(self, index, id, **params):
        return self.ask("GET", f"/{index}/_doc/{id}", **params)

    def hits(self, index):
        """By id, with sequence numbers; at most 10,000."""
        self.ask("POST", f"/{index}/_refresh")
        body = {"size": 10_000, "seq_no_primary_term": True}
        return {h["_id"]: h for h in self.ask("POST", f"/{index}/_search", body)["hits"]["hits"]}

    def sources(self, index):
        return {id: hit["_source"] for id, hit in self.hits(index).items()}

    def tagged(self, index, count):
        """Waits for `count` documents with our fields, and returns all the sources."""
        query = {"query": {"exists": {"field": "keyphrases_meta.status"}}}
        wait_until(
            lambda: self.ask("POST", f"/{index}/_count", query)["count"] >= count,
            f"{count} tagged documents in {index}",
        )
        return self.sources(index)

    def writes(self, index):
        """How many writes the primaries have taken."""
        stats = self.ask("GET", f"/{index}/_stats/indexing")["_all"]["primaries"]["indexing"]
        return stats["index_total"] + stats["delete_total"]

    def enricher(
        self, *arguments, code=0, stdin="", own_process=False, patience=5 * PATIENCE, **environment
    ):
        """Runs a command to its end. Keywords in capitals are environment variables.

        It must exit with `code`, unless that is None.
        It runs in this process, unless `own_process` or it is `worker`, which would replace us.
        """
        words, variables = list(map(str, arguments)), self.environment | environment
        if own_process or "worker" in words:
            done = subprocess.run(
                [*COMMAND, *words],
                input=stdin,
                env=os.environ | variables,
                capture_output=True,
                text=True,
                timeout=patience,
            )
        else:
            done = run_in_process(words, stdin, variables, timeout=patience)
        assert code in (None, done.returncode), done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    @contextmanager
    def service(self, *arguments, **environment):
        """A command left running. Whatever remains of it is killed on the way out."""
        with tempfile.TemporaryDirectory() as folder:
            running = Service(
                [*COMMAND, *map(str, arguments)],
                os.environ | self.environment | {"TMPDIR": folder} | environment,
                Path(folder, "log"),
            )
            try:
                yield running
            except BaseException:
                print(running.log)
                raise
            finally:
                running.kill()

    def close(self):
        self.http.delete(f"/_data_stream/{self.prefix}*")
        found = self.http.get(f"/{self.prefix}*/_settings", params={"expand_wildcards": "all"})
        names = list(found.json()) if found.is_success else []
        # One request is one change of the cluster's state, but a blocked index fails all of it.
        if names and not self.http.delete(f"/{','.join(names)}").is_success:
            for name in names:
                self.http.delete(f"/{name}")
        self.http.close()


class Service:
    def __init__(self, command, environment, log):
        self._log = log
        with log.open("w") as written:
            self.process = psutil.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=written,
                stderr=written,
                start_new_session=True,
            )

    @property
    def log(self):
        return self._log.read_text()

    def wait_for(self, text):
        wait_until(lambda: text in self.log or self.process.poll() is not None, repr(text))
        assert text in self.log, self.log

    def family(self):
        with suppress(psutil.NoSuchProcess):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def stop(self, number=signal.SIGTERM):
        """Signals the process group, as a terminal does, and returns the exit code."""
        os.killpg(self.process.pid, number)
        return self.process.wait(PATIENCE)

    def kill(self):
        for each in self.family():
            with suppress(psutil.NoSuchProcess):
                each.kill()
        self.process.wait(PATIENCE)


def alive(processes):
    found = []
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            if each.is_running() and each.status() != psutil.STATUS_ZOMBIE:
                found.append(each)
    return found
