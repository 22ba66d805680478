"""Learning makes a plan slow, and it must not undo what was saved meanwhile."""

import pytest

from enricher import EnricherError
from enricher.enrichment.choices import Choices
from enricher.pipeline.setup import init
from enricher.pipeline.state import profiles
from tests.pipeline.rig import PUMP


@pytest.fixture
def index(site):
    name = site.create()
    site.put(name, {"a": PUMP})
    return name


def planned(rig, index, **options):
    return init.plan(rig.cluster, index, Choices({"language": "en"} | options))


@pytest.mark.parametrize("is_first", [False, True])
def test_a_plan_gives_way_to_other_options(rig, index, is_first):
    if not is_first:
        rig.init(index)
    slow = planned(rig, index, top=3)
    saved = rig.init(index, options={"entities": True})
    with pytest.raises(EnricherError, match="changed meanwhile"):
        init.apply(rig.cluster, slow)
    assert profiles.load(rig.cluster, index) == saved


def test_a_first_plan_gives_way_to_another_target(rig, index):
    slow = planned(rig, index)
    rig.init(index, target="tags")
    with pytest.raises(EnricherError, match="changed meanwhile"):
        init.apply(rig.cluster, slow)


def test_two_first_runs_of_one_command_share_a_profile(rig, index):
    first, second = planned(rig, index), planned(rig, index)
    assert init.apply(rig.cluster, first).profile == init.apply(rig.cluster, second).profile


def test_a_plan_does_not_allow_updates_again(rig, index):
    rig.init(index)
    slow = planned(rig, index, top=3)
    rig.init(index, ingest_only=True)
    saved = init.apply(rig.cluster, slow).profile
    assert (saved.ingest_only, saved.options.top) == (True, 3)


def test_a_plan_does_not_bring_a_removed_profile_back(rig, site, index):
    rig.init(index)
    slow = planned(rig, index, top=3)
    site.enricher("remove", index, "--yes")
    with pytest.raises(EnricherError, match="changed meanwhile"):
        init.apply(rig.cluster, slow)
    assert profiles.load(rig.cluster, index) is None
