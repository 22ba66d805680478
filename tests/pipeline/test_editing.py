"""Edits of the vocabulary on a real index: what they do to the facets, and their history."""

import json
import re

import pytest

from enricher import KeyphraseIndex
from enricher.app import vocabulary
from enricher.keys.vocabulary.edits import Edit, Entry
from enricher.pipeline.state import profiles

SAID = {"film": 5, "movie": 3, "Lib Dem": 2, "Liberal Democrat": 3, "Labour": 4, "e-mail": 2}
SAID |= {"email": 4}


@pytest.fixture
def edit(rig, site):
    """Runs `vocabulary` on a tagged index, and returns what it printed and the facets after it."""
    index, words = site.create(), [word for word, count in SAID.items() for _ in range(count)]
    texts = (f"We saw the {word} today. They like the {word}." for word in words)
    site.put(index, {str(n): {"text": text} for n, text in enumerate(texts)})
    rig.init(index)
    rig.backfill(index)

    def run(*words, code=0):
        done = site.enricher("vocabulary", index, *words, "--no-backfill", code=code)
        run.rewritten = rig.backfill(index).processed
        facets = KeyphraseIndex.on(rig.cluster, index).facets(size=1000)
        return done.stdout + done.stderr, {each["label"]: each["count"] for each in facets}

    run.index = index
    return run


def test_a_blocked_phrase_is_not_merged_and_its_key_stays(edit):
    edit("block", "movie")
    said, facets = edit("merge", "movie", "film", code=2)
    assert "First remove the block of 'movie'" in said and facets["film"] == 5


def test_removing_a_mistaken_merge_brings_both_facets_back(edit):
    _, before = edit("merge", "Lib Dem", "Liberal Democrat")
    assert (before["Liberal Democrat"], before["labour"]) == (5, 4)
    assert edit("merge", "Liberal Democrat", "Labour")[1]["Labour"] == 9
    assert edit("remove", "Liberal Democrat")[1] == before


def test_a_label_works_wherever_its_key_does(edit):
    edit("label", "film", "Cinema releases")
    previewed = json.loads(edit("merge", "movie", "Cinema releases", "--dry-run", "--json")[0])
    counts = [(each["label"], each["before"], each["after"]) for each in previewed["counts"]]
    assert counts == [("Cinema releases", 5, 8), ("movie", 3, 0)]
    _, facets = edit("merge", "movie", "Cinema releases")
    assert facets["Cinema releases"] == 8 and not facets.keys() & {"movie", "film"}
    assert edit("label", "cinema releases", "Pictures")[1]["Pictures"] == 8
    assert not edit("block", "Pictures")[1].keys() & {"movie", "film", "Pictures"}
    assert edit("remove", "Pictures")[1]["film"] == 8


def test_the_history_outlasts_other_changes_and_any_edit_is_taken_back(edit, rig, site, tmp_path):
    edit("block", "film")
    edit("block", "movie")
    rig.init(edit.index, options={"top": 9})
    said, facets = edit("undo", 1)
    assert "- block film" in said and facets["film"] == 5 and "movie" not in facets
    (tmp_path / "words.json").write_text('{"block": ["Labour"]}')
    site.enricher("init", edit.index, "--vocabulary", tmp_path / "words.json")
    assert re.search(r"1 +20\d\d-\d\d-\d\dT[\d:]{8}Z +\+ block film +undone", edit("history")[0])
    for blocked in (["movie"], []):
        edit("undo")
        assert list(vocabulary.exported(rig.cluster, edit.index)["block"]) == blocked
    assert "no edit to take back" in edit("undo", code=2)[0]


def test_a_dismissed_suggestion_stays_away_and_changes_no_tag(edit, rig):
    before = profiles.load(rig.cluster, edit.index)
    assert json.loads(edit("suggest", "--json")[0])["suggestions"][0]["phrase"] == "e-mail"
    edit("dismiss", "e-mail")
    assert edit.rewritten == 0 and profiles.reload(rig.cluster, before) is before
    edit("block", "film")
    assert "e-mail" not in edit("suggest")[0]
    restored = vocabulary.Terms(restored=(Entry("merge", "email", "e-mail"),))
    vocabulary.change(rig.cluster, edit.index, Edit(), False, restored)
    assert "e-mail" in edit("suggest")[0]
