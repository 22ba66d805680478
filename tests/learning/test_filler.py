"""After learning, a collection's background and weak words are kept off the list."""

import pytest

from enricher import Extractor, Vocabulary
from enricher.extraction.key_weights import FEATURES, shipped_weights
from enricher.learnt import read_learnt
from tests.learning.stories import texts

STORIES = texts(60)
# No two of these sentences are the same, so none is boilerplate.
REPORTS = [[title, f"{text} A clean profile had no {title.lower()}."] for title, text in STORIES]
THINGS = "refund invoice voucher receipt coupon passcode overdraft mortgage pension cheque".split()  # noqa: SIM905
REQUESTS = [f"Where is the {thing} for my item?" for thing in THINGS]


def learnt_from(collection, method="topicrank-plus"):
    return Extractor(language="en", method=method).learn(collection, subjects=False, themes="none")


def keys(text, learnt, **options):
    found = Extractor(language="en", learnt=learnt, **options).extract(text)
    return [each.key for each in found.keyphrases], found.further


@pytest.fixture(scope="module")
def reports():
    return learnt_from([*REPORTS[:12], *STORIES[12:]])


def test_what_is_only_ever_said_in_passing_becomes_a_further_key(reports):
    report = ["Kettle", "The kettle leaks with a clean profile."]
    assert "clean profile" in keys(report, None)[0]
    assert keys(report, reports) == (["kettle"], ("clean profile",))


@pytest.mark.parametrize(
    ("text", "vocabulary"),
    [
        (["A clean profile", "The kettle leaks."], {}),
        (["Kettle", "A clean profile leaks. The clean profile is wet."], {}),
        (["Kettle", "The kettle leaks with a clean profile."], {"boost": ["clean profile"]}),
    ],
)
def test_it_stays_where_the_document_or_the_vocabulary_stresses_it(reports, text, vocabulary):
    assert "clean profile" in keys(text, reports, vocabulary=Vocabulary(**vocabulary))[0]


def test_a_weak_word_is_listed_only_if_there_is_nothing_else():
    learnt = learnt_from(REQUESTS)
    assert keys(REQUESTS[0], None)[0] == ["refund", "item"]
    assert keys(REQUESTS[0], learnt) == (["refund"], ("item",))
    assert keys("Where is my item?", learnt)[0] == ["item"]


def test_an_empty_word_leaves_a_long_list_unless_it_leads():
    learnt = learnt_from([f"The screenshot lacks the {thing}." for thing in THINGS])
    report = [
        "Kettle and toaster",
        "The kettle, the toaster and the oven are not on the screenshot.",
    ]
    assert "screenshot" in keys(report, None)[0]
    listed, further = keys(report, learnt)
    assert "screenshot" in further
    assert {"kettle", "toaster"} <= set(listed)
    assert "screenshot" in keys("The kettle is not on the screenshot.", learnt)[0]


@pytest.mark.parametrize(("stocked", "is_listed"), [(18, False), (60, True)])
def test_stock_wording_is_background_where_few_documents_have_any(stocked, is_listed):
    stock = ("I hoped for smooth scrolling.", "I hoped for quick rendering.")
    collection = [
        [title, f"{text} {stock[number % 2] if number < stocked else ''}"]
        for number, (title, text) in enumerate(STORIES)
    ]
    listed, further = keys(["Kettle", f"The kettle leaks. {stock[0]}"], learnt_from(collection))
    assert ("smooth scrolling" in listed, "smooth scrolling" in further) == (
        is_listed,
        not is_listed,
    )


def test_another_methods_scores_make_no_word_weak():
    learnt = learnt_from(REQUESTS, "topicrank")
    assert read_learnt(learnt).languages["en"].uses["item"].usual_percent == 0
    assert "item" in keys(REQUESTS[0], learnt)[0]


def test_every_feature_has_a_shipped_weight():
    assert list(shipped_weights()) == [feature.__name__ for feature in FEATURES]
