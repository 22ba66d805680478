"""Similar documents, by id and for a text."""

import json

import pytest

from enricher import UsageError
from tests.pipeline.forum import PLAIN, Forum, post, posts
from tests.search.library import DOCUMENTS, MAPPINGS, document, fill, opened

BLUE = {"term": {"team": "blue"}}


def order(hits):
    return [hit["id"] for hit in hits]


def shares(hit):
    return {(each["field"], each["key"]) for each in hit["shares"]}


def test_the_likest_come_first_and_say_what_they_share(library):
    hits = opened(library).similar("pump")
    assert order(hits)[0] == "both"
    assert set(order(hits)) == {"both", "radiator", "boiler", "blue", "old"}
    assert shares(hits[0]) == {("keyphrases", "heat pump"), ("keyphrases", "gas boiler")}
    assert 1 >= hits[0]["score"] > hits[-1]["score"] > 0
    assert hits[0]["source"] == DOCUMENTS["both"]
    assert opened(library).similar("pump", size=2) == hits[:2]
    assert opened(library).similar("tide") == []


def test_a_text_finds_documents_by_its_tags_and_its_words(library):
    hit, *_ = opened(library).similar(text="Swarms\nThe honey bees swarm and leave the hive.")
    assert hit["id"] == "hive" and ("keyphrases", "honey bee") in shares(hit)
    (hit,) = opened(library).similar(text="They follow.")
    assert shares(hit) == {("words", "follow")}
    assert [opened(library).similar(text=each) for each in ("", "?!", "\ud800")] == [[]] * 3


def test_filters_and_an_aliass_filter_hold(rig):
    alias = rig.site.name("alias")
    rig.name = rig.site.create(mappings=MAPPINGS, aliases={alias: {"filter": BLUE}})
    fill(rig, rig.init(rig.name), rig.name, DOCUMENTS)
    index = opened(rig)
    assert order(index.similar("pump", query=BLUE)) == ["blue"]
    assert order(index.similar("pump", keyphrases=["radiator"])) == ["radiator"]
    assert order(index.similar("pump", q="ancient")) == ["old"]
    assert order(opened(rig, alias).similar(text="A gas boiler.")) == ["blue"]
    with pytest.raises(UsageError, match="no document 'pump'"):
        opened(rig, alias).similar("pump")


def test_only_the_document_itself_is_left_out_where_ids_repeat(rig):
    first, second = (rig.site.create(f"d-{n}", mappings=MAPPINGS) for n in (1, 2))
    profile = rig.init(rig.site.name("d-*"))
    fill(rig, profile, first, {"1": document("A pump.", "pump")})
    rig.site.put(second, {"1": {"text": "An untagged pump."}})
    for own, other in [(first, second), (second, first)]:
        (hit,) = opened(rig, rig.site.name("d-*")).similar("1", index=own)
        assert hit["index"] == other


def test_subjects_and_names_are_shared_too(site):
    said = " Tony Blair said so in London."
    sources = posts() | {id: post(0) | {"text": post(0)["text"] + said} for id in "ab"}
    forum = Forum(site, sources)
    forum.tag(*PLAIN, "--entities")
    hits = forum.run("similar", "a")["hits"]
    assert hits == forum.index.similar("a") and hits[0]["id"] == "b"
    assert ("people", "tony blair") in shares(hits[0])
    assert "subjects" in {field for field, _ in shares(hits[0])}
    assert {hit["source"]["board"] for hit in hits} == {"baking"}
    piped = site.enricher("similar", forum.name, "--text", "-", "--json", stdin=said)
    assert set(order(json.loads(piped.stdout)["hits"])[:2]) == {"a", "b"}
    assert "Tony Blair" in site.enricher("similar", forum.name, "--text", said).stdout


@pytest.mark.parametrize("wrong", [{}, {"id": "pump", "text": "pump"}, {"id": 7}, {"text": 7}])
def test_it_takes_one_id_or_one_text(library, wrong):
    with pytest.raises(UsageError):
        opened(library).similar(**wrong)
