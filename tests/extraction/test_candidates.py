from importlib.resources import files

import numpy as np
import pytest

from enricher.extraction.candidates.noun_phrases import published_spans
from enricher.extraction.candidates.phrases import gather
from enricher.extraction.topicrank.algorithm import choose, rank_topics
from enricher.keys.rules import KeyRules
from enricher.keys.spans import Spans
from enricher.keys.vocabulary.listed import Listed
from enricher.languages.grammar import grammar_for
from enricher.options import Vocabulary
from tests.extraction.built import default_spans, group_of


def keys(tagged, language="en", find=default_spans):
    return find(group_of(tagged, language, "journal national")).keys


def test_published_candidates_are_the_longest_runs():
    tagged = "new/A heat/N pumps/N cut/V people/N off"
    assert keys(tagged, find=published_spans) == ["new heat pump", "people"]
    assert keys("pompe/N à chaleur/N", "fr", published_spans) == ["pompe", "chaleur"]


@pytest.mark.parametrize(
    ("language", "tagged", "expected"),
    [
        ("en", "new/A heat/N pumps/N are cheap/A", ["heat pump"]),
        ("en", "people/N met last/A year/N on Tuesday/P night/N", []),
        ("en", "a/D time/N series/N", ["time series"]),
        ("en", "for example/N fares/N", ["fare"]),
        ("en", "the/D Bank/P of England/P", ["bank of england"]),
        ("en", "beat Bekele/P of Ethiopia/P", ["bekele", "ethiopia"]),
        ("en", "the/D singer/N Nina/P Simone/P", ["singer", "nina simone"]),
        ("en", "so Prime/P Minister/P Ada/P Park/P", ["prime minister", "ada park"]),
        ("en", "Ada/P Park/P and Ms/P Park/P", ["ada park", "ada park"]),
        ("en", "Ada/P Park/P , Bo/P Park/P , Ms/P Park/P", ["ada park", "bo park", "park"]),
        ("en", "buy Heat/P Pumps/P , a heat/N pump/N", ["heat pump", "heat pump"]),
        ("en", "Node.js/V , GPUs/N , 20th/A , 5km/N", ["node.js", "gpu"]),
        ("en", "in Rio/P de/P Janeiro/P", ["rio de janeiro"]),
        ("en", "Tour/N de France/P", ["tour de france"]),
        ("en", "keeper/N Edwin/P van/N der/N Sar/P", ["keeper", "edwin van der sar"]),
        ("en", "van/P der/P Waals/P forces/N", ["van der waals force"]),
        ("en", "the/D recycling/N bin/N Ada/P bought", ["recycling bin", "ada"]),
        ("en", "a/D Ford/P van/N", ["ford van"]),
        ("en", "pumps/N like yours/N , hers/N or ours/N", ["pump"]),
        ("fr", "selon Ludwig/P van/N Beethoven/P", ["ludwig van beethoven"]),
        ("fr", "pompes/N pour eux-mêmes/N ou celle/N", ["pompe"]),
        ("en", "on Monday/P Ada/PP Park/Pp Friday/P", ["ada park"]),
        ("en", "on Black/PE Friday/Pe", ["black friday"]),
        ("en", "at Acme/PO Ada/PP Park/Pp and Park/PP", ["acme", "ada park", "ada park"]),
        ("en", "the Office/PO for/Ro Rail/Po and/Ro Road/Po", ["office for rail and road"]),
        (
            "en",
            "so Hodgkin/P 's/T disease/N , Ada/P 's/T pump/N",
            ["hodgkin 's disease", "ada", "pump"],
        ),
        ("en", "freedom/N of speech/N , freedom/N of speech/N", ["freedom of speech"] * 2),
        ("en", "cost/N of oil/N , " * 2 + "oil/N , oil/N", ["cost", "oil"] * 2 + ["oil"] * 2),
        ("en", "so Apollo/P 11 , Apollo/P 11 , Gemini/P 4", ["apollo 11", "apollo 11", "gemini"]),
        ("en", "type/N 2 diabetes/N , " * 2, ["type 2 diabetes"] * 2),
        ("en", "see Figure/P 3 , Figure/P 3", []),
        ("en", "max_depth/N limit/N , manœuvre/N", ["max depth limit", "manoeuvre"]),
        ("fr", "machines/N à laver/V , " * 2, ["machine à laver"] * 2),
        ("fr", "envie/N de vendre/V des/D pommes/N , " * 2, ["envie", "pomme"] * 2),
        ("fr", "oeuvre/N , œuvres/N , coefficient/N", ["œuvre", "œuvre", "coefficient"]),
        ("en", "the U.S./P", ["united states"]),
        ("fr", "pompes/N à chaleur/N", ["pompe à chaleur"]),
        ("fr", "bases/N de données/N", ["base de données"]),
        ("fr", "millions/N de voitures/N", ["voiture"]),
        ("fr", "journaux/N nationaux/A", ["journal national"]),
        ("fr", "voitures/N électriques/A roulent/A", ["voiture électrique"]),
        ("fr", "les Alpes/P françaises/A", ["alpes françaises"]),
        ("fr", "vacances/N scolaires/A", ["vacances scolaires"]),
        ("fr", "au sein/N du parti/N", ["parti"]),
        ("it", "pompa/N di calore/N", ["pompa di calore"]),
        ("pt", "bomba/N de calor/N", ["bomba de calor"]),
        ("sv", "grön/A energi/N", ["grön energi"]),
    ],
)
def test_phrases(language, tagged, expected):
    assert sorted(keys(tagged, language)) == sorted(expected)


def test_every_grammar_file_loads():
    grammars = list((files("enricher.languages") / "data").glob("*.toml"))
    assert grammars
    for file in grammars:
        assert grammar_for(file.name.removesuffix(".toml")).pattern.fullmatch("N")


def test_overlong_runs_are_no_candidates():
    assert keys("pump/N " * 9) == keys(f"{'p' * 40}/N " * 3) == keys("red/A " * 50_000) == []


def test_the_cap_keeps_preferred_then_frequent_then_early_keys(monkeypatch):
    monkeypatch.setattr("enricher.extraction.candidates.phrases.MAX_CANDIDATES", 3)
    spans = Spans(np.arange(6), np.arange(1, 7), list("abcdde"))
    kept = gather(group_of("a b c d d e"), spans, np.uint8([0] * 5 + [Listed.PREFERRED]))
    assert [kept.keys[each] for each in kept.phrase_of] == list("adde")


def test_a_hyphen_and_a_space_make_one_key():
    assert best("heat-pump/N , heat/N pump/N , e-bike/N") == ["heat pump", "e-bike"]


def best(tagged, **vocabulary):
    group = group_of(tagged)
    settled = KeyRules(Vocabulary(**vocabulary), group.lexicon).settle(group, default_spans(group))
    ranked = rank_topics(gather(group, settled.spans, settled.listed))
    return [ranked.candidates.keys[each] for each in choose(ranked, "first")[0]]


def test_blocking_ignores_case_and_number_but_spares_longer_phrases():
    assert best("pumps/N , heat/N pump/N", block=["Pump"]) == ["heat pump"]


def test_blocking_covers_the_phrases_inside():
    assert best("all royalties/N reserved , tax/N", block=["all royalties reserved"]) == ["tax"]


def test_preferred_phrases_come_first_whatever_their_tags():
    tagged = "tax/N , tax/N , fare/N , tax/N and so on to carbon/N capture/V"
    assert best(tagged, prefer=["carbon-capture", "absent"]) == ["carbon-capture", "tax", "fare"]


def test_a_preferred_phrase_is_found_inside_a_longer_one():
    assert best("old/A heat/N pump/N motor/N", prefer=["heat pump"]) == ["heat pump"]


def test_synonyms_share_one_key_and_its_blocking():
    synonyms = {"Electric Vehicle": ["EV", "electric car"]}
    tagged = "EVs/N and electric/A cars/N , tax/N"
    assert best(tagged, synonyms=synonyms) == ["electric vehicle", "tax"]
    assert best(tagged, synonyms=synonyms, block=["EV"], prefer=["electric car"]) == ["tax"]


def test_an_acronym_does_not_match_a_pronoun():
    assert best("it/R , tax/N", prefer=["IT"]) == ["tax"]
    assert best("tax/N , IT/R", prefer=["IT"]) == ["it", "tax"]
