"""`learn` and `vocabulary`, on a real index."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from enricher import KeyphraseIndex
from enricher.app import vocabulary
from enricher.enrichment.choices import Choices
from enricher.keys.vocabulary.edits import Edit, Entry
from enricher.keys.vocabulary.history import StaleEditError
from enricher.learnt import read_learnt, sentence_hash
from enricher.pipeline.setup import init
from enricher.pipeline.state import profiles
from tests.learning.stories import story

FOOTER = "Read our privacy policy."


def stories(count, extra=FOOTER, start=0):
    return {str(n): story(n, extra) for n in range(start, start + count)}


def facet_keys(site, index):
    return {key for each in site.sources(index).values() for key in each["keyphrases"]}


def test_a_new_profile_learns_a_large_index_and_a_saved_one_only_when_told(
    rig, site, tmp_path, monkeypatch
):
    monkeypatch.setattr("enricher.engine.sampling._PAGE", 30)
    index = site.create(shards=2)
    site.put(index, stories(35))
    assert init.plan(rig.cluster, index, Choices()).profile.options.learnt is None
    site.put(index, stories(1, start=35))
    assert init.plan(rig.cluster, index, Choices()).profile.options.learnt["documents"] == 36
    site.put(index, stories(164, start=36))
    assert init.plan(rig.cluster, index, Choices()).profile.options.learnt["documents"] == 200
    site.enricher("init", index, "--no-learn", "--language", "en")
    rig.backfill(index)
    assert "privacy policy" in facet_keys(site, index)
    assert "enricher learn" in rig.status(index).advice
    assert rig.init(index, learn=None).options.learnt is None

    writes = site.writes(index)
    assert "200 of 200 documents would change" in site.enricher("learn", index, "--dry-run").stdout
    assert (rig.status(index).stale, site.writes(index)) == (0, writes)
    assert "leaves 200 documents stale" in site.enricher("learn", index, "--sample", 80).stdout
    rig.backfill(index)
    assert "privacy policy" not in facet_keys(site, index)
    assert rig.status(index).advice is None

    (tmp_path / "one.json").write_text(json.dumps(story(7, FOOTER)))
    printed = json.loads(site.enricher("extract", "--index", index, tmp_path / "one.json").stdout)
    assert [each["key"] for each in printed["keyphrases"]] == site.sources(index)["7"]["keyphrases"]
    site.put(index, stories(200, start=200))
    assert "grown from 200" in rig.status(index).advice
    assert "grown from 200" in site.enricher("doctor", index).stdout


def test_a_filtered_alias_learns_only_from_inside_its_filter(rig, site):
    index, alias = site.create(), site.name("open")
    site.put(index, {id: each | {"open": True} for id, each in stories(30).items()})
    site.put(index, stories(30, "The merger is secret.", start=30))
    site.ask("PUT", f"/{index}/_alias/{alias}", {"filter": {"term": {"open": True}}})
    learnt = rig.init(alias, learn=True).options.learnt
    assert read_learnt(learnt).boilerplate == {sentence_hash("read our privacy policy")}
    assert "merger" not in json.dumps(learnt)


@pytest.fixture
def tagged(rig, site):
    index = site.create()
    site.put(index, stories(20, "") | stories(3, "Maria Okafor bought the ferries.", start=20))
    rig.init(index)
    rig.backfill(index)
    return index


def test_an_edit_is_previewed_and_rewrites_only_what_it_reaches(rig, site, tagged):
    before, writes = site.sources(tagged), site.writes(tagged)
    preview = site.enricher("vocabulary", tagged, "block", "ferry", "--dry-run").stdout
    assert "3 of 23 documents would change" in preview
    assert "no entries" in site.enricher("vocabulary", tagged).stdout
    profile = profiles.load(rig.cluster, tagged)
    rig.settle(rig.watcher(profile), profile)

    site.enricher("vocabulary", tagged, "block", "ferry", "--no-backfill")
    assert rig.status(tagged).stale == 3
    rig.backfill(tagged)
    assert (rig.status(tagged).fresh, site.writes(tagged)) == (23, writes + 3)
    assert "ferry" not in facet_keys(site, tagged)

    assert (
        "Tagged 3 documents again" in site.enricher("vocabulary", tagged, "remove", "Ferry").stdout
    )
    assert site.sources(tagged) == before and rig.status(tagged).fresh == 23


def test_an_edit_says_how_many_stale_documents_it_leaves_to_backfill(rig, site, tagged):
    site.enricher("init", tagged, "--top", 8)
    printed = site.enricher("vocabulary", tagged, "block", "ferry").stdout
    assert f"23 that were stale already. Run: enricher backfill '{tagged}'" in printed
    rig.backfill(tagged)
    assert "ferry" not in facet_keys(site, tagged)
    assert "stale" not in site.enricher("vocabulary", tagged, "block", "zebra").stdout


def test_an_index_that_was_closed_during_an_edit_is_checked_once_it_opens(rig, site):
    closed, pattern = site.create("a"), site.name("*")
    for each in (closed, site.create("b")):
        site.put(each, stories(1, "Maria Okafor bought the ferries."))
    profile = rig.init(pattern)
    rig.settle(rig.watcher(profile), profile, closed, site.name("b"))
    site.ask("POST", f"/{closed}/_close")
    site.create("unfit", mappings={"_source": {"enabled": False}})
    site.enricher("vocabulary", pattern, "block", "ferry")
    site.ask("DELETE", f"/{site.name('unfit')}")
    site.ask("POST", f"/{closed}/_open")
    profile = profiles.load(rig.cluster, pattern)
    assert (profile.checked_revision, rig.status(closed).stale) == (1, 1)
    rig.settle(rig.watcher(profile), profile, closed)
    assert "ferry" not in facet_keys(site, closed)


def test_a_recorded_failure_outlasts_an_edit(rig, site, tagged):
    site.put(tagged, {"own": story(1) | {"keyphrases": ["mine"]}})
    rig.backfill(tagged)
    site.enricher("vocabulary", tagged, "block", "ferry")
    assert (rig.status(tagged).failed, rig.status(tagged).stale) == (1, 0)


def test_labels_of_keys_that_a_writer_replaced_are_not_shown(rig, site, tagged):
    keys = [f"key {n}" for n, _ in enumerate(site.sources(tagged)["20"]["keyphrases"])]
    site.put(tagged, {"20": {"doc": {"keyphrases": keys}}}, action="update")
    found = KeyphraseIndex.on(rig.cluster, tagged).search(keyphrases=keys[:1])
    assert found["hits"][0]["labels"] == keys


def test_an_exported_file_goes_back_in_as_narrowly(rig, site, tagged, tmp_path):
    site.enricher("vocabulary", tagged, "label", "ferry", "Ferry boats", "--no-backfill")
    rig.backfill(tagged)
    exported = json.loads(site.enricher("vocabulary", tagged, "export").stdout)
    (tmp_path / "v.json").write_text(json.dumps(exported | {"block": ["Maria Okafor"]}))
    assert (
        "leaves 3 documents stale"
        in site.enricher("init", tagged, "--vocabulary", tmp_path / "v.json").stderr
    )
    assert rig.backfill(tagged).processed == 3
    assert "Ferry boats" in site.sources(tagged)["20"]["keyphrases_meta"]["labels"]
    rig.init(tagged, options={"top": 4})
    assert rig.backfill(tagged).processed == 23


def test_filters_take_any_case_a_label_or_a_merged_phrase(rig, site, tagged):
    edit = Edit((Entry("merge", "ferry", "ship"), Entry("label", "ship", "Ships & boats")))
    vocabulary.change(rig.cluster, tagged, edit, dry_run=False)
    rig.backfill(tagged)
    index = KeyphraseIndex.on(rig.cluster, tagged)
    for typed in ("ship", "SHIP", "Ships & boats", "Ferry", "Maria  Okafor"):
        assert index.search(keyphrases=[typed])["total"] == 3, typed
    completed = [(each["key"], each["count"], each["label"]) for each in index.complete("sh")]
    assert ("ship", 3, "Ships & boats") in completed
    assert "Maria Okafor" in index.search("okafor")["hits"][0]["labels"]


def test_editors_lose_none_of_each_others_changes(rig, site, tagged):
    def block(phrase):
        vocabulary.change(rig.cluster, tagged, Edit((Entry("block", phrase),)), dry_run=False)

    slow_init, phrases = init.plan(rig.cluster, tagged, Choices({"top": 4})), [*"abcdefgh"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(block, phrases))
    init.apply(rig.cluster, slow_init)
    assert sorted(vocabulary.exported(rig.cluster, tagged)["block"]) == phrases
    with pytest.raises(StaleEditError):
        vocabulary.change(rig.cluster, tagged, Edit(removed=(Entry("block", "z"),)), dry_run=False)


def said_twice(word):
    """A lone noun that is said once among compounds may be left out as junk."""
    return f"The {word} came. We read the {word}."


def test_suggestions_come_with_their_evidence(rig, site):
    index = site.create()
    site.put(index, stories(12, said_twice("email")) | stories(3, said_twice("e-mail"), start=12))
    rig.init(index)
    rig.backfill(index)
    found = json.loads(site.enricher("vocabulary", index, "suggest", "--json").stdout)[
        "suggestions"
    ]
    said = {(each["kind"], each["phrase"], each["into"]): each["evidence"] for each in found}
    assert "3 and 12 documents" in said["merge", "e-mail", "email"]
    assert "80% of all documents" in said["block", "email", ""]
