"""The agreement of a facet with people's tags, and of themes with their classes."""

import random

import pytest

from enricher.evaluation.agreement import tag_agreement
from enricher.evaluation.clustering import ami, nmi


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


def test_adjusted_mutual_information_is_as_scikit_learn_gives_it():
    assert ami(list(zip("aaabbbccdd", "xxyyyyzzzx", strict=True))) == pytest.approx(0.4057782)
    assert ami([(1, "a"), (1, "a"), (2, "b")]) == pytest.approx(1)
    assert ami([(1, "a"), (1, "a")]) == 1


def test_many_themes_earn_nothing_by_chance():
    draw = random.Random(0)
    pairs = [(draw.randrange(100), draw.randrange(20)) for _ in range(500)]
    assert abs(ami(pairs)) < 0.02 < 0.3 < nmi(pairs)
