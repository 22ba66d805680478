"""Titles, instructions and requests keep their phrases whole, and junk is left out."""

import pytest

from enricher import Extractor, Vocabulary
from enricher.extraction.scoring.choice import ALWAYS_LISTED, LEAST_SCORE, LEAST_SHARE_OF_BEST
from tests.extraction.test_default_method import SAMPLES


def keys(text, **options):
    return [each.key for each in Extractor(language="en", **options).extract(text).keyphrases]


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("Insulated Stainless Steel Water Bottle", "water bottle"),
        ("Heavy Duty Garden Hose Reel", "hose reel"),
        ("Adjustable Aluminium Laptop Stand", "laptop stand"),
        ("Organic Cotton Baby Sleep Bag For Winter", "sleep bag"),
        ("Check the knee pads first.", "knee pad"),
        ("Replace the fuel pumps every year.", "fuel pump"),
        ("We cleaned the tram stops.", "tram stop"),
        ("Are the ski lifts open?", "ski lift"),
        ("my order of phone cases never arrived", "phone case"),
        ("Why is my top up still pending?", "top up"),
    ],
)
def test_a_phrase_keeps_its_head_noun(text, head):
    assert any(key.endswith(head) for key in keys(text))


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("She was tested for hepatitis C. Doctors found nothing.", "hepatitis c"),
        ("Oily fish is rich in vitamin D.", "vitamin d"),
        ("The bank needs blood of type A. It has enough of the rest.", "type a"),
        ("It was written by J. Baker in a week.", "j. baker"),
        ("They used N,N-dimethylacetamide as the solvent.", "n,n-dimethylacetamide"),
        ("Rubber is made from 1,3-butadiene.", "1,3-butadiene"),
    ],
)
def test_a_term_stays_whole(text, term):
    assert term in keys(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I've been billed twice!", ["billed twice"]),
        ("Why can't I sign in?", ["sign in"]),
        ("I keep getting logged out. Please help.", ["logged out"]),
        ("It crashes whenever I try.", ["crash"]),
        ("I want to unsubscribe.", ["unsubscribe"]),
        ("Is there a way to cancel?", ["cancel"]),
        ("Order never arrived", ["never arrived"]),
        ("Where is my order?", ["order"]),
        ("Thanks, I will try that.", []),
        ("I was overcharged for the ticket.", ["ticket"]),
    ],
)
def test_a_request_with_no_noun_takes_its_verb(text, expected):
    assert keys(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My parcel was damaged.", "parcel, damaged parcel"),
        ("Why is the refund still pending?", "refund, pending refund"),
        ("I lost my boarding pass.", "boarding pass, lost boarding pass"),
        ("My invoices keep getting rejected.", "invoice, rejected invoice"),
        ("My parcel was not damaged.", "parcel"),
        ("I paid and the terminal declined it.", "terminal"),
        ("Payment declined", "payment, declined payment"),
        ("Council rejected tram scheme", "council, tram scheme"),
        ("Wheat exports declined.", "wheat export"),
        ("Can you fix my contactless?", "contactless"),
    ],
)
def test_a_request_names_a_thing_with_what_befell_it(text, expected):
    assert sorted(keys(text)) == sorted(expected.split(", "))


def test_an_empty_word_that_labels_a_serial_number_is_no_key():
    assert keys("Bug 752376 broke the tab strip.") == ["tab strip"]
    assert "invoice" in keys("Invoice 752376 lacks the tax rate.")


def test_the_vocabulary_has_its_say_on_a_verb():
    text = "I've been billed twice!"
    assert keys(text, vocabulary=Vocabulary(block=["billed twice"])) == []
    merged = Vocabulary(synonyms={"double charge": ["billed twice"]})
    assert keys(text, vocabulary=merged) == ["double charge"]


def test_junk_is_left_out_and_stays_among_the_further_keys():
    results = Extractor(language="en", top=20).extract_many(SAMPLES)
    for result in results:
        least = min(LEAST_SCORE, LEAST_SHARE_OF_BEST * result.keyphrases[0].score) - 1e-4
        assert all(each.score >= least for each in result.keyphrases[ALWAYS_LISTED:])
    assert any(len(result.keyphrases) < 20 and result.further for result in results)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("USB-C Fast Charging Cable", "USB-C fast charging cable"),
        ("Can my 19 year old daughter open an account?", "daughter"),
        ("Why was my PIN blocked?", "blocked PIN"),
        ("The invoice from SIEMENS AG is late.", "Siemens AG"),
    ],
)
def test_a_label_is_whole_and_has_its_capitals(text, label):
    assert label in [each.label for each in Extractor(language="en").extract(text).keyphrases]
