import random

import pytest

from enricher.text.dictionary import Dictionary
from enricher.text.tagger.casing import Recaser

KNOWN = frozenset({"rail", "fare", "rise", "apple", "aid", "unite", "state", "fund"})
STOP = frozenset({"are", "the", "in", "why", "and"})
recase = Recaser(Dictionary(STOP, KNOWN, KNOWN), ["United States", "AIDS"], False)


@pytest.mark.parametrize(
    ("passages", "expected"),
    [
        (["RAIL FARES ARE RISING"], "rail fares are rising"),
        (["Why Rail Fares Are Rising in Tromsø"], "why rail fares are rising in Tromsø"),
        (["NATO FUNDS TROMSØ RAIL"], "NATO funds Tromsø rail"),
        (["UNITED STATES FUNDS AIDS"], "United States funds AIDS"),
        (["Rail Aids Rise"], "rail aids rise"),
        (["Apple Funds Rail", "It was paid by Apple."], "Apple funds rail"),
        (["Rail Funds COVID-19 iPhone C++"], "rail funds COVID-19 iPhone C++"),
        (["RAIL FARES RISE and the state pays."], "rail fares rise and the state pays."),
        (["Both use IBM, HP, AWS and more."], "Both use IBM, HP, AWS and more."),
        (["Apple and Rail use State Funds."], "Apple and Rail use State Funds."),
    ],
)
def test_headlines(passages, expected):
    assert recase(passages)[0] == expected


def test_length_never_changes():
    draw = random.Random(0)
    pieces = ["İ", "ß", "ǅ", "Σ", "A", "RAIL", "AIDS", "Rail", " ", " ", "'", "-", "ſ", "UNITED"]
    for _ in range(2000):
        text = " ".join("".join(draw.choices(pieces, k=8)).split()) or "A"
        assert len(recase([text])[0]) == len(text)
