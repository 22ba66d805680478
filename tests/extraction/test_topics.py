import gzip
import json
import random
import re

import numpy as np
import pytest
from scipy.sparse import csr_array

from enricher.extraction.candidates.noun_phrases import published_spans
from enricher.extraction.candidates.phrases import gather
from enricher.extraction.topicrank.algorithm import choose, rank_topics
from enricher.extraction.topicrank.topics import find_topics, select, similarities
from enricher.keys.spans import Spans
from tests.extraction.built import group_of

EXAMPLE_CANDIDATES = """project euclid, role, research libraries, scholarly publishing, joint
electronic journal publishing initiative, cornell university library, duke university press,
broader contexts, patterns, scholarly communication, publishing scene, mathematics, specific
aspects, project such, partnerships, creation, economic model, publisher, libraries, important,
relevant experience, management, digital libraries, further skills, new role, life cycle"""


def rows_of(sets):
    return csr_array(
        np.array([[stem in own for stem in "abcdefghijklx"] for own in sets], np.float32)
    )


def topics_of(*phrases):
    return find_topics(rows_of(phrases), np.array([0, len(phrases)])).tolist()


def test_an_overlap_of_exactly_a_quarter_merges():
    assert topics_of("a b", "x", "a c d") == [0, 1, 0]
    assert topics_of("a b", "x", "a c d e") == [0, 1, 2]


def test_linkage_is_by_the_average():
    # The third overlaps the second by a third, but the pair by only a sixth.
    assert topics_of("a", "a b", "b c") == [0, 0, 1]


@pytest.mark.parametrize("count", [20, 200])
def test_similarity_is_the_jaccard_overlap(count):
    draw = random.Random(count)
    sets = [set(draw.sample("abcdefghijkl", draw.randint(1, 4))) for _ in range(count)]
    one, other, overlaps = similarities(rows_of(sets))
    assert np.allclose(
        csr_array((overlaps, (one, other))).toarray(),
        [[len(a & b) / len(a | b) for b in sets] for a in sets],
    )


@pytest.mark.parametrize(
    ("selection", "key"),
    [("first", "old pump"), ("frequent", "heat pump"), ("centroid", "pump")],
)
def test_selections(selection, key):
    group = group_of("old/A pump/N , heat/N pump/N , pump/N , heat/N pump/N , tax/N")
    candidates = gather(group, published_spans(group))
    chosen = select(candidates, find_topics(candidates.stems, candidates.bounds), selection)
    assert [candidates.keys[each] for each in chosen] == [key, "tax"]


def test_the_papers_worked_example(shared):
    with gzip.open(shared / "data/keyphrases/inspec-test.jsonl.gz") as lines:
        document = next(each for each in map(json.loads, lines) if each["id"] == "240")
    text = re.findall(r"\w+|\S", f"{document['title']} . {document['text']}".lower())
    phrases = sorted((p.split() for p in EXAMPLE_CANDIDATES.split(",")), key=len, reverse=True)
    spans = [(0, 0, "")]
    for at in range(len(text)):
        phrase = next((p for p in phrases if text[at : at + len(p)] == p), None)
        if phrase and at >= spans[-1][1]:
            spans.append((at, at + len(phrase), " ".join(phrase)))
    starts, ends, keys = zip(*spans[1:], strict=True)
    candidates = gather(group_of(" ".join(text)), Spans(np.array(starts), np.array(ends), [*keys]))
    ranked = rank_topics(candidates)

    keys = np.array(candidates.keys)
    topics = [set(keys[ranked.topics == topic]) for topic in range(len(ranked.scores))]
    assert (len(keys), len(topics)) == (26, 19)
    assert [topic for topic in topics if len(topic) > 1] == [
        {"project euclid", "project such"},
        {"role", "new role"},
        {"research libraries", "cornell university library", "libraries", "digital libraries"},
        {"scholarly publishing", "publishing scene", "publisher"},
    ]
    best = [keys[each] for each in choose(ranked, "first")[0]]
    assert best[:3] == ["research libraries", "scholarly publishing", "project euclid"]
    assert set(best[3:8]) == {
        "role",
        "creation",
        "scholarly communication",
        "mathematics",
        "specific aspects",
    }
