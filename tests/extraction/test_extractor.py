import gc
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest

from enricher import Extractor, Vocabulary, stages
from enricher.errors import MissingModelError, UsageError
from enricher.keys.group import DocumentGroup
from enricher.methods import METHODS
from enricher.options import MAX_KEY, Options
from enricher.text.models import resolve_languages

NOUNS = """pump boiler tax fare bridge river school doctor engine garden harbour island jacket
kitchen ladder magnet needle orchard pencil quarry rocket saddle tunnel valley window"""
FRENCH = "Les énergies renouvelables progressent dans toute la région et dans les villes."


def prose(seed, sentences=30):
    draw = random.Random(seed)
    form = "The {} {} is near the {}."
    return " ".join(form.format(*draw.sample(NOUNS.split(), 3)) for _ in range(sentences))


def test_phrases_are_as_written_and_scores_fall():
    result = Extractor(top=3).extract(["RAIL FARES ARE RISING", prose(0, 60)])
    scores = [each.score for each in result.keyphrases]
    assert scores == sorted(scores, reverse=True) and {type(each) for each in scores} == {float}
    assert (len(result.keyphrases), len(result.further)) == (3, 17)
    (only,) = Extractor().extract("RAIL FARES ARE RISING").keyphrases
    assert (only.phrase, only.key) == ("RAIL FARES", "rail fare") and 0 < only.score < 1


def test_batch_order_threads_and_hash_seed_change_nothing():
    texts = [prose(seed, 3 + 9 * seed) for seed in range(12)]
    own = Extractor(language="en")
    results = own.extract_many(texts)
    assert own.extract_many(texts[::-1]) == results[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(own.extract, texts)) == results
    script = (
        "import enricher, json, sys; own = enricher.Extractor()\n"
        "print(json.dumps([own.extract(t).to_json() for t in json.load(sys.stdin)]))\n"
        "assert 'spacy' not in sys.modules"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        input=json.dumps(texts[::-1]).encode(),
        env={**os.environ, "PYTHONHASHSEED": "7"},
    )
    assert json.loads(printed) == [result.to_json() for result in results[::-1]]


@pytest.mark.french
@pytest.mark.parametrize("method", METHODS)
def test_no_document_changes_its_neighbours_in_a_batch(method):
    lines = (files("enricher.local") / "data/samples.jsonl").read_text("utf-8").splitlines()
    texts = [[each["title"], each["text"]] for each in map(json.loads, lines[:25])]
    texts += ["and so on", FRENCH, "", "Mr Park", "Ada Park met Bo Lee.", "U.S.", prose(1, 400)]
    vocabulary = Vocabulary(["winter"], ["United States"], {"warmer": ["heat pump"]})
    own = Extractor(method=method, vocabulary=vocabulary)
    assert own.extract_many(texts) == list(map(own.extract, texts))


@pytest.mark.french
def test_a_stated_language_overrides_detection():
    stated = [None, " ", "not stated", "en-GB", "Thai"]
    results = Extractor().extract_many([FRENCH] * 5, stated)
    assert [result.language for result in results] == ["fr", "fr", "fr", "en", "th"]
    assert results[-1].status == "unsupported_language"


def test_a_language_outside_the_list_is_never_tagged():
    result = Extractor(languages=["en"]).extract(FRENCH)
    assert (result.status, result.language, result.keyphrases) == ("unsupported_language", "fr", ())
    assert "enricher models install fr" in result.reason


def test_blank_text_needs_no_model(monkeypatch):
    monkeypatch.delattr(stages, "load_tagging")
    monkeypatch.delattr(stages, "_load_lexicon")
    assert {r.status for r in Extractor().extract_many(["", " \n", [], ["<p></p>"]])} == {"empty"}


def test_languages_are_resolved_at_once():
    assert resolve_languages(Options()).languages[0] == "en"
    assert resolve_languages(Options(language="fr")).languages == ("fr",)
    with pytest.raises(MissingModelError, match="enricher models install sv"):
        Extractor(languages=["en", "sv"])


def test_options_survive_json():
    vocabulary = Vocabulary(["tax"], ["quarry"], {"vessel": ["boiler"]})
    own = Extractor(method="topicrank", top=4, vocabulary=vocabulary)
    again = Extractor.from_options(Options.from_json(json.loads(json.dumps(own.options.to_json()))))
    assert again.options == own.options
    found = again.extract("The tax on boilers closed the quarry.").keyphrases
    assert [each.key for each in found] == ["quarry", "vessel"]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Extractor(language="../en"),
        lambda: Extractor().extract(None),
        lambda: Extractor().extract([b"bytes"]),
        lambda: Extractor().extract_many("one text"),
        lambda: Extractor().extract_many(["a", "b"], ["en"]),
        lambda: Vocabulary(block="one phrase"),
        lambda: Vocabulary(prefer=[" "]),
        lambda: Vocabulary(synonyms={"car": ["auto"], "automatic": ["Auto"]}),
    ],
)
def test_wrong_arguments_are_refused(mistake):
    with pytest.raises(UsageError):
        mistake()


def test_text_past_the_limit_is_cut_between_words(monkeypatch):
    monkeypatch.setattr(stages, "MAX_CHARACTERS", 30)
    own = Extractor(language="en")
    assert own.extract("x" * 30).status == "ok"
    result = own.extract(["Rail fares", "The school and the kitchen", "Bus lanes"])
    assert result.status == "truncated" and "30 characters" in result.reason
    assert {each.key for each in result.keyphrases} == {"rail fare", "school"}


@pytest.mark.parametrize(
    "text",
    ["a" * 1_000_000, "(!" * 400_000, "a-" * 400_000, "pump " * 5000, "\ud800 \0 pump\ud800s"],
    ids=["word", "punctuation", "compound", "run", "surrogates"],
)
def test_hostile_text_leaves_the_rest_of_the_document_tagged(text):
    found = Extractor(language="en").extract(["Rail fares", text]).keyphrases
    assert "rail fare" in [each.key for each in found]
    assert max(len(each.key) for each in found) <= MAX_KEY


def test_more_distinct_nouns_than_the_cap():
    draw = random.Random(0)
    nouns = ["".join(draw.choices("aeiolnrt", k=8)) for _ in range(6000)]
    nouns[3000::50] = ["harbour"] * 60
    text = ", ".join(f"the {noun}" for noun in nouns)
    assert Extractor(method="topicrank", language="en").extract(text).keyphrases[0].key == "harbour"
    kept = Extractor(language="en", top=100).extract(text).keyphrases
    assert "harbour" in [each.key for each in kept]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("European leaders met on Monday.", "European leader"),
        ("Labour voters are angry. They say that Labour has failed.", "Labour voter"),
        ("Labour costs rose. Firms need cheap labour, says Labour.", "labour cost"),
        ("Human rights are at risk.", "human rights"),
    ],
)
def test_a_label_keeps_an_opening_capital_only_if_the_word_always_has_it(text, label):
    assert label in [each.label for each in Extractor(language="en").extract(text).keyphrases]


def test_a_batch_is_freed_without_the_garbage_collector():
    extractor = Extractor(language="en", entities=True)
    text = [
        "Talks In Geneva",
        "Maria Okafor leads the World Trade Organization (WTO). The WTO met.",
    ]
    extractor.extract(text)
    gc.collect()
    gc.disable()
    try:
        extractor.extract(text)
        assert not [
            each
            for each in gc.get_objects()
            if type(each) is DocumentGroup and "Okafor" in each.tokens.text
        ]
    finally:
        gc.enable()


@pytest.mark.parametrize("is_enabled", [True, False])
def test_the_garbage_collector_is_left_as_it_was(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        Extractor(language="en").extract("The heat pump hums.")
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()
