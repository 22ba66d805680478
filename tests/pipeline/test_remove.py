"""`remove`."""

import pytest

from enricher import EnricherError
from enricher.app import remove
from enricher.pipeline.state import profiles
from tests.pipeline.rig import PUMP, WALL, is_write_to, many, once


@pytest.fixture
def index(rig, site):
    name = site.create(shards=2)
    site.put(name, many(40), routing="r")
    rig.init(name)
    rig.backfill(name)
    return name


def removed(rig, name, keep_fields=False, progress=lambda done, total: None):
    remove.remove(rig.cluster, remove.plan(rig.cluster, name, keep_fields), progress, rig.clock)


def test_documents_are_as_before_watchers_stop_and_init_works_again(rig, site, index):
    own = {"own": PUMP | {"keyphrases": ["mine"]}, "queued": WALL}
    site.put(index, own)
    watcher = rig.watcher(profiles.load(rig.cluster, index))
    rig.until(watcher, lambda: rig.queue.depth("backlog"), work=False)
    rig.clock.on_sleep = lambda: None
    site.ask("PUT", f"/{index}/_settings", {"default_pipeline": "absent"})
    removed(rig, index)
    rig.work()
    watcher.run()
    assert site.sources(index) == many(40) | own
    assert site.hits(index)["0"]["_routing"] == "r"
    assert sorted(site.sources(rig.settings.state_index)) == ["profiles", "stamps"]

    rig.init(index)
    assert rig.backfill(index).processed == 42


def test_a_write_that_comes_between_is_not_lost(rig, site, index):
    def edit():
        for id in many(40):
            site.ask("POST", f"/{index}/_update/{id}", {"doc": {"n": -1}}, routing="r")

    rig.intercept = once(lambda request: is_write_to(request, index), edit)
    removed(rig, index)
    assert site.sources(index) == {id: each | {"n": -1} for id, each in many(40).items()}


def test_interrupted_it_stays_retired_until_finished(rig, site, index):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        removed(rig, index, progress=interrupt)
    with pytest.raises(EnricherError, match="is being removed"):
        rig.init(index)
    removed(rig, index)
    assert site.sources(index) == many(40)


@pytest.mark.parametrize("setting", [{"final_pipeline": "some"}, {"index.blocks.write": True}])
def test_what_could_not_be_finished_is_refused_before_anything_changes(rig, site, index, setting):
    site.ask("PUT", f"/{index}/_settings", setting)
    with pytest.raises(EnricherError, match="--keep-fields"):
        removed(rig, index)
    assert not profiles.load(rig.cluster, index).retired
    removed(rig, index, keep_fields=True)
    assert profiles.load(rig.cluster, index) is None
    assert all("keyphrases" in each for each in site.sources(index).values())


def test_a_name_without_a_profile_is_told_what_to_remove_instead(rig, site, index):
    other = site.create("other")
    with pytest.raises(EnricherError, match="no profile to remove"):
        removed(rig, other)
    with pytest.raises(EnricherError, match=f"enricher remove '{index}'"):
        removed(rig, f"{index},{other}")


def test_keeping_the_fields_is_reported_as_that(site, index):
    printed = site.enricher("remove", index, "--keep-fields", "--yes").stdout
    assert printed == f"Removed the profile of {index!r}. Its documents keep their tags.\n"
