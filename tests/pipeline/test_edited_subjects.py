"""Editors' changes to an index's subjects and themes, and the export of its taxonomy."""

import pytest

from enricher import Extractor, Vocabulary
from enricher.keys.vocabulary import changes
from tests.pipeline.forum import LABELS, PLAIN, SUBJECTS, THEME, Forum, post, posts, tagged_posts
from tests.subjects.topics import CAKE, MATCH, OIL, written


@pytest.fixture
def forum(site):
    made = Forum(site, posts())
    made.tag(*PLAIN)
    return made


def edit(forum, *words):
    """Makes an edit, and returns the ids that it rewrote. The preview must foretell them."""
    before, hits = forum.sources, forum.site.hits(forum.name)
    preview = forum.run("vocabulary", *words, "--dry-run")
    forum.run("vocabulary", *words, "--no-backfill")
    assert forum.status(forum.name).stale == preview["stale"]
    forum.backfill(forum.name)
    after, index = forum.site.hits(forum.name), forum.index
    rewritten = {id for id in hits if hits[id]["_seq_no"] != after[id]["_seq_no"]}
    assert len(rewritten) == preview["stale"] and forum.backfill(forum.name).processed == 0
    for id, hit in after.items():
        assert index.enrich(hit["_source"]).items() <= hit["_source"].items(), id
    differing = [
        id
        for id, hit in after.items()
        if any(hit["_source"].get(name) != before[id].get(name) for name in (LABELS, THEME))
    ]
    assert len(differing) <= preview["changed"] <= preview["stale"]
    return rewritten


def having(forum, field, value):
    return {id for id, held in forum.values(field).items() if value in (held, *(held or ()))}


def test_an_edit_reaches_documents_that_never_name_the_subject_and_no_others(site, tmp_path):
    forum = Forum(site, {"oil": OIL, "match": MATCH, "cake": CAKE})
    forum.tag(*PLAIN, "--taxonomy", written(tmp_path))
    before = forum.sources
    assert edit(forum, "label", "Economy", "Money") == {"oil"}
    assert forum.index.search(filters={"subjects": ["Money"]})["total"] == 1
    assert edit(forum, "block", "Energy price") == {"oil"}
    assert set(forum.sources["oil"][LABELS]) == {"Oil price", "Petroleum", "Money"}
    facets = {each["label"]: each["parents"] for each in forum.index.facets(field="subjects")}
    assert facets == {"Oil price": ["4", "1"], "Petroleum": [], "Money": []}
    assert edit(forum, "merge", "3", "Football") == {"oil"}
    assert forum.sources["oil"][SUBJECTS] == ["5"]
    assert forum.index.search(filters={"subjects": ["3"]})["total"] == 1  # An old link.
    assert edit(forum, "remove", "Economy", "Energy price", "3") == {"oil"}
    assert forum.sources == before


def test_a_block_takes_the_key_and_the_subject_and_holds_after_learning_again(forum):
    label = forum.index.facets(field="subjects")[0]["label"]
    holders = having(forum, LABELS, label)
    assert having(forum, "keyphrases", label) and holders <= edit(forum, "block", label)
    assert len(holders) <= 30
    forum.site.put(forum.name, posts(40, start=120))
    forum.run("learn")
    forum.backfill(forum.name)
    assert not having(forum, LABELS, label) | having(forum, "keyphrases", label)
    assert label not in [each["label"] for each in forum.run("taxonomy")["subjects"]]
    edit(forum, "remove", label)
    assert having(forum, LABELS, label)


def test_themes_are_labelled_merged_and_blocked_and_stay_so_after_learning_again(forum):
    first, second, third, *_ = forum.index.themes()
    members = [having(forum, THEME, each["label"]) for each in (first, second, third)]
    assert edit(forum, "label", first["label"], "Front page") >= members[0]
    assert edit(forum, "merge", second["id"], "Front page") >= members[1]
    assert edit(forum, "block", third["label"]) >= members[2]
    for _ in range(2):
        assert having(forum, THEME, "Front page") >= members[0] | members[1]
        assert not any(forum.values(THEME)[id] for id in members[2])
        top = forum.index.themes()[0]
        assert (top["id"], top["label"]) == (first["id"], "Front page")
        for typed in ("Front page", first["id"], second["id"]):
            assert forum.index.search(filters={"theme": [typed]})["total"] == top["count"]
        forum.site.put(forum.name, posts(8, start=120))
        forum.run("learn")
        forum.backfill(forum.name)

    options = forum.profile.options
    vocabulary = Vocabulary(**forum.run("vocabulary", "export"))
    extractor = Extractor(language="en", vocabulary=vocabulary, learnt=options.learnt)
    source = post(int(min(members[1])))
    assert extractor.extract([source["title"], source["text"]]).theme.label == "Front page"


@pytest.mark.parametrize("suffix", ["csv", "ttl"])
@pytest.mark.parametrize("flags", [(), ("--tags-from", "tags")], ids=["drafted", "tags"])
def test_an_export_that_is_given_back_gives_the_same_subjects_and_edits(
    site, tmp_path, suffix, flags
):
    forum, file = Forum(site, tagged_posts(240)), tmp_path / f"subjects.{suffix}"
    forum.tag("--language", "en", *flags)
    first, second, *_ = forum.index.facets(field="subjects")
    forum.run("vocabulary", "block", first["label"], "--no-backfill")
    forum.run("vocabulary", "label", second["key"], "Our pick", "--no-backfill")
    forum.backfill(forum.name)
    before = [forum.values(each) for each in (SUBJECTS, LABELS, THEME)]
    site.enricher("taxonomy", forum.name, "export", file)
    assert forum.tag("--taxonomy", file) == 240 and forum.tag("--taxonomy", file) == 0
    assert [forum.values(each) for each in (SUBJECTS, LABELS, THEME)] == before
    assert having(forum, LABELS, "Our pick") and not having(forum, LABELS, first["label"])


def test_a_later_release_that_cleans_text_in_another_way_makes_nothing_stale(site, monkeypatch):
    texts = {"dropped": "The heat pump broke.", "found": "The boiler broke.", "hive": "Bees swarm."}
    forum = Forum(site, {id: {"text": text} for id, text in texts.items()})
    forum.tag(*PLAIN)
    assert edit(forum, "block", "heat pump") == {"dropped"}

    def cleaned(values, most):
        return " ".join(values).replace("heat pump", "").replace("boiler", "heat pump")

    monkeypatch.setattr(changes, "taggable_text", cleaned)
    monkeypatch.setattr("enricher.enrichment.profile._release", lambda: "9.0.0")
    monkeypatch.setattr("enricher.pipeline.state.profile_records._cache", {})
    assert forum.backfill(forum.name).processed == 0
    forum.run("vocabulary", "block", "bee", "--no-backfill")
    assert forum.backfill(forum.name).processed == 1
    forum.run("vocabulary", "remove", "heat pump", "--no-backfill")
    assert forum.backfill(forum.name).processed == 1
    assert "heat pump" in forum.sources["dropped"]["keyphrases"]
