import json
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from enricher.search.clusters import Member, cluster
from enricher.search.labels import labels
from enricher.search.louvain import communities
from enricher.search.tags import Tags, prose_stems
from tests.search.library import DOCUMENTS, MAPPINGS, opened


def members(*keys):
    return [
        Member(str(at), Tags(own, [1] * len(own), language="en"), "") for at, own in enumerate(keys)
    ]


def test_clusters_cover_the_hits_once_and_end_with_the_rest(library):
    answer = opened(library).search(size=100, clusters=True)
    clusters = answer["clusters"]
    assert sorted(id for each in clusters for id in each["ids"]) == sorted(DOCUMENTS)
    assert clusters[-1] == {"label": "other", "keyphrases": [], "ids": ["tide"], "rest": True}
    by_label = {each["label"]: set(each["ids"]) for each in clusters}
    assert by_label["honey bee"] == {"bees", "hive", "wax"}
    assert len(by_label) == len(clusters)


def test_a_sample_is_the_same_each_time(library):
    index = opened(library)
    assert index.clusters(size=6) == index.clusters(size=6)
    assert sum(len(each["ids"]) for each in index.clusters(size=6)) == 6
    assert index.clusters("zebra") == []


def test_the_samples_subjects_are_found(rig):
    lines = (files("enricher.local") / "data/samples.jsonl").read_text().splitlines()
    rig.name = rig.site.create(mappings=MAPPINGS)
    rig.init(rig.name)
    index = opened(rig)
    rig.site.put(rig.name, {s["id"]: s | index.enrich(s) for s in map(json.loads, lines)})
    subjects = [{id.partition("-")[0] for id in each["ids"]} for each in index.clusters()]
    assert [len(each) for each in subjects] == [1] * 6


@pytest.mark.parametrize("keys", [[[]], [["pump"]], [[], []], [["pump"], ["moon"]]])
def test_documents_with_nothing_in_common_are_the_rest(keys):
    (rest,) = cluster(members(*keys))
    assert rest["rest"] and len(rest["ids"]) == len(keys)


def test_a_key_that_all_share_labels_no_subject():
    found = cluster(members(*[["news", "heat pump"]] * 6, *[["news", "honey bee"]] * 5))
    assert {each["label"] for each in found} == {"heat pump", "honey bee"}


def test_a_label_describes_most_of_its_cluster():
    about = "Officials in China block the internet and censor websites."
    keys = [["pc", "internet"]] * 2 + [["pc"]] + [[f"w{n}"] for n in range(5)]
    china = [replace(each, opening=about) for each in members(*keys)]
    tides = [Member(f"t{n}", Tags(["tide"], [1], language="en"), "The moon.") for n in range(8)]
    texts = [prose_stems(each.opening, "en") for each in china + tides]
    found = labels([range(8), range(8, 16)], [each.tags for each in china + tides], texts)
    assert [each[0] for each in found] == ["internet", "tide"]


def test_with_no_query_a_clustered_search_takes_the_same_sample_as_clusters(library):
    index = opened(library)
    assert index.search(size=6, clusters=True)["clusters"] == index.clusters(size=6)


def test_communities_join_what_is_densely_linked():
    ring = np.kron(np.eye(4), np.ones((3, 3))) - np.eye(12)
    for at in range(0, 12, 3):
        ring[at, at - 1] = ring[at - 1, at] = 1
    assert sorted(communities(ring)) == [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]
    assert communities(np.zeros((2, 2))) == [[0], [1]]
