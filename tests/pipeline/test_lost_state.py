"""The state index goes, as in a restore: the watcher waits, and goes on when it is back."""

import pytest

from tests.pipeline.rig import PUMP, WALL, many


@pytest.fixture
def watched(rig, site):
    index = site.create()
    site.put(index, many(3))
    profile = rig.init(index)
    watcher = rig.watcher(profile)
    rig.settle(watcher, profile)
    return index, watcher


def lose_state(rig, site, index, watcher):
    state = rig.cluster.state_index
    site.ask("DELETE", f"/{state}")
    site.put(index, {"meanwhile": WALL})
    for _ in range(30):
        rig.step(watcher)
        rig.work()
    assert not watcher.healthy
    assert site.http.get(f"/{state}").status_code == 404  # Or it could not be restored.


def goes_on(rig, site, index, watcher):
    site.put(index, {"later": PUMP})
    rig.until(watcher, lambda: all("keyphrases" in each for each in site.sources(index).values()))
    assert watcher.healthy


def test_it_goes_on_after_a_restore(rig, site, watched, caplog):
    repository = f"/_snapshot/{site.prefix}"
    site.ask("PUT", repository, {"type": "fs", "settings": {"location": site.prefix}})
    only = {"indices": rig.cluster.state_index, "include_global_state": False}
    site.ask("PUT", f"{repository}/one", only, wait_for_completion="true")
    lose_state(rig, site, *watched)
    assert "as happens during a restore" in caplog.text
    site.ask("POST", f"{repository}/one/_restore", only, wait_for_completion="true")
    goes_on(rig, site, *watched)
    assert site.writes(watched[0]) == 2 * 5
    site.ask("DELETE", repository)


def test_it_goes_on_after_a_new_init_but_not_after_that_of_another_index(rig, site, watched):
    index, watcher = watched
    lose_state(rig, site, index, watcher)
    rig.init(site.create("other"))
    rig.step(watcher, times=30)
    assert not watcher.healthy
    rig.init(index)
    goes_on(rig, site, index, watcher)


def test_a_removal_still_ends_it_however_quick(rig, site, watched):
    index, watcher = watched
    site.enricher("remove", index, "--yes", "--keep-fields")
    rig.init(index)
    rig.clock.on_sleep = lambda: rig.clock.time < 1000 or pytest.fail("It is still watching.")
    watcher.run()
