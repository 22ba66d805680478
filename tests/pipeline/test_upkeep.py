"""A profile learns by itself as its index grows, and again when that is created anew."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from enricher import KeyphraseIndex
from enricher.app import backfill
from enricher.engine import indices
from enricher.enrichment.choices import Choices
from enricher.pipeline.setup import init, learning
from enricher.pipeline.state import profiles
from enricher.pipeline.watch.index_watcher import WatchContext
from enricher.pipeline.watch.watcher import Watcher
from tests.pipeline.rig import PUMP
from tests.pipeline.test_learning import facet_keys, stories
from tests.pipeline.test_reindex import copy
from tests.support.product import wait_until

QUICKLY = ("--language", "en", "--workers", 1)


def saved(rig, name):
    return profiles.load(rig.cluster, name)


def learn_now(rig, name):
    return init.kept_up(
        rig.cluster, saved(rig, name), indices.resolve(rig.cluster, name), learn=True
    )


def is_clean(site, index):
    """Whether every document is tagged, and none with its footer."""
    tags = [each.get("keyphrases") for each in site.sources(index).values()]
    return all(tags) and not any("privacy policy" in each for each in tags)


@pytest.mark.long
def test_two_watchers_of_an_empty_index_learn_once_for_each_doubling(rig, site):
    index = site.create()
    site.enricher("init", index, "--language", "en")
    with ExitStack() as stack:
        runs = [stack.enter_context(site.service("run", index, *QUICKLY)) for _ in range(2)]
        site.put(index, stories(20))
        assert "privacy policy" in site.tagged(index, 20)["0"]["keyphrases"]
        for start, count, learnings in [(20, 20, 1), (40, 39, 1), (79, 57, 2)]:
            site.put(index, stories(count, start=start))
            wait_until(lambda: saved(rig, index).retaggings == learnings, "learning")  # noqa: B023
            wait_until(lambda: rig.status(index).stale == 0, "the retagging")
            assert is_clean(site, index)
        assert sum(each.log.count("Learning the collection") for each in runs) == 2
        assert site.writes(index) <= 136 * (1 + 1 + 2)
        assert [each.stop() for each in runs] == [0, 0]


class Learners:
    """Stands in for the processes that learn, with ones that end when the test says."""

    def __init__(self, rig):
        self._rig, self.started = rig, []

    def watcher(self, profile, new_only=False):
        rig = self._rig
        context = WatchContext(rig.cluster, rig.clock, rig.settings, new_only, self._start)
        return Watcher(context, rig.queue, [profile])

    def _start(self, name):
        command = [sys.executable, "-c", "import sys; sys.exit(int(sys.stdin.read() or 0))"]
        self.started.append(subprocess.Popen(command, stdin=subprocess.PIPE))
        return self.started[-1]


@pytest.fixture
def due(rig, site):
    """An index that has grown enough to be learnt, its profile, and the learners."""
    index, learners = site.create(), Learners(rig)
    profile = rig.init(index, learn=None)
    site.put(index, stories(40))
    yield index, profile, learners
    for each in learners.started:
        with each:
            each.kill()


def test_tagging_goes_on_meanwhile_and_a_silent_watchers_learning_is_taken_over(rig, site, due):
    index, profile, learners = due
    first, second = learners.watcher(profile), learners.watcher(profile)
    rig.until(first, lambda: learners.started)
    site.put(index, {"new": PUMP})
    for _ in range(100):
        rig.step(first)
        rig.step(second, seconds=0)
        rig.work()
    assert len(learners.started) == 1 and "keyphrases" in site.sources(index)["new"]
    rig.until(second, lambda: len(learners.started) == 2)
    rig.until(first, lambda: learners.started[0].poll() is not None)


def test_a_failed_learning_is_tried_again_after_a_rest(rig, due, caplog):
    _, profile, learners = due
    watcher = learners.watcher(profile)
    rig.until(watcher, lambda: learners.started)
    learners.started[0].communicate(b"1")
    rig.step(watcher, 20, seconds=10)
    assert len(learners.started) == 1 and "could not learn" in caplog.text
    rig.step(watcher, 20, seconds=10)
    assert len(learners.started) == 2


@pytest.mark.parametrize("new_only", [False, True])
def test_a_watcher_that_starts_later_still_tags_everything_again(rig, site, new_only):
    index = site.create()
    profile = rig.init(index, learn=None)
    first = rig.watcher(profile, new_only=new_only)
    rig.settle(first, profile)
    site.put(index, stories(40))
    rig.settle(first, profile)
    later = rig.watcher(learn_now(rig, index), new_only=new_only)
    rig.until(later, lambda: is_clean(site, index))


def test_backfill_learns_when_that_is_due_but_not_for_a_part(rig, site, due):
    index, _, _ = due
    site.enricher("backfill", index, "--query", "_id:1", "--workers", 1)
    samples = json.loads(site.enricher("backfill", index, "--dry-run", "--json").stdout)["samples"]
    repeated = site.enricher("backfill", index, "--dry-run", "--language", "en").stdout
    assert "40 of 40" in repeated
    assert "privacy policy" not in str(samples) and saved(rig, index).options.learnt is None
    site.enricher("backfill", index, "--workers", 1)
    assert is_clean(site, index) and saved(rig, index).learn_at == 80


def test_a_backfill_goes_on_when_a_watcher_learns_under_it(rig, site, monkeypatch):
    index = site.create()
    site.put(index, stories(20))
    rig.init(index, learn=None)
    real = backfill.in_place.backfill

    def after_learning(*arguments):
        site.put(index, stories(20, start=20))
        learn_now(rig, index)
        monkeypatch.undo()
        return real(*arguments)

    monkeypatch.setattr(backfill.in_place, "backfill", after_learning)
    site.enricher("backfill", index, "--workers", 1)
    assert is_clean(site, index)


def test_learning_ends_with_a_full_sample_and_starts_again_if_outgrown(rig, site, due, monkeypatch):
    index, profile, _ = due
    found = indices.resolve(rig.cluster, index)
    assert learning.learnt(rig.cluster, profile, found, sample=40).learn_at == 0
    real = learning.with_learnt

    def while_it_grows(*arguments):
        options = real(*arguments)
        site.put(index, stories(60, start=40))
        return options

    monkeypatch.setattr(learning, "with_learnt", while_it_grows)
    learnt = learn_now(rig, index)
    assert (learnt.options.learnt["documents"], learnt.learn_at) == (100, 200)


@pytest.mark.parametrize(
    "command", [("init", "--no-learn"), ("init", "--ingest-only"), ("learn", "--forget")]
)
def test_a_profile_that_was_told_not_to_never_learns(rig, site, due, command):
    index, _, _ = due
    site.enricher(command[0], index, command[1])
    assert learn_now(rig, index).options.learnt is None


OTHER_FOOTER = "Download the parish newsletter."


@pytest.fixture
def learnt(rig, site):
    """An index that was learnt and tagged from `title` and `text`, and has a vocabulary."""
    index = site.create()
    site.put(index, stories(40))
    rig.init(index, learn=None, fields=("title", "text"))
    site.enricher("vocabulary", index, "block", "ferry", "--no-backfill")
    rig.backfill(index)
    return index


def other_content(count, field="content"):
    extra = f"The ferry is late. {OTHER_FOOTER}"
    found = {id: {field: each["text"]} for id, each in stories(count, extra, start=100).items()}
    return found | {"about": {field: "Read our privacy policy. The ferry has one too."}}


def assert_follows(site, index):
    assert "privacy policy" in site.sources(index)["about"]["keyphrases"]
    assert not {"parish newsletter", "ferry"} & facet_keys(site, index)


def test_backfill_learns_a_recreated_index_anew_and_keeps_the_vocabulary(site, learnt):
    site.ask("DELETE", f"/{learnt}")
    site.put(site.create(), other_content(40))
    assert "is read from content" in site.enricher("backfill", learnt, "--workers", 1).stderr
    assert_follows(site, learnt)
    assert "Processed 0" in site.enricher("backfill", learnt, "--workers", 1).stdout


def test_a_watcher_follows_an_index_that_is_recreated_empty(rig, site, learnt):
    watcher = rig.watcher(saved(rig, learnt))
    rig.settle(watcher, saved(rig, learnt))
    site.ask("DELETE", f"/{learnt}")
    site.create()
    rig.until(watcher, lambda: saved(rig, learnt).recreated)
    site.put(learnt, other_content(40))
    rig.until(watcher, lambda: "keyphrases" in site.sources(learnt)["about"])
    profile = learn_now(rig, learnt)
    rig.until(watcher, lambda: rig.status(learnt).stale == 0)
    assert profile.options.learnt["documents"] == 41
    assert_follows(site, learnt)


def test_a_recreated_index_with_no_known_field_is_not_written_to(rig, site, learnt, caplog):
    watcher = rig.watcher(saved(rig, learnt))
    site.ask("DELETE", f"/{learnt}")
    site.put(site.create(), other_content(3, "prose"))
    assert "Its text fields are: prose" in site.enricher("backfill", learnt, code=1).stderr
    rig.until(watcher, lambda: "--fields" in caplog.text)
    assert site.writes(learnt) == 4
    site.enricher("init", learnt, "--fields", "prose")
    rig.until(watcher, lambda: rig.status(learnt).fresh == 4)


def test_a_copy_and_a_rollover_keep_what_was_learnt(rig, site):
    alias = site.name("live")
    old = site.create("old", aliases={alias: {}})
    site.put(old, stories(40))
    digest = rig.init(alias, learn=None).digest
    rig.backfill(alias)
    copy(rig, alias, site.name("copy"), alias=alias)
    assert learn_now(rig, alias).digest == digest
    rig.backfill(alias)
    site.ask("POST", f"/{alias}/_rollover/{site.name('next')}")  # The alias leaves the old index.
    site.put(alias, {"a": PUMP})
    assert learn_now(rig, alias).digest == digest
    assert init.plan(rig.cluster, alias, Choices()).profile.digest == digest


def test_an_index_that_is_recreated_with_its_tagged_documents_is_not_rewritten(rig, site, learnt):
    watcher, tagged = rig.watcher(profile := saved(rig, learnt)), site.sources(learnt)
    site.ask("DELETE", f"/{learnt}")
    site.create()
    rig.until(watcher, lambda: saved(rig, learnt).recreated)
    site.put(learnt, tagged)
    rig.settle(watcher, profile)
    assert (saved(rig, learnt).digest, site.writes(learnt)) == (profile.digest, 40)


def test_other_content_is_noticed_though_it_was_tagged_before_indexing(rig, site, learnt):
    site.ask("DELETE", f"/{learnt}")
    site.create()
    dishes = ["risotto", "goulash", "paella", "falafel", "ramen", "curry", "pizza", "sushi"]
    sources = [
        {"text": f"The {one} came before the {other}. {OTHER_FOOTER}"}
        for one in dishes
        for other in dishes
    ]
    actions = ({"_index": learnt, "_source": each} for each in sources)
    tagged = KeyphraseIndex.on(rig.cluster, learnt).enrich_actions(actions)
    site.put(learnt, {id: action["_source"] for id, action in enumerate(tagged)})
    assert "parish newsletter" in facet_keys(site, learnt)
    site.enricher("backfill", learnt, "--workers", 1)
    assert "parish newsletter" not in facet_keys(site, learnt)


def test_a_first_document_that_lacks_a_field_adds_none_that_was_left_out(rig, site, learnt):
    site.ask("DELETE", f"/{learnt}")
    site.put(site.create(), {"a": {"title": "Heat pumps", "body": "The merger is secret."}})
    assert learn_now(rig, learnt).fields == ("title", "text")


def test_a_field_that_has_become_an_alias_gives_way(rig, site, learnt):
    site.ask("DELETE", f"/{learnt}")
    mapped = {"content": {"type": "text"}, "text": {"type": "alias", "path": "content"}}
    site.put(site.create(mappings={"properties": mapped}), other_content(1))
    assert learn_now(rig, learnt).fields == ("title", "content")


def test_an_unfit_successor_is_noticed_once(rig, site, learnt):
    watcher = rig.watcher(saved(rig, learnt))
    site.ask("DELETE", f"/{learnt}")
    site.put(site.create(mappings={"_source": {"excludes": ["vector"]}}), stories(3))
    rig.step(watcher, 40)
    assert saved(rig, learnt).retaggings == 1
