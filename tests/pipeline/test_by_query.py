"""An owner's update or delete by query meets no conflict with us: our writes wait for it."""

import pytest

from tests.pipeline.rig import answer, many
from tests.support.modules import need_modules
from tests.support.product import wait_until

COUNT = 30


class Task:
    """A task that has done its first few documents, and rests until it is told to finish."""

    def __init__(self, site, name, verb="update"):
        self._site = site
        slowly = {"scroll_size": 5, "requests_per_second": 0.01, "wait_for_completion": "false"}
        query = {"query": {"range": {"n": {"lt": COUNT - 5}}}}
        self.id = site.ask("POST", f"/{name}/_{verb}_by_query", query, **slowly)["task"]
        wait_until(lambda: self._state()["task"]["status"]["total"], "the task to begin")

    def _state(self):
        return self._site.ask("GET", f"/_tasks/{self.id}")

    def finish(self):
        """Returns its conflicts, and how many documents it wrote."""
        self._site.http.post(f"/_update_by_query/{self.id}/_rethrottle?requests_per_second=-1")
        wait_until(lambda: self._state()["completed"], "the task to end")
        done = self._state()["response"]
        return done["version_conflicts"], done["updated"] + done["deleted"]


@pytest.fixture
def index(rig, site):
    need_modules(site, "reindex")
    name = site.create(aliases={site.name("alias"): {}})
    site.put(name, many(COUNT))
    return name


def tagged(site, index):
    return sum("keyphrases" in each for each in site.sources(index).values())


@pytest.mark.parametrize(
    ("verb", "suffix"), [("update", "docs"), ("delete", "alias"), ("update", "d*")]
)
def test_a_watcher_holds_that_index_alone_and_status_says_so(rig, site, index, verb, suffix):
    other = site.create("other")
    site.put(other, many(2))
    profile = rig.init(f"{index},{other}")
    task, watcher = Task(site, site.name(suffix), verb), rig.watcher(profile)
    rig.settle(watcher, profile, other)
    assert (tagged(site, index), tagged(site, other)) == (0, 2)
    said = " ".join(site.enricher("status").stdout.split())
    assert f"{index!r} are held while the {verb} by query {task.id} runs" in said
    assert task.finish() == (0, COUNT - 5)
    rig.settle(watcher, profile, index)
    assert rig.status(index).stale == 0 and "held" not in site.enricher("status").stdout


def test_batches_that_were_queued_before_it_began_are_held_too(rig, site, index):
    profile = rig.init(index)
    watcher = rig.watcher(profile)
    rig.until(watcher, lambda: rig.queue.sent, work=False)
    task = Task(site, index)
    rig.work()
    assert task.finish() == (0, COUNT - 5)
    rig.settle(watcher, profile)
    assert tagged(site, index) == COUNT


@pytest.mark.parametrize("may_list_tasks", [True, False])
def test_a_backfill_waits_and_then_finishes(rig, site, index, caplog, may_list_tasks):
    rig.init(index)
    task, results = Task(site, index), []
    if not may_list_tasks:
        denial = answer({"error": {"type": "security_exception"}}, 403)
        rig.intercept = lambda request: denial if request.path == "/_tasks" else None
    work = rig.work

    def finish_after_a_minute():
        work()
        if rig.clock.time > 60 and not results:
            results.append(task.finish())

    rig.work = finish_after_a_minute
    rig.backfill(index)
    assert results == [(0, COUNT - 5)] and tagged(site, index) == COUNT
    assert "are held while" in caplog.text


def test_a_task_that_follows_our_writes_to_a_slow_index_meets_none(rig, site, index):
    site.ask("PUT", f"/{index}/_settings", {"refresh_interval": "1h"})
    watcher = rig.watcher(rig.init(index))
    rig.until(watcher, lambda: site.writes(index) == 2 * COUNT)
    rig.step(watcher, 4)
    assert Task(site, index, "delete").finish() == (0, COUNT - 5)


def test_removal_waits_too(rig, site, index):
    rig.init(index)
    rig.backfill(index)
    task = Task(site, index)
    with site.service("remove", index, "--yes") as removal:
        removal.wait_for("are held while")
        assert task.finish() == (0, COUNT - 5)
        assert removal.process.wait(60) == 0
    assert tagged(site, index) == 0
