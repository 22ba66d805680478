import json
import math
import random

import pytest

from enricher import EnricherError
from enricher.evaluation.beir import read_collection
from enricher.evaluation.clustering import draws, nmi
from enricher.evaluation.retrieval import average_precision, ndcg
from tests.search.library import DOCUMENTS
from tests.support.modules import need_modules


def write_lines(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))


@pytest.fixture
def beir(tmp_path):
    corpus = [{"_id": id, "title": "", "text": each["text"]} for id, each in DOCUMENTS.items()]
    write_lines(tmp_path / "corpus.jsonl", corpus)
    write_lines(tmp_path / "queries.jsonl", [{"_id": 1, "text": "pump"}, {"_id": 2, "text": "x"}])
    judged = "".join(f"1\t{id}\t1\n" for id in ["pump", "both", "radiator", "boiler"])
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judged}2\ttide\t0\n")
    return tmp_path


def test_the_retrieval_measures():
    relevant = {"a": 1, "b": 2, "missed": 1}
    assert average_precision(["a", "x", "b"], relevant) == pytest.approx((1 + 2 / 3) / 3)
    assert ndcg(["a", "x", "b"], relevant) == pytest.approx(2 / (2 + 1 / math.log2(3) + 1 / 2))


def test_nmi_is_scikit_learns():
    from sklearn.metrics import normalized_mutual_info_score  # slow, and each process collects

    chance = random.Random(0)
    pairs = [(n % 4, n % 4 if chance.random() < 0.6 else chance.randrange(6)) for n in range(100)]
    assert nmi(pairs) == pytest.approx(normalized_mutual_info_score(*zip(*pairs, strict=True)))


def test_draws_are_seeded_and_balanced():
    classes = {str(n): str(n % 8) for n in range(400)}
    pages = draws(classes)
    assert pages == draws(classes) and pages[0] != pages[1]
    assert {(len(set(p)), len({classes[id] for id in p})) for p in pages} == {(100, 5)}


def test_bad_judgements_are_reported(beir):
    with (beir / "qrels/test.tsv").open("a") as judgements:
        judgements.write("1\twax\tvery\n")
    problems = []
    (query,) = read_collection(beir, problems.append).queries
    assert len(query.relevant) == 4
    assert len(problems) == 1 and "test.tsv:7" in problems[0]
    (beir / "qrels/test.tsv").unlink()
    with pytest.raises(EnricherError, match=r"qrels\.tsv"):
        read_collection(beir, problems.append)


@pytest.mark.xdist_group("trials")  # Each would take the other's index for one left behind.
@pytest.mark.parametrize(
    ("query", "options"), [("pumps", []), ("pump", ["--analyzer", "standard"])]
)
def test_evaluate_measures_expansion_and_leaves_no_index(site, beir, query, options):
    if not options:
        need_modules(site, "analysis-common")  # The default analyzer, which finds the singular.
    write_lines(beir / "queries.jsonl", [{"_id": 1, "text": query}, {"_id": 2, "text": "x"}])

    def trials():
        return set(site.ask("GET", "/keyphrase-enricher-trial-*/_alias", expand_wildcards="all"))

    before = trials()
    done = site.enricher(
        "evaluate", beir, "--url", site.url, "--language", "en", "--json", *options
    )
    (row,) = json.loads(done.stdout)["results"]
    assert (row["documents"], row["queries"], row["plain"]["map"]) == (10, 1, 0.75)
    assert row["expanded"]["map"] > 0.75
    assert trials() <= before


def test_evaluate_measures_clusters_on_a_file_with_classes(site, tmp_path):
    texts = {"heat": "The heat pump feeds the boiler.", "bees": "Honey bees fill the hive."}
    write_lines(tmp_path / "a.jsonl", [{"text": t, "label": c} for c, t in texts.items()] * 4)
    done = site.enricher("evaluate", tmp_path / "a.jsonl", "--language", "en")
    assert done.stdout.split()[-5:] == ["8", "2", "20", "1.000", "2.0"]
