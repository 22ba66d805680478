"""The default method and its explanations, through the real models."""

import gc
import json
import sys
from importlib.resources import files
from types import SimpleNamespace

import numpy as np
import pytest

from enricher import Extractor, Vocabulary, stages
from enricher.extraction import explanation
from enricher.extraction.candidates.noun_phrases import published_spans
from enricher.extraction.candidates.phrases import gather
from enricher.extraction.ranking import Ranking
from enricher.methods import METHODS, Method
from enricher.text.clean import passages
from tests.extraction.test_extractor import prose

LINES = (files("enricher.local") / "data/samples.jsonl").read_text("utf-8").splitlines()
SAMPLES = [[each["title"], each["text"]] for each in map(json.loads, LINES)]
ALL = [value for sample in SAMPLES for value in sample]


def keys(text, **options):
    return [each.key for each in Extractor(**options).extract(text).keyphrases]


def test_lists_are_full_and_do_not_repeat_themselves():
    for result in Extractor(language="en").extract_many([prose(1), ALL[:20]]):
        listed = [each.key for each in result.keyphrases] + list(result.further)
        assert len(result.keyphrases) == 10 and len(set(listed)) == 20
        assert min(each.score for each in result.keyphrases) > 0


def test_a_shorter_list_is_the_start_of_a_longer_one():
    assert keys(SAMPLES[0], top=3) == keys(SAMPLES[0], top=50)[:3]
    assert keys(SAMPLES[0])[0] == "heat pump"


def test_the_cycle_collector_is_left_as_it_was():
    for switch, enabled in ((gc.disable, False), (gc.enable, True)):
        switch()
        keys(SAMPLES[0])
        assert gc.isenabled() == enabled


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Heat pumps", "heat pump"),
        (["Taxis", "Heat pumps", "Bus stops"], "taxi, heat pump, bus stop"),
        (["Why flow temperature matters", "Lower the flow temperature."], "flow temperature"),
        (["Why heat pumps", "We like the heat pump."], "heat pump"),
        ("Dollar falls", "dollar"),
        ("A search engine answers queries from an index.", "search engine, query, index"),
        ("A primary key identifies each row.", "primary key, row"),
        ("Spills attract robbers, so the feeder is closed.", "spill, robber, feeder"),
        pytest.param(
            "He is a public works inspector.",
            "public works inspector",
            marks=pytest.mark.xfail(strict=True, reason='the tagger takes "works" for a verb'),
        ),
        ("The easiest thing is a colder fridge.", "colder fridge"),
        ("The coach beat the world number one.", "coach"),
        ("It warms to twenty-five degrees.", "degree"),
        ("She won two Oscars and an Oscar for Canadians.", "oscar, canadian"),
        ("Then Zanele Okonjo spoke, and Okonjo left.", "zanele okonjo"),
        ("We left South Africa but stayed in Africa.", "south africa, africa"),
    ],
)
def test_phrases_are_whole_and_hold_no_verb(text, expected):
    assert sorted(keys(text, language="en")) == sorted(expected.split(", "))


def test_markup_does_not_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(stages, "MAX_CHARACTERS", 100)
    own, script = Extractor(language="en"), "<script>var a = 1;</script>"
    result = own.extract(script * 30 + "<p>Rail fares</p>")
    assert (result.status, [each.key for each in result.keyphrases]) == ("ok", ["rail fare"])
    assert own.extract("<p>Rail fares</p>" + script * 40).status == "truncated"


def test_passages_are_limited(monkeypatch):
    monkeypatch.setattr(passages, "MAX_PASSAGES", 2)
    assert passages.passages_within(["a\n\nb"], 100) == (["a", "b"], False)
    assert passages.passages_within(["a\n\nb", "c"], 100) == (["a", "b"], True)


@pytest.mark.parametrize("method", METHODS)
def test_an_explanation_agrees_with_the_extraction(method):
    own = Extractor(method=method, vocabulary=Vocabulary(prefer=["compressor"]))
    explained = json.loads(json.dumps(own.explain(SAMPLES[0])))
    topics = {each["id"]: each for each in explained["topics"]}
    whys = [each.pop("why") for each in explained["keyphrases"]]
    used = {each.pop("topic") for each in explained["keyphrases"]}
    assert explained["keyphrases"] == own.extract(SAMPLES[0]).to_json()["keyphrases"]
    if "topicrank" not in method:
        assert (used, topics, explained["edges"]) == ({None}, {}, [])
        return
    assert "vocabulary prefers" in whys[0] and all("topic ranks" in why for why in whys)
    assert used <= topics.keys()
    assert [each["rank"] for each in topics.values()] == list(range(1, len(topics) + 1))
    assert sum(each["score"] for each in topics.values()) == pytest.approx(1, abs=1e-4)
    assert "heat pump" in [member["key"] for each in topics.values() for member in each["members"]]
    assert len(explained["edges"]) == len(topics) * (len(topics) - 1) // 2


def test_the_explanation_of_a_long_text_is_bounded():
    explained = Extractor(language="en").explain(ALL)
    ids = {each["id"] for each in explained["topics"]}
    assert (len(ids), len(explained["edges"])) == (explanation.MAX_TOPICS, explanation.MAX_EDGES)
    assert {each["topic"] for each in explained["keyphrases"]} <= ids
    assert {each[end] for each in explained["edges"] for end in ("source", "target")} <= ids


@pytest.mark.parametrize(
    ("text", "language", "status"),
    [("", None, "empty"), ("and so", "en", "ok"), ("x", "th", "unsupported_language")],
)
def test_nothing_to_explain(text, language, status):
    explained = Extractor().explain(text, language)
    assert explained["status"] == status
    assert explained["keyphrases"] == explained["topics"] == explained["edges"] == []


@pytest.mark.french
def test_a_participle_that_the_dictionary_lists_as_plural_still_agrees():
    found = keys("Les personnes âgées signalent des lésions cutanées.", language="fr")
    assert sorted(found) == ["lésion cutanée", "personne âgée"]


def test_a_method_is_one_module_and_one_line_of_the_table(monkeypatch):
    def rank(group, context):
        found = gather(group, published_spans(group))
        return Ranking(found, found.bounds[1:] - 1, np.ones(1), lambda: [(None, "It comes last.")])

    monkeypatch.setitem(sys.modules, "enricher.extraction.methods.last", SimpleNamespace(rank=rank))
    monkeypatch.setitem(METHODS, "last", Method("last"))
    explained = Extractor(method="last", language="en").explain(
        "The boiler was replaced by a heat pump."
    )
    (found,) = explained["keyphrases"]
    assert (found["key"], found["why"]) == ("heat pump", "It comes last.")
