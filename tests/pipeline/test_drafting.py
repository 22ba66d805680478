"""Learnt subjects and themes in an index: their flags, their fields, and people's own tags."""

import json

import pytest

from enricher import UsageError
from enricher.engine import indices
from enricher.engine.mappings import read_mapping
from enricher.enrichment.choices import Choices
from enricher.enrichment.own_tags import read_tags
from enricher.pipeline.setup import init
from enricher.pipeline.setup.samples import learning_sample
from tests.pipeline.forum import (
    BOARDS,
    LABELS,
    MAPPINGS,
    PLAIN,
    SUBJECTS,
    THEME,
    Forum,
    as_lines,
    post,
    posts,
    tagged_posts,
)
from tests.subjects.topics import written


@pytest.fixture
def forum(site):
    made = Forum(site, posts())
    made.tag(*PLAIN)
    return made


def test_a_new_profile_stores_subjects_and_a_theme_and_remove_takes_them_out(forum):
    sources, index = forum.sources, forum.index
    assert sum(bool(each[SUBJECTS]) for each in sources.values()) > 100
    boards = {}
    for id, source in sources.items():
        assert source == post(int(id)) | index.enrich(post(int(id)))
        boards.setdefault(source[THEME], set()).add(source["board"])
    assert len(boards.keys() - {None}) >= len(BOARDS)
    assert all(len(each) == 1 for theme, each in boards.items() if theme)
    assert forum.status(forum.name).fields.keys() == {"subjects", "theme"}
    forum.site.enricher("remove", forum.name, "--yes")
    assert forum.sources == posts()


def test_a_theme_is_a_facet_and_a_filter_and_has_its_subjects_and_examples(forum):
    stored, themes = forum.values(THEME), forum.run("themes")["themes"]
    assert themes == forum.index.themes()
    assert sum(each["count"] for each in themes) == sum(map(bool, stored.values()))
    facets = [{"key": e["id"], "count": e["count"], "label": e["label"]} for e in themes]
    assert forum.run("facets", "--field", "theme")["facets"] == facets
    assert forum.index.search()["theme"] == facets
    for theme in themes:
        members = {id for id, label in stored.items() if label == theme["label"]}
        for typed in (theme["id"], theme["label"].upper()):
            hits = forum.index.search(filters={"theme": [typed]}, size=200)["hits"]
            assert {hit["id"] for hit in hits} == members
            assert {hit["theme"]["id"] for hit in hits} == {theme["id"]}
        board = BOARDS[post(int(min(members)))["board"]]
        assert theme["subjects"] and {each["label"] for each in theme["subjects"]} <= set(board)
        assert len(theme["examples"]) == 3
        for each in theme["examples"]:
            assert each["id"] in members and each["title"] == post(int(each["id"]))["title"]
    assert forum.run("search", "--theme", themes[0]["id"])["total"] == themes[0]["count"]
    assert forum.run("search", "--theme", "no such")["total"] == 0
    assert themes[0]["label"] in forum.site.enricher("themes", forum.name).stdout
    narrowed = forum.index.themes(query={"term": {"board": "baking"}}, examples=0)
    assert 0 < sum(each["count"] for each in narrowed) <= 30


def test_none_empties_the_fields_and_is_remembered_until_auto(forum):
    assert forum.tag("--themes", "none", "--taxonomy", "none") == 120
    assert not any(each[name] for each in forum.sources.values() for name in (SUBJECTS, THEME))
    assert not forum.run("learn").keys() & {"taxonomy", "themes"}
    assert forum.profile.output.extras == ()
    with pytest.raises(UsageError, match=r"has no 'theme'.*enricher learn"):
        forum.index.themes()
    forum.tag("--taxonomy", "auto")
    assert any(forum.values(SUBJECTS).values()) and not any(forum.values(THEME).values())
    forum.site.enricher("remove", forum.name, "--yes")
    assert forum.sources == posts()


def test_another_number_of_themes_learns_again_and_the_same_flags_do_not(forum):
    flags = (*PLAIN, "--themes", 2, "--taxonomy", "auto", "--learn")
    forum.tag(*flags)
    assert len(set(forum.values(THEME).values()) - {None}) == 2
    forum.site.put(forum.name, posts(20, start=120))
    before = forum.profile
    assert forum.tag(*flags) == 20 and forum.profile == before
    assert forum.run("learn", "--dry-run")["themes"]["count"] == 2
    assert "Leave out --no-learn" in forum.refusal("init", "--themes", 3, "--no-learn")
    for wrong in ("1", "-3", "many", "9999"):
        assert "Use auto, none, or a number from 2" in forum.refusal("learn", "--themes", wrong)


def test_the_fields_are_mapped_before_a_profile_that_learns_by_itself_is_saved(site):
    forum = Forum(site, posts(3))
    forum.tag(*PLAIN)
    assert THEME not in read_mapping(forum.cluster, forum.name)["properties"]
    site.put(forum.name, posts())
    init.kept_up(
        forum.cluster, forum.profile, indices.resolve(forum.cluster, forum.name), learn=True
    )
    tagged = post(500) | forum.index.enrich(post(500))
    site.put(forum.name, {"500": tagged})  # The mapping is strict.
    assert tagged[THEME] and tagged[SUBJECTS]


def test_an_index_with_such_a_field_of_its_own_learns_without_it(site):
    mappings = {"properties": MAPPINGS["properties"] | {THEME: {"type": "keyword"}}}
    forum = Forum(site, posts() | {"0": post(0) | {THEME: "mine"}}, mappings)
    assert forum.tag(*PLAIN) == 120
    assert set(forum.values(THEME).values()) == {"mine", None} and forum.sources["0"][SUBJECTS]
    assert f"already has a field {THEME!r}" in forum.refusal("init", "--themes", 4)


def test_a_theme_that_a_user_has_put_in_the_place_of_ours_is_left_alone(forum):
    id = next(id for id, label in forum.values(THEME).items() if label)
    mine = forum.sources[id] | {THEME: "mine", "text": "A new text."}
    forum.site.put(forum.name, {id: mine})
    forum.backfill(forum.name)
    assert forum.sources[id] == mine
    forum.site.enricher("remove", forum.name, "--yes")
    assert forum.sources[id] == post(int(id)) | {THEME: "mine", "text": "A new text."}


@pytest.mark.parametrize(
    ("source", "tags"),
    [
        ({"a": {"b": " heat  pump,,gas, gas"}}, ["heat pump", "gas"]),
        ({"a.b": ["Paris, Texas", 7, 7.0, 1.5, None, True, "", {}]}, ["Paris, Texas", "7", "1.5"]),
        ({"a": [{"b": "x"}, {"b": ["y"]}, {"c": "z"}]}, ["x", "y"]),
        ({"a": {"b": 12}}, ["12"]),
        ({"a": {"b": None}}, []),
        ({"a": "b"}, []),
    ],
)
def test_tags_are_arrays_or_strings_with_commas(source, tags):
    assert read_tags(source, "a.b") == tags


def test_peoples_tags_are_their_documents_subjects_and_teach_the_others(site):
    forum = Forum(site, sources := tagged_posts(240))
    said = site.enricher("learn", forum.name, "--tags-from", "tags", "--encoder", "none").stdout
    assert "held-out documents, at 3: precision" in said
    forum.backfill(forum.name)
    predicted = []
    for id, source in forum.sources.items():
        assert source["tags"] == sources[id]["tags"]
        labels = {each.lower() for each in source[LABELS]}
        if source["tags"]:
            assert labels >= {source["board"], source["title"].split()[1]}
        else:
            predicted.append(source["board"] in labels)
    assert len(predicted) == 80 and sum(predicted) > 60

    assert forum.tag("--tags-from", "tags") == 0
    site.put(forum.name, {"0": forum.sources["0"] | {"tags": ["comet", "unheard of"]}})
    assert forum.backfill(forum.name).processed == 1
    subjects = forum.sources["0"]["keyphrases_meta"]["subjects"]
    assert [each["label"].lower() for each in subjects] == ["comet"]
    assert forum.index.enrich(post(0) | {"tags": "Comet"})[LABELS] == forum.sources["0"][LABELS]

    forum.tag("--tags-from", "none")
    assert not any("baking" in map(str.lower, each) for each in forum.values(LABELS).values())


def test_a_field_of_tags_that_is_misspelt_or_ours_or_beside_a_file_is_refused(site, tmp_path):
    forum = Forum(site, tagged_posts())
    said = forum.refusal("init", *PLAIN, "--tags-from", "tgas")
    assert "No document has a tag in 'tgas'" in said and "such as 'tags'" in said
    for ours in ("keyphrases", THEME, "keyphrases_meta.labels"):
        assert "that tagging writes" in forum.refusal("init", *PLAIN, "--tags-from", ours)
    assert "Keep one" in forum.refusal("init", "--tags-from", "tags", "--taxonomy", "none")
    assert forum.profile is None
    forum.run("init", *PLAIN, "--taxonomy", written(tmp_path))
    assert "add --taxonomy auto" in forum.refusal("init", "--tags-from", "tags")


@pytest.mark.parametrize("mapped", [{"type": "keyword"}, {"type": "object", "enabled": False}])
def test_the_sample_finds_the_few_documents_that_have_tags(site, mapped):
    sources = {id: {"tags": ""} | each for id, each in tagged_posts(1500, every=50).items()}
    forum = Forum(site, sources, {"properties": {"tags": mapped}})
    planned = init.plan(forum.cluster, forum.name, Choices(drafting={"tags_from": "tags"}), False)
    texts = list(learning_sample(forum.cluster, planned.profile, planned.indices, 100, 10**8))
    assert (len(texts), sum(bool(each.tags) for each in texts)) == (100, 20)


def test_extract_learns_from_the_tags_in_its_input_and_reports_on_standard_error(site):
    lines = as_lines(tagged_posts(240))
    done = site.enricher("extract", *PLAIN, "--tags-from", "tags", "--themes", 4, stdin=lines)
    results = list(map(json.loads, done.stdout.splitlines()))
    assert "held-out documents" in done.stderr and len(results) == 240
    assert results[0]["subjects"][0]["label"].lower() == "baking"
    assert len({each["theme"]["id"] for each in results if each["theme"]}) == 4
    said = site.enricher("extract", "--tags-from", "tag", stdin=lines, code=2).stderr
    assert "No document has a tag in 'tag'" in said and "such as 'tags'" in said
