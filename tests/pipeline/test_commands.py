"""The real commands, with real worker processes."""

import gzip
import json
import re
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from enricher import Extractor
from tests.pipeline.rig import PUMP, WALL, many
from tests.support.modules import need_modules
from tests.support.product import alive, wait_until

ENGLISH = ("--language", "en")

pytestmark = pytest.mark.long


def at_rest(site, index):
    (row,) = json.loads(site.enricher("status", index, "--json").stdout)["indices"]
    return row["lag"] == 0 and row["watcher"] is None and row["stale"] == 0


def test_run_gives_inspec_the_tags_that_extract_prints(site, shared):
    path = shared / "data/keyphrases/inspec-test.jsonl.gz"
    abstracts = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    index = site.create(shards=3, settings={"refresh_interval": "1s"})
    with site.service("run", index, "--workers", 2, "--languages", "en", "--no-learn") as run:
        run.wait_for("Watching")
        site.put(index, {a["id"]: {"title": a["title"], "text": a["text"]} for a in abstracts})
        printed = map(
            json.loads, site.enricher("extract", path, "--languages", "en").stdout.splitlines()
        )
        expected = {each["id"]: [k["key"] for k in each["keyphrases"]] for each in printed}
        assert all(expected.values())
        assert {i: each["keyphrases"] for i, each in site.tagged(index, 500).items()} == expected


def test_run_follows_edits_rests_and_stops_cleanly(site):
    index, state = site.create(shards=3), site.environment["ENRICHER_STATE_INDEX"]
    site.put(index, many(20))
    with site.service("run", index, "--workers", 2, *ENGLISH) as run:
        run.wait_for("already holds 20 documents")
        site.tagged(index, 20)
        site.ask("POST", f"/{index}/_update/1", {"doc": WALL})
        site.ask("POST", f"/{index}/_update/2", {"doc": {"n": -1}})
        wait_until(lambda: site.get(index, "1")["_source"]["keyphrases"] == ["sea wall"])
        wait_until(lambda: at_rest(site, index))
        assert site.writes(index) == 20 + 20 + 2 + 1

        def activity():
            searches = site.ask("GET", f"/{index},{state}/_stats/search")["_all"]["total"]["search"]
            return site.writes(index), site.writes(state), searches["query_total"]

        before = activity()
        time.sleep(3)
        assert activity() == before

        family = run.family()
        folder = Path(run.process.environ()["TMPDIR"])
        assert len(family) == 4
        assert run.stop(signal.SIGINT) == 0
        assert alive(family) == []
        assert [each.name for each in folder.iterdir()] == ["log"]
        assert "Traceback" not in run.log


def test_run_restarts_dead_workers_and_takes_them_along_when_killed(site):
    index = site.create()
    with site.service("run", index, "--workers", 1, *ENGLISH) as run:
        run.wait_for("workers are ready")
        (parent,) = run.process.children()
        for count, killed in enumerate([*parent.children(), parent], start=1):
            killed.kill()
            site.put(index, {str(count): PUMP})
            site.tagged(index, count)
        family = run.family()
        run.process.kill()
        wait_until(lambda: not alive(family), "the workers to go")


def test_watch_and_worker_on_valkey_resume_and_stop_cleanly(site, valkey):
    index = site.create()
    site.environment["ENRICHER_BROKER"] = valkey.url
    site.enricher("init", index, *ENGLISH)
    with site.service("worker", "--workers", 2) as worker:
        with site.service("watch", index) as watch:
            site.put(index, many(10))
            site.tagged(index, 10)
            assert watch.stop() == 0
        site.put(index, {"meanwhile": WALL})
        with site.service("watch", index) as watch:
            assert site.tagged(index, 11)["meanwhile"]["keyphrases"] == ["sea wall"]
            queue = json.loads(site.enricher("status", "--json").stdout)["queue"]
            assert list(queue["workers"].values()) == [2]
            report = json.loads(site.enricher("backfill", index, "--force", "--json").stdout)
            assert report["processed"] == 11
            site.enricher("remove", index, stdin="n\n", code=1)
            site.enricher("remove", index, stdin="y\n")
            assert watch.process.wait(60) == 0
        assert site.sources(index) == many(10) | {"meanwhile": WALL}
        family = worker.family()
        assert worker.stop() == 0
        assert alive(family) == []
        assert "Traceback" not in worker.log


POISON = """
import os, signal, sys, time
if "enricher_workers" in sys.orig_argv:
    from enricher.extractor import Extractor
    real = Extractor.extract_many
    def extract_many(self, texts, languages=None):
        if ["crash"] in texts:
            os.kill(os.getpid(), signal.SIGSEGV)
        if ["hang"] in texts:
            time.sleep(1000)
        return real(self, texts, languages)
    Extractor.extract_many = extract_many
"""


def test_a_document_that_kills_or_hangs_a_worker_is_isolated(site, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(POISON)
    index = site.create()
    site.put(index, many(3) | {id: {"text": id} for id in ("crash", "hang")} | many(3, start=3))
    poisoned = {"PYTHONPATH": str(tmp_path), "ENRICHER_EXTRACTION_TIMEOUT": "2"}
    done = site.enricher("backfill", index, "--workers", 2, *ENGLISH, **poisoned)
    assert "Failed documents: 2." in done.stderr
    metas = {id: each["keyphrases_meta"] for id, each in site.sources(index).items()}
    assert "SIGSEGV" in metas.pop("crash")["reason"]
    assert "more than 2 s" in metas.pop("hang")["reason"]
    assert [each["status"] for each in metas.values()] == ["ok"] * 6
    assert "SIGSEGV" in site.enricher("status").stdout


def test_backfill_previews_copies_and_swaps(site):
    alias, new = site.name("alias"), site.name("new")
    old = site.create(aliases={alias: {}})
    site.put(old, many(8))
    preview = site.enricher("backfill", alias, "--dry-run", "--query", "n:<3", *ENGLISH).stdout
    assert "3 of 3 documents would be tagged" in preview
    assert "heat pump" in preview
    assert "No index has a profile" in site.enricher("status").stdout
    site.enricher("backfill", alias, "--to", new, "--swap-alias", "--workers", 1, *ENGLISH)
    assert list(site.ask("GET", f"/_alias/{alias}")) == [new]
    assert "leaves 8 documents stale" in site.enricher("init", alias, "--top", 2).stderr


@pytest.mark.parametrize("command", ["run", "backfill", "worker"])
def test_a_missing_model_stops_a_command_at_start_up(
    rig, site, valkey, command, more_languages, monkeypatch
):
    index = site.create()
    rig.init(index, options={"language": "de"})
    monkeypatch.delenv("ENRICHER_MODEL_DE")
    arguments = ["--broker", valkey.url] if command == "worker" else [index]
    done = site.enricher(command, *arguments, code=1)
    assert "enricher models install de" in done.stderr


@pytest.fixture
def users_file(tmp_path):
    rows = ["id;title;colour", "a;The heat pump failed.;red", "b;Heat pumps save money.;[b]lue"]
    (tmp_path / "mine.csv").write_text("\r\n".join(rows))
    return tmp_path / "mine.csv"


def assert_shows_the_tags(printed):
    assert [line.split() for line in printed.splitlines()].count(["heat", "pump", "2"]) == 1
    assert 'Search for "heat pump": 2 found' in printed and "\ncluster " in printed


def test_the_demo_serves_a_users_file_and_leaves_nothing_behind(site, users_file):
    # It must use its own node, whatever the environment names.
    with site.service("demo", users_file, *ENGLISH, "--keep", "--port", 0) as demo:
        seen: set[psutil.Process] = set()

        def has_ended_or_serves():
            seen.update(demo.family())
            return demo.process.poll() is not None or "The page is at" in demo.log

        wait_until(has_ended_or_serves, patience=600)
        index, page = re.search(r"write to (\S+)\.\n.* page is at (\S+)", demo.log).groups()
        http = site.http
        assert "Keyphrase enricher" in http.get(page).text
        text = "The heat pump failed near the sea wall."
        plain, learnt = (
            [
                each["score"]
                for each in http.post(f"{page}/v1/explain", json=body).json()["keyphrases"]
            ]
            for body in ({"text": text}, {"text": text, "index": "demo"})
        )
        extracted = Extractor(language="en").extract(text).to_json()["keyphrases"]
        assert plain == [each["score"] for each in extracted] != learnt
        http.put(f"{index}/_doc/c", json={"title": WALL["text"]}).raise_for_status()
        search, body = f"{page}/v1/indices/demo/search", {"keyphrases": ["sea wall"]}
        wait_until(lambda: http.post(search, json=body).json()["total"] == 1)
        seen.update(demo.family())
        assert demo.stop(signal.SIGINT) == 0
        assert_shows_the_tags(demo.log)
        assert len(seen) > 3
        assert alive(seen) == []
    assert site.ask("GET", f"/{site.prefix}*", expand_wildcards="all") == {}


def test_without_keep_the_demo_ends_by_itself(rig, site, users_file, monkeypatch):
    """The shared node stands in for its own, which the test above sees started and removed."""
    need_modules(site, "analysis-common")  # The demo's index has the `english` analyzer.
    released = []

    @contextmanager
    def borrowed():
        yield rig.settings, rig.real
        released.append(True)

    monkeypatch.setattr("enricher.app.demo.private_cluster", borrowed)
    monkeypatch.setattr("enricher.app.demo.INDEX", site.name())
    before = set(psutil.Process().children())
    assert_shows_the_tags(site.enricher("demo", users_file, *ENGLISH).stdout)
    assert released and set(psutil.Process().children()) <= before


CELERY_FAILS_ONCE = """
import os, sys
if "enricher_workers" in sys.orig_argv and "ENRICHER_WORKER_RESTARTED" not in os.environ:
    from kombu.transport import redis
    def fail(self, fileno):
        raise ValueError("file descriptor is None")
    redis.Transport.on_readable = fail
"""


def test_a_worker_outlives_a_failure_inside_celery_and_ctrl_c_ends_it(site, valkey, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(CELERY_FAILS_ONCE)
    index = site.create()
    site.put(index, {"a": PUMP})
    site.environment |= {"ENRICHER_BROKER": valkey.url, "ENRICHER_RESEND_AFTER": "1"}
    site.enricher("init", index, *ENGLISH)
    with site.service("worker", "--workers", 1, PYTHONPATH=str(tmp_path)) as worker:
        site.enricher("backfill", index)
        assert "Unrecoverable error" in worker.log
        assert site.sources(index)["a"]["keyphrases"] == ["heat pump"]
        assert worker.stop(signal.SIGINT) == 0
