"""Where the vocabulary and what was learnt disagree, the vocabulary wins."""

from dataclasses import replace

import pytest

from enricher import Extractor, Vocabulary
from enricher.keys.vocabulary.changes import ChangedEntries
from enricher.methods import METHODS
from tests.learning.stories import texts
from tests.learning.test_learning import labels, mentioning, tagger

FOOTER = "\n\nRelease Notes\n\nWe thank the Red Cross and Apple for {n} heat pumps and a valve."
(PAGE,) = texts(1, FOOTER, start=700)


@pytest.fixture(scope="module")
def site():
    return Extractor(language="en").learn(texts(40, FOOTER))


def keys(text, learnt, method="topicrank-plus", **vocabulary):
    options = {"method": method, "top": 30, "vocabulary": Vocabulary(**vocabulary)}
    return list(labels(Extractor(language="en", learnt=learnt, **options), text))


@pytest.mark.parametrize("method", METHODS)
def test_a_preferred_phrase_comes_back_from_boilerplate_and_nothing_else_does(site, method):
    first, *others = keys(PAGE, site, method, prefer=["heat pump"])
    assert first == "heat pump" and set(others) <= set(keys(PAGE, site, "tfidf"))
    assert "heat pump" not in keys(PAGE, site, method)


@pytest.mark.parametrize(
    ("vocabulary", "gained"),
    [
        ({"boost": ["heat pump"]}, {"heat pump"}),
        ({"prefer": ["release note"]}, {"release note"}),
        ({"prefer": ["Apple", "Valve"], "capitals": ["Apple", "Valve"]}, {"apple"}),
        (
            {"prefer": ["heater"], "synonyms": {"heater": ["heat pump"], "tap": ["valve"]}},
            {"heater"},
        ),
        ({"prefer": ["heat pump"], "block": ["heat pump"]}, set()),
        # A merge or a label says what a key is called, and not that a footer should give it.
        ({"synonyms": {"heater": ["heat pump"]}, "labels": {"valve": "Valve"}}, set()),
    ],
)
def test_what_each_entry_brings_back(site, vocabulary, gained):
    assert set(keys(PAGE, site, **vocabulary)) - set(keys(PAGE, site)) == gained


def test_a_preferred_name_comes_back_as_an_entity(site):
    vocabulary = Vocabulary(prefer=["Red Cross"])
    found = Extractor(language="en", learnt=site, entities=True, vocabulary=vocabulary).extract(
        PAGE
    )
    assert [each.key for each in found.entities] == ["red cross"]


def test_bringing_back_alters_only_the_texts_that_the_edit_reaches(site):
    before = Extractor(language="en", learnt=site)
    options = replace(before.options, vocabulary=Vocabulary(prefer=["heat pump"]))
    pages = [*texts(1, "\n\nRelease Notes"), PAGE, *texts(1, start=1), *texts(1, FOOTER, start=2)]
    after, reach = Extractor.from_options(options), ChangedEntries(Vocabulary(), options)
    found = after.extract_many(pages)
    altered = [new != old for new, old in zip(found, before.extract_many(pages), strict=True)]
    assert altered == [bool(reach(each)) for each in pages] == [False, True, False, True]
    assert found == list(map(after.extract, pages))


@pytest.fixture(scope="module")
def trade():
    return tagger(
        mentioning(6, "The World Trade Organization (WTO) says that", 0),
        mentioning(5, "An email says that", 10),
        mentioning(2, "An e-mail says that", 20),
    ).options.learnt


@pytest.mark.parametrize(
    ("vocabulary", "expected"),
    [
        ({}, ["World Trade Organization"]),
        ({"prefer": ["WTO"]}, ["WTO"]),
        ({"boost": ["WTO"], "block": ["World Trade Organization"]}, ["WTO"]),
        ({"synonyms": {"Toilet Office": ["WTO"]}}, ["Toilet Office"]),
        ({"labels": {"wto": "The WTO"}}, ["The WTO"]),
        ({"labels": {"world trade organization": "Trade body"}}, ["Trade body"]),
        ({"block": ["WTO"]}, []),
    ],
)
def test_an_entry_outranks_a_variant_and_a_label_that_were_learnt(trade, vocabulary, expected):
    options = {"learnt": trade, "entities": True, "vocabulary": Vocabulary(**vocabulary)}
    found = Extractor(language="en", **options).extract("Officials at the WTO met.")
    assert [each.label for each in found.keyphrases if each.key != "official"] == expected
    assert [each.label for each in found.entities] == expected


def test_a_listed_spelling_stays_and_a_blocked_pattern_is_not_escaped(trade):
    assert keys("The e-mail came.", trade) == ["email"]
    assert keys("The e-mail came.", trade, prefer=["e-mail"]) == ["e-mail"]
    assert keys("The e-mail came.", trade, block=["* mail"]) == []


def test_no_penalty_undoes_a_boost():
    everywhere = [[t, text.replace("is near", "has a kettle near")] for t, text in texts(300)]
    learnt, vocabulary = tagger(everywhere).options.learnt, Vocabulary(boost=["kettle"])

    def score(**options):
        found = Extractor(language="en", **options).extract("The kettle is near the lantern.")
        return {each.key: each.score for each in found.keyphrases}["kettle"]

    assert score(learnt=learnt) < score()
    assert score(learnt=learnt, vocabulary=vocabulary) == score(vocabulary=vocabulary)
