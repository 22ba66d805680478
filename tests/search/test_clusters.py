import json
from dataclasses import replace
from importlib.resources import files

import pytest

from enricher.search import clusters as clustering
from enricher.search.clusters import Member, cluster
from enricher.search.labels import Describing, labels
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
    describing = Describing([each.tags for each in china + tides], texts)
    found = labels([range(8), range(8, 16)], describing)
    assert [each[0] for each in found] == ["internet", "tide"]


def test_with_no_query_a_clustered_search_takes_the_same_sample_as_clusters(library):
    index = opened(library)
    assert index.search(size=6, clusters=True)["clusters"] == index.clusters(size=6)


UNLIKE_WORDS = {
    "pet": ["My puppy barks.", "A dog bit him.", "Her spaniel has fleas.", "The hound growls."],
    "money": [
        "Refund, please!",
        "I was overcharged.",
        "Reimburse my payment.",
        "You billed twice.",
    ],
}


def one_liners():
    return [
        Member(text, Tags([text.lower()], [1], language="en"), text)
        for texts in UNLIKE_WORDS.values()
        for text in texts
    ]


def test_an_encoder_groups_short_hits_that_share_no_word(encoder):
    found = cluster(one_liners(), "auto")
    assert sorted(each["ids"] for each in found) == sorted(UNLIKE_WORDS.values())


def test_clusters_do_without_an_encoder_that_is_off_missing_or_too_slow(encoder, monkeypatch):
    (rest,) = by_words = cluster(one_liners(), "none")
    assert rest["rest"]
    assert cluster(one_liners(), str(encoder / "nowhere")) == by_words
    monkeypatch.setattr(clustering, "_MOST_ENCODED", 100)
    assert cluster(one_liners(), "auto") == by_words
