"""The state index is lost: nothing is written until it is back, or `init` starts afresh."""

from itertools import count

import pytest

from enricher import EnricherError
from tests.pipeline.rig import PUMP, WALL, Rig, many
from tests.pipeline.test_reindex import copy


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


def restore_in_mid_run(rig, site):
    """Takes a snapshot of the state now, loses it at the first batch, and restores it later."""
    repository, state = f"/_snapshot/{site.prefix}", rig.cluster.state_index
    site.ask("PUT", repository, {"type": "fs", "settings": {"location": site.prefix}})
    only = {"indices": state, "include_global_state": False}
    site.ask("PUT", f"{repository}/one", only, wait_for_completion="true")
    sleeps = count()

    def work():
        if (number := next(sleeps)) == 0:
            site.ask("DELETE", f"/{state}")
        elif number == 14:
            site.ask("POST", f"{repository}/one/_restore", only, wait_for_completion="true")
            site.ask("DELETE", repository)
        assert number < 500, "It hangs."
        Rig.work(rig)

    rig.work = work


def test_a_backfill_waits_for_the_restore(rig, site, caplog):
    index = site.create()
    site.put(index, many(3))
    rig.init(index)
    restore_in_mid_run(rig, site)
    rig.backfill(index)
    assert "as happens during a restore" in caplog.text
    assert rig.status(index).fresh == 3


def test_a_copy_whose_permit_went_with_the_restore_stops_and_can_be_resumed(rig, site):
    index, new = site.create(), site.name("new")
    site.put(index, many(3))
    rig.init(index)
    restore_in_mid_run(rig, site)
    with pytest.raises(EnricherError, match="Run the same command again"):
        copy(rig, index, new)
    assert copy(rig, index, new).documents == 3


def test_doctor_tells_a_lost_profile_from_a_new_index(rig, site, watched):
    site.ask("DELETE", f"/{rig.cluster.state_index}")
    assert "restore it" in " ".join(site.enricher("doctor", watched[0], code=1).stdout.split())


@pytest.mark.parametrize("target", ["keyphrases", "tags"])
def test_no_command_but_init_goes_on_without_the_documents_profile(rig, site, target):
    index, state = site.create(), rig.cluster.state_index
    site.put(index, {"a": {"text": "Maria Okafor bought the ferries."}})
    rig.init(index, options={"entities": True}, target=target)
    rig.backfill(index)
    before = site.sources(index)
    assert before["a"][f"{target}_people"] == ["maria okafor"]
    site.ask("DELETE", f"/{state}")
    for command in (["run"], ["backfill"], ["backfill", "--entities"], ["learn"]):
        said = site.enricher(*command, index, code=1, own_process="run" in command).stderr
        assert "_restore" in said and f"enricher init '{index}'" in said
    assert site.sources(index) == before and site.http.get(f"/{state}").status_code == 404

    site.enricher("init", index, "--language", "en", "--entities", "--target-field", target)
    assert rig.backfill(index).processed == 0


def test_a_snapshot_from_before_the_profile_changed_does_not_undo_the_change(rig, site, watched):
    index, watcher = watched
    repository, state = f"/_snapshot/{site.prefix}", rig.cluster.state_index
    site.ask("PUT", repository, {"type": "fs", "settings": {"location": site.prefix}})
    only = {"indices": state, "include_global_state": False}
    site.ask("PUT", f"{repository}/one", only, wait_for_completion="true")
    profile = rig.init(index, options={"top": 1})
    rig.backfill(index)
    rig.settle(watcher, profile)
    writes = site.writes(index)
    site.ask("DELETE", f"/{state}")
    site.ask("POST", f"{repository}/one/_restore", only, wait_for_completion="true")
    site.ask("DELETE", repository)
    for _ in range(30):
        rig.step(watcher)
        rig.work()
    assert "latest snapshot" in site.enricher("backfill", index, code=1).stderr
    assert not watcher.healthy and site.writes(index) == writes

    rig.init(index)
    goes_on(rig, site, index, watcher)


def test_tags_of_earlier_profiles_and_of_other_indices_stop_nothing(rig, site, watched):
    index, other = watched[0], site.create("other")
    rig.init(other, options={"top": 2})
    site.put(other, site.sources(index))
    rig.init(index, options={"top": 3})
    rig.init(index, options={"top": 4})
    for name in (index, other):
        assert "Processed 3" in site.enricher("backfill", name, "--workers", 1).stdout


def test_a_profile_that_was_removed_on_purpose_is_not_called_lost(site, watched):
    site.enricher("remove", watched[0], "--yes", "--keep-fields")
    said = site.enricher("backfill", watched[0], code=1).stderr
    assert "a removed profile" in said and "snapshot" not in said


def test_tags_that_came_without_our_mapping_get_our_own_message(site, watched):
    index, tagged = watched[0], site.sources(watched[0])
    site.ask("DELETE", f"/{index}")
    site.put(site.create(), tagged)
    assert "of its own" in site.enricher("backfill", index, code=1).stderr
