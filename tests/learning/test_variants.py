"""Which short forms a collection's counts tie to a longer one."""

from collections import Counter

import pytest

from enricher.languages.grammar import grammar_for
from enricher.learning.variants import Evidence, find_variants
from enricher.learnt import VariantKind


def variants(**counts):
    seen = Evidence(**{name: Counter(each) for name, each in counts.items()})
    return set(find_variants(seen, seen.mentions, grammar_for("en")))


def test_a_surname_is_learnt_without_its_suffix():
    name = {"imre varga jr": 5}
    assert variants(mentions=name, people=name, surnamed=name) == {
        ("varga", "imre varga jr", VariantKind.SURNAME)
    }


@pytest.mark.parametrize(
    ("mentions", "surnamed"),
    [
        pytest.param({"farm aid": 12}, 4, id="seldom taken for a person"),
        pytest.param({"farm aid": 4}, 0, id="never called by its last word"),
        pytest.param({"farm aid": 4, "farm": 9}, 4, id="opens with a better-known name"),
    ],
)
def test_the_last_word_of_a_thing_is_no_surname(mentions, surnamed):
    assert not variants(mentions=mentions, people={"farm aid": 4}, surnamed={"farm aid": surnamed})


def test_an_acronym_that_few_documents_explain_is_one_key_with_its_long_form():
    assert variants(
        mentions={"psu": 60, "power supply unit": 4},
        acronyms={"psu": 60},
        defined={("psu", "power supply unit"): 1},
    ) == {("power supply unit", "psu", VariantKind.SPELLING)}


def test_a_long_form_never_takes_the_key_of_an_ordinary_word():
    assert variants(
        mentions={"map": 15, "managed access point": 2},
        acronyms={"map": 2},
        defined={("map", "managed access point"): 2},
    ) == {("map", "managed access point", VariantKind.ACRONYM)}


def test_an_acronym_that_has_a_plural_fits_a_name_only_by_chance():
    counts = {"mentions": {"gp": 9, "green park": 5}, "together": {("gp", "green park"): 4}}
    assert variants(**counts, acronyms={"gp": 9})
    assert not variants(**counts, acronyms={"gp": 9}, counted={"gp": 3})


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        ({"fridge": 9, "refrigerator": 3}, {"fridge": "refrigerator"}),
        ({"fridge": 13, "refrigerator": 3}, {"refrigerator": "fridge"}),
        ({"fridge": 9}, {}),
        ({"flat": 9, "apartment": 9}, {}),
        (
            {"slow cooker": 5, "crock pot": 3, "crockpot": 1},
            {"crock pot": "slow cooker", "crockpot": "slow cooker"},
        ),
    ],
)
def test_synonyms_with_one_sense_are_one_key_where_both_occur(mentions, expected):
    assert {form: key for form, key, _ in variants(mentions=mentions)} == expected
