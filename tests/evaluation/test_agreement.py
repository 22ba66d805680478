"""The agreement of a facet with people's tags."""

import pytest

from enricher.evaluation.agreement import tag_agreement


def test_each_measure_on_a_worked_example():
    tags = [["food-safety", "eggs"], ["eggs"], ["eggs", "bread"], ["knives"]]
    values = [["Food safety", "oven", "salt", "egg"], ["egg", "eggs"], ["oven", "knives"], []]
    measured = tag_agreement(tags, values)
    # The first document's "egg" is fourth, and the second's two values are one.
    assert measured.f1 == pytest.approx(100 * (2 / 5 + 1 + 0 + 0) / 4)
    assert measured.real == 2  # "Egg" alone was used three times.
    assert (measured.found, measured.right, measured.reach) == (100 * 3 / 6, 100 * 3 / 4, 75)
    assert (measured.distinct, measured.each) == (5, 7 / 4)


def test_only_the_fifty_commonest_count():
    tags = [[f"tag{number}"] for number in range(50)] * 2 + [["rare"]]
    measured = tag_agreement(tags, [[] for _ in range(100)] + [["rare"]])
    assert (measured.found, measured.right) == (0, 0)
    assert tag_agreement(tags, tags).reach == pytest.approx(100 * 100 / 101)


def test_documents_with_no_tags_and_no_values_score_nothing():
    assert not any(tag_agreement([[]], [[]]))
