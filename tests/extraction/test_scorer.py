"""The pool, the features, the choice and the scorer's file, on hand-built tokens."""

import json
from hashlib import sha256
from importlib.resources import files

import numpy as np
import pytest

from enricher.errors import UsageError
from enricher.extraction.methods.topicrank_plus import find_pool
from enricher.extraction.ranking import Context
from enricher.extraction.scoring import pool
from enricher.extraction.scoring.choice import CROWDED, NESTED, choose_rated
from enricher.extraction.scoring.features.table import COLUMNS, FEATURES, feature_table
from enricher.extraction.scoring.scorer import Scorer, read_scorers, scorers_to_json, shipped_scorer
from enricher.keys.rules import KeyRules
from enricher.options import Options, Vocabulary
from tests.extraction.built import group_of

FIRST_FEATURES = [feature.name for feature in FEATURES if feature.since == 1]
NOUNS = ["quarry", "saddle", "tunnel", "valley", "window", "rocket", "pencil", "orchard", "needle"]
FILLER = "".join(f" , {noun}/N" for noun in [*NOUNS, "magnet", "ladder"])


def pool_of(tagged, filler=FILLER, **vocabulary):
    group = group_of(tagged + filler)
    rules = KeyRules(Vocabulary(**vocabulary), group.lexicon)
    return find_pool(group, Context(Options(), rules))


def chosen(document, ratings, selection="first"):
    """Keys and scores, less the filler's. A phrase that `ratings` leaves out is rated last."""
    keys = document.phrases.keys
    rated = np.array([ratings.get(key, 0.001) for key in keys])
    listed = [(keys[at], score) for at, score, _ in choose_rated(document, rated, selection, 100)]
    assert [score for _, score in listed] == sorted((score for _, score in listed), reverse=True)
    return {key: pytest.approx(score) for key, score in listed if f" {key}/" not in FILLER}


def test_parts_join_the_pool_in_their_source_s_topic():
    found = pool_of("deep/A neural/A networks/N")
    parts = {"deep neural network", "neural network", "network"}
    assert {key for key in found.phrases.keys if "network" in key} == parts
    assert {found.topics[found.phrases.keys.index(key)] for key in parts} == {0}
    assert found.phrases.written(found.phrases.keys.index("neural network")) == "neural networks"


def test_a_short_text_and_a_name_are_not_divided():
    assert pool_of("deep/A neural/A networks/N", filler="").phrases.keys == ["deep neural network"]
    assert not {"ada", "park"} & set(pool_of("so Ada/P Park/P").phrases.keys)


def test_a_phrase_with_a_preposition_must_recur():
    once = "quality/N of service/N"
    assert "quality of service" not in pool_of(once).phrases.keys
    assert "quality of service" in pool_of(f"{once} , {once}").phrases.keys


def test_blocked_phrases_do_not_come_back_as_parts():
    keys = pool_of("weekly/A press/N release/N", block=["press release"]).phrases.keys
    assert "weekly press release" in keys
    assert not {"press release", "press", "release"} & set(keys)


def test_the_parts_are_capped_by_frequency(monkeypatch):
    monkeypatch.setattr(pool, "MAX_PHRASES", 15)
    found = pool_of("red/A grape/N , big/A fuel/N cell/N , hot/A cell/N")
    assert found.phrases.keys[len(found.ranked.topics) :] == ["cell"]


def test_features_count_a_phrase_alone_and_inside_others():
    document = pool_of("so fuel/N cells/N , solid/A fuel/N cell/N , fuel/N cell/N stack/N")
    row = dict(
        zip(COLUMNS, feature_table(document)[document.phrases.keys.index("fuel cell")], strict=True)
    )
    logged = {"count": 3, "count_alone": 1, "sources": 3, "first": 1, "words": 2}
    assert {name: np.expm1(row[name]) for name in logged} == pytest.approx(logged, rel=1e-5)
    assert (row["part"], row["before_noun"]) == pytest.approx((2 / 3, 1 / 3))
    assert (row["two_words"], row["last_word_plural"], row["first_word_plural"]) == (1, 1, 0)


def test_one_stretch_of_text_gives_one_phrase():
    document = pool_of("deep/A neural/A networks/N")
    ratings = {"neural network": 0.9, "deep neural network": 0.8, "network": 0.7}
    assert chosen(document, ratings) == {"neural network": 0.9}


def test_nested_phrases_and_a_crowded_topic_give_way():
    document = pool_of("heat/N pump/N , pump/N , fuel/N pump/N , sump/N")
    ratings = {"heat pump": 0.9, "fuel pump": 0.8, "pump": 0.7, "sump": 0.6}
    listed = chosen(document, ratings)
    assert list(listed)[:4] == ["heat pump", "fuel pump", "sump", "pump"]
    assert listed["pump"] == 0.7 * NESTED**2 * CROWDED


def test_an_acronym_is_tied_to_its_long_form():
    document = pool_of("a/D fast/A vector/N machine/N ( VM/P ) , VMs/P , disk/N ( RAID/P )")
    keys = document.phrases.keys
    assert {keys[a]: keys[b] for a, b in document.phrases.long_forms.items()} == {
        "vm": "vector machine"
    }
    listed = chosen(document, {"vector machine": 0.9, "vm": 0.8, "raid": 0.1})
    assert list(listed)[:3] == ["vector machine", "raid", "vm"]


def test_a_selection_rule_picks_the_phrase_and_the_scorer_orders_the_topics():
    document = pool_of("sump/N , heat/N pump/N , pump/N , pump/N")
    listed = chosen(document, {"heat pump": 0.9, "sump": 0.5, "pump": 0.1}, "frequent")
    assert list(listed.items()) == [("pump", 0.9), ("sump", 0.5)]


@pytest.mark.parametrize("selection", ["first", "centroid"])
def test_the_vocabulary_overrules_the_scorer(selection):
    vocabulary = {"prefer": ["sump"], "synonyms": {"ev": ["electric car"]}}
    document = pool_of("car/N , electric/A car/N , sump/N", **vocabulary)
    listed = chosen(document, {"car": 0.9, "ev": 0.1, "sump": 0.2}, selection)
    assert list(listed.items())[:2] == [("sump", 1.2), ("ev", 0.9)]


def test_a_scorer_is_a_network_that_survives_json():
    weights = np.zeros((len(FEATURES), 2), np.float32)
    weights[0] = 1, -1
    scorer = Scorer(weights, np.float32([0, 1]), np.float32([2, 3]), -1.0)
    again = read_scorers(json.loads(json.dumps(scorers_to_json({"en": scorer}))))["en"]
    rows = np.zeros((2, len(FEATURES)), np.float32)
    rows[1, 0] = 3
    assert again(rows) == pytest.approx(1 / (1 + np.exp([-2, -5])))
    assert again.effects(rows)[:, 0] == pytest.approx([4.5, 3])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole, _: whole.pop("kind"), "not a keyphrase scorer"),
        (lambda whole, _: whole.update(format=99), "has format 99"),
        (lambda whole, _: whole.update(languages={}), "no language"),
        (lambda whole, _: whole.update(languages=[1]), "wrong type"),
        (lambda _, english: english.pop("output"), "lacks 'output'"),
        (lambda _, english: english["output"].pop(), "differ in length"),
        (lambda _, english: english.update(offset=float("nan")), "no number"),
        (lambda _, english: english.update(offset="1"), "no number"),
        (lambda _, english: english.update(offset=1e39), "out of range"),
        (lambda _, english: english.update(biases=[]), "0 units"),
        (lambda _, english: english["weights"].pop("count"), "no weights for 'count'"),
        (lambda _, english: english["weights"].update(mood=[]), "'mood'"),
    ],
)
def test_a_damaged_scorer_is_refused(damage, message):
    stored = scorers_to_json({"en": shipped_scorer("en")})
    damage(stored, stored["languages"]["en"])
    with pytest.raises(UsageError, match=f"{message}.*enricher train"):
        read_scorers(stored)


def test_a_language_with_no_scorer_takes_one_that_needs_no_vectors_or_dictionary():
    english, german, dutch = (shipped_scorer(code).weights for code in ("en", "de", "nl"))
    assert np.array_equal(german, dutch)
    for name in ("meaning_0", "like_title", "mean_word_commonness", "last_word_unlisted"):
        assert english[COLUMNS[name]].any()
        assert not german[COLUMNS[name]].any()


def test_the_shipped_scorers_are_small():
    for file in (files("enricher.extraction") / "data").glob("*.json"):
        assert file.stat().st_size < 150_000


def test_the_features_that_scorers_of_format_1_weigh_are_all_still_there():
    assert sha256(" ".join(FIRST_FEATURES).encode()).hexdigest()[:16] == "7ae7be60660c4974"


def test_the_features_that_scorers_of_format_2_weigh_are_all_still_there():
    names = " ".join(feature.name for feature in FEATURES if feature.since <= 2)
    assert sha256(names.encode()).hexdigest()[:16] == "2c3ad81fc94bdaa9"


def test_no_two_features_share_a_name():
    assert len(COLUMNS) == len(FEATURES)


def test_a_scorer_of_format_1_gives_the_later_features_no_weight():
    stored = scorers_to_json({"en": shipped_scorer("en")}) | {"format": 1}
    english = stored["languages"]["en"]
    english["weights"] = {name: english["weights"][name] for name in FIRST_FEATURES}
    weights = read_scorers(stored)["en"].weights
    for feature, row in zip(FEATURES, weights, strict=True):
        assert feature.since == 1 or not row.any()
    assert weights.any()
