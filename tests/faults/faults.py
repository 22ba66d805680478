"""What goes wrong. Each fault waits for a moment when there is something to lose."""

import random
import time
from contextlib import suppress

import psutil

from tests.support.product import wait_until


def kill_child(run):
    children = wait_until(lambda: run.product.held() and run.product.children(), "a busy worker")
    for child in children[: run.chance.randint(1, 2)]:
        with suppress(psutil.NoSuchProcess):
            child.kill()


def pause_children(run):
    """Again and again, each time for longer than the index remembers a delete."""
    for _ in range(4):
        children = wait_until(
            lambda: run.product.held() and run.product.children(), "a busy worker"
        )
        for child in children:
            child.suspend()
        time.sleep(1.5)
        run.let_writers_work(2)
        for child in children:
            child.resume()


def move_shards(run):
    """Every shard goes to the other node, which knows none of the older deletes."""
    here = run.site.ask("GET", f"/_cat/shards/{run.index}", format="json")[0]["node"]
    run.site.ask("PUT", f"/{run.index}/_settings", {"routing.allocation.exclude._name": here})

    def have_moved():
        shards = run.site.ask("GET", f"/_cat/shards/{run.index}", format="json")
        return all(each["state"] == "STARTED" and each["node"] != here for each in shards)

    run.wait(have_moved, "the shards to move")


def kill_worker(run):
    wait_until(run.product.held, "a busy worker")
    run.product.kill_worker()


def kill_watcher(run):
    run.product.kill_watcher(wait_until(run.product.owner, "a busy watcher"))


def freeze_watcher(run):
    """It wakes to find that a second watcher has taken over, and both then stay."""
    if len(run.product.watchers) < 2:
        run.product.add_watcher()
    frozen = wait_until(run.product.owner, "a busy watcher")
    frozen.process.suspend()
    wait_until(lambda: run.product.owner() not in (None, frozen), "the other watcher to take over")
    frozen.process.resume()


def wipe_broker(run):
    wait_until(lambda: run.product.queued() or run.product.held(), "batches in the broker")
    run.broker.kill()
    run.let_writers_work(2)
    run.broker.start()


def lose_all_but_the_index(run):
    """The cursors are saved while batches are queued; then nothing that knew of those is left."""
    run.product.kill_worker()
    wait_until(run.product.queued, "batches in the broker")
    run.let_writers_work(2)
    saved = run.product.cursors()["version"]
    wait_until(lambda: run.product.cursors()["version"] > saved + 1, "the cursors to be saved")
    for watcher in list(run.product.watchers):
        run.product.kill_watcher(watcher)
    run.broker.kill()
    run.broker.start()


def crash_engine(run):
    wait_until(run.product.held, "a busy worker")
    run.node.kill()
    run.node.start()


def edit_vocabulary(run):
    """Workers hold batches of the old vocabulary. A phrase already blocked is let in again."""
    wait_until(run.product.held, "a busy worker")
    for phrase in run.chance.sample(["* pump", "* museum", "solar water *", "glass engine"], 3):
        is_undone = phrase in run.blocked
        run.blocked.remove(phrase) if is_undone else run.blocked.append(phrase)
        run.site.enricher(
            "vocabulary", run.index, "remove" if is_undone else "block", phrase, "--no-backfill"
        )
        run.let_writers_work(1)


_ROUND = (
    kill_child,
    kill_child,
    pause_children,
    kill_worker,
    kill_watcher,
    freeze_watcher,
    wipe_broker,
    lose_all_but_the_index,
    crash_engine,
)


def schedule(seed, rounds):
    """Every fault in each round, in the seed's order."""
    chance = random.Random(seed)
    return [fault for _ in range(rounds) for fault in chance.sample(_ROUND, len(_ROUND))]
