"""The vocabulary's blocks, merges and labels on subjects and themes, with no model and no index."""

from dataclasses import replace

import pytest

from enricher import Extraction, Extractor, Subject, Vocabulary, read_taxonomy
from enricher.options import Options
from enricher.results import Theme
from enricher.subjects.edits import Edits, with_former_names
from tests.subjects.topics import OIL, written

TABLE = """id,label,synonyms,parent
arts,Arts,,
film,film,movie,arts
silent-film,silent film,,film
music,music,,arts
rail,Railways,train,
apple,Apple,,
"""
THEMES = {"bread-baking": "bread and dough", "cinema": "film", "trains": "night trains"}


@pytest.fixture
def options(tmp_path):
    learnt = {"format": 2, "documents": 9, "total": 9, "boilerplate": "", "languages": {}}
    learnt |= {"taxonomy": read_taxonomy(written(tmp_path, TABLE)), "themes": themes(THEMES)}
    return Options(languages=("en",), learnt=learnt)


def themes(labels):
    return {"labels": list(map(list, labels.items()))}


@pytest.fixture
def edited(options):
    """Gives the labels of a document's subjects with their ancestors, and its theme."""

    def edited(ids, theme=None, options=options, **vocabulary):
        plain = Edits(options)
        subjects = [Subject(id, plain.subjects.label(id), 0.5, "") for id in ids]
        result = Extraction("ok", "en", theme=theme and Theme(theme, plain.themes.label(theme), 1))
        result = plain.with_subjects(result, subjects)
        result = Edits(replace(options, vocabulary=Vocabulary(**vocabulary))).applied(result)
        labels = [each.label for each in result.subjects] + [label for _, label in result.broader]
        return (labels, result.theme and (result.theme.id, result.theme.label)) if theme else labels

    return edited


@pytest.mark.parametrize("typed", ["silent-film", "Silent Film", "silent films", "* film"])
def test_a_block_takes_a_subject_and_the_ancestors_that_came_with_it(edited, typed):
    assert edited(["silent-film", "rail"], block=[typed]) == ["Railways"]


def test_a_blocked_parent_gives_way_to_its_own(edited):
    assert edited(["silent-film"], block=["film"]) == ["silent film", "Arts"]


def test_a_synonym_or_a_part_of_a_label_names_no_subject(edited):
    assert edited(["rail", "silent-film"], block=["train", "silent", "movie"])[:2] == [
        "Railways",
        "silent film",
    ]
    assert edited(["rail"], block=["railway"]) == []


def test_an_entry_with_capitals_needs_them_in_the_label(edited):
    assert edited(["apple"], block=["Apple"], capitals=["Apple"]) == []
    assert edited(["apple"], block=["apple"], capitals=["apple"]) == ["Apple"]


def test_a_merge_gives_the_other_subject_once_with_its_ancestors(edited):
    assert edited(["rail", "music"], synonyms={"music": ["Railways"]}) == ["music", "Arts"]
    assert edited(["silent-film"], synonyms={"rail": ["film"]}) == ["silent film", "Railways"]


def test_merging_up_or_down_a_branch_makes_no_cycle(edited):
    assert edited(["silent-film"], synonyms={"film": ["silent film"]}) == ["film", "Arts"]
    assert edited(["music"], synonyms={"silent film": ["arts"]}) == ["music", "silent film", "film"]
    assert edited(["film"], synonyms={"silent film": ["arts"]}) == ["film"]


def test_subjects_that_are_merged_into_a_new_phrase_become_one_with_that_label(edited):
    merged = {"synonyms": {"the stage": ["film", "music"]}}
    assert edited(["music", "film"], **merged) == ["the stage", "Arts"]
    assert edited(["music"], **merged, labels={"the stage": "Stage"}) == ["Stage", "Arts"]
    assert edited(["music"], **merged, block=["the stage"]) == []


def test_a_block_also_takes_what_its_phrase_is_merged_with(edited):
    assert edited(["film"], synonyms={"film": ["flick"]}, block=["flick"]) == []


def test_a_label_that_is_shown_can_be_typed_in_the_next_edit(edited):
    labels = {"Pictures": "Cinema", "film": "Pictures"}
    assert edited(["silent-film"], labels=labels) == ["silent film", "Cinema", "Arts"]
    assert edited(["film"], labels=labels, block=["Cinema"]) == []
    assert edited(["film"], labels=labels, synonyms={"rail": ["Cinema"]}) == ["Railways"]
    swapped = {"film": "music", "music": "film"}
    assert edited(["film", "music"], labels=swapped) == ["music", "film", "Arts"]


def test_themes_are_edited_by_id_or_by_label(edited):
    for typed in ("bread-baking", "Bread and dough"):
        assert edited([], "bread-baking", block=[typed]) == ([], None)
        assert edited([], "bread-baking", labels={typed: "Baking"})[1] == ("bread-baking", "Baking")
        merged = edited([], "bread-baking", synonyms={"night trains": [typed]})
        assert merged[1] == ("trains", "night trains")


def test_a_merge_of_two_subjects_does_not_rename_a_theme_of_the_same_name(edited):
    merged = edited(["film"], "cinema", synonyms={"music": ["film"]})
    assert merged == (["music", "Arts"], ("cinema", "film"))


def test_a_prefix_names_only_the_subject_or_only_the_theme(edited):
    assert edited(["film"], "cinema", block=["theme:film"]) == (["film", "Arts"], None)
    assert edited(["film"], "cinema", block=["subject:film"]) == ([], ("cinema", "film"))
    merged = edited(["film"], "cinema", synonyms={"theme:trains": ["theme:film"]})
    assert merged == (["film", "Arts"], ("trains", "night trains"))
    relabelled = edited(["film"], "cinema", labels={"film": "Both", "subject:film": "One"})
    assert relabelled == (["One", "Arts"], ("cinema", "Both"))


def test_an_edit_has_an_effect_only_on_the_documents_that_it_changes(options):
    edits = Edits(
        replace(options, vocabulary=Vocabulary(block=["film"], labels={"trains": "Rail"}))
    )
    assert edits.effect(["music", "rail"], "bread-baking") is None
    effects = [edits.effect(*each) for each in [(["silent-film"], None), ([], "trains")]]
    assert None not in effects and len(set(effects)) == 2


def test_an_entry_follows_a_theme_whose_label_changes_in_learning(edited, options):
    vocabulary = Vocabulary(block=["night trains"])
    for label in ("sleeping cars", "couchettes"):
        learnt = options.learnt | {"themes": themes(THEMES | {"trains": label})}
        learnt.pop("former", None)
        learnt = with_former_names(replace(options, vocabulary=vocabulary), learnt)
        options = replace(options, learnt=learnt)
        assert edited([], "trains", options)[1] == ("trains", label)
        assert edited([], "trains", options, block=["night trains"])[1] is None


def test_the_extractor_gives_the_edited_result(tmp_path):
    vocabulary = Vocabulary(block=["Petroleum"], labels={"oil price": "Crude"})
    taxonomy = read_taxonomy(written(tmp_path))
    extractor = Extractor(language="en", taxonomy=taxonomy, encoder="none", vocabulary=vocabulary)
    result = extractor.extract(list(OIL.values()))
    assert [(each.id, each.label) for each in result.subjects] == [("3", "Crude")]
    assert result.broader == (("2", "Energy price"), ("1", "Economy"))
