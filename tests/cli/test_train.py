"""`enricher train`, and its scorer's way to `extract` and to the workers."""

import csv
import gzip
import json
import random
import sys
from importlib.resources import files

import numpy as np
import pytest
from typer.testing import CliRunner

from enricher import Extractor
from enricher.cli.main import app
from enricher.errors import EnricherError, UsageError
from enricher.extraction.scoring.features.table import COLUMNS
from enricher.extraction.scoring.scorer import read_scorers
from fitting import scorers as shipped_scorers
from tests.extraction.test_extractor import NOUNS


def corpus(count=60):
    """Its tags are the places, which come last. The shipped scorer would take the compounds."""
    documents = []
    for number in range(count):
        draw = random.Random(number)
        nouns = draw.sample(NOUNS.split(), 25)
        things = [f"The {a} {b} was sold." for a, b in zip(nouns[:11], nouns[11:22], strict=True)]
        places = [f"We met near the {noun}." for noun in nouns[22:]]
        documents.append({"id": str(number), "text": " ".join(things + places), "tags": nouns[22:]})
    return documents


def written(path, documents):
    path.write_text("".join(json.dumps(each) + "\n" for each in documents))
    return path


def enricher(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def first_keys(*arguments):
    lines = enricher("extract", "--top", 3, *arguments).stdout.splitlines()
    return [{each["key"] for each in json.loads(line)["keyphrases"]} for line in lines]


@pytest.mark.french
def test_a_scorer_learns_the_user_s_taste(tmp_path):
    documents, scorer = corpus(70), tmp_path / "scorer.json"
    tagged = written(tmp_path / "tagged.jsonl", documents[:60] + documents[:5])
    (report,) = json.loads(enricher("train", tagged, "-o", scorer, "--json").stdout)["results"]
    assert (report["language"], report["documents"], report["held_out"]) == ("en", 60, 15)
    assert report["gain"] == pytest.approx(report["trained"] - report["shipped"], abs=0.02)
    assert report["gain"] > 20
    unseen = written(tmp_path / "unseen.jsonl", documents[60:])
    wanted = [set(each["tags"]) for each in documents[60:]]
    assert first_keys(unseen, "--scorer", scorer) == wanted
    assert first_keys(unseen, "--scorer", "shipped") == first_keys(unseen) != wanted

    french = "La pompe à chaleur réduit la facture de la maison et le bruit dans les rues."
    assert Extractor(scorer=json.loads(scorer.read_text())).extract(french) == Extractor().extract(
        french
    )


def test_every_way_to_write_labels_gives_the_same_scorer(tmp_path):
    documents = corpus(24)
    with (tmp_path / "a.csv").open("w", newline="") as file:
        rows = [[each["text"], "; ".join(each["tags"])] for each in documents]
        csv.writer(file).writerows([["text", "mine"], *rows])
    written(tmp_path / "b.jsonl", [each | {"mine": each["tags"]} for each in documents])
    written(tmp_path / "c.jsonl", [d | {"mine": [[tag] for tag in d["tags"]]} for d in documents])
    scorers = set()
    for name in ("a.csv", "b.jsonl", "c.jsonl"):
        done = enricher("train", tmp_path / name, "--labels", "mine", "-o", tmp_path / "out")
        assert done.exit_code == 0 and "trained F1@10" in done.stdout
        scorers.add((tmp_path / "out").read_text())
    assert len(scorers) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train", "either files"),
        ("train FEW --index docs", "either files"),
        ("train FEW --save", "--save needs --index"),
        ("train FEW -o FEW", "overwrite the input"),
        ("train FEW -o FEW/below", "Cannot write"),
        ("train FEW --labels ,", "--labels is empty"),
        ("train FEW --labels mine", "no document has labels in 'mine'"),
        ("train FEW", "needs 20 .* found 5 in en"),
        ("extract FEW --scorer FEW", "not valid JSON"),
        ("extract FEW --scorer FEW.none", "No such file"),
    ],
)
def test_mistakes_are_explained(tmp_path, arguments, message):
    few = str(written(tmp_path / "few.jsonl", corpus(5)))
    with pytest.raises(EnricherError, match=message):
        raise enricher(*(each.replace("FEW", few) for each in arguments.split())).exception


def test_a_scorer_is_refused_for_a_method_that_uses_none(tmp_path):
    few = written(tmp_path / "few.jsonl", corpus(5))
    scorer = files("enricher.extraction") / "data/scorer-en.json"
    with pytest.raises(UsageError, match="tfidf uses no scorer"):
        raise enricher("extract", few, "--scorer", scorer, "--method", "tfidf").exception


def test_a_foreign_file_is_refused_before_any_text_is_read(tmp_path):
    other = written(tmp_path / "other.json", [{"format": 1}])
    error = enricher("extract", tmp_path / "missing.txt", "--scorer", other).exception
    assert isinstance(error, UsageError) and f"{other} is not a keyphrase scorer" in str(error)


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.neural_network", None)
    error = enricher("train", written(tmp_path / "few.jsonl", corpus(5))).exception
    assert "pip install scikit-learn" in str(error)


def test_explain_adds_to_what_extract_prints(tmp_path):
    (document,) = corpus(1)
    printed = enricher("extract", written(tmp_path / "one.jsonl", [document]), "--explain").stdout
    assert json.loads(printed) == {"id": "0", **Extractor().explain(document["text"])}


def test_the_shipped_recipe_is_repeatable(tmp_path):
    lines = "".join(json.dumps(each) + "\n" for each in corpus(12))
    for stems in shipped_scorers.FILES.values():
        for stem in stems:
            (tmp_path / f"{stem}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    sets, built = shipped_scorers.read_sets(tmp_path), []
    for _ in range(2):
        shipped_scorers.write_scorers(sets, tmp_path)
        built.append((tmp_path / "scorer-en.json").read_text())
    assert built[0] == built[1]
    weights = np.abs(read_scorers(json.loads(built[0]))["en"].weights).sum(axis=1)
    assert weights[COLUMNS["first"]] > 0 == weights[COLUMNS["is_acronym"]]


@pytest.mark.long
def test_a_saved_scorer_reaches_the_workers(site):
    documents = {each.pop("id"): each for each in corpus(40)}
    unlabelled = {"text": documents.pop("0")["text"]}
    index = site.create()
    site.put(index, documents | {"0": unlabelled})
    site.enricher("init", index, "--language", "en", "--top", 3, "--no-learn")
    refused = site.enricher("train", "--index", index, "--labels", "keyphrases", code=2)
    assert "tags that enricher wrote" in refused.stderr
    done = site.enricher("train", "--index", index, "--labels", "tags", "--save", "--json")
    assert json.loads(done.stdout)["results"][0]["documents"] == 39

    site.enricher("backfill", index, "--workers", 1)
    assert set(site.get(index, "0")["_source"]["keyphrases"]) == set(corpus(1)[0]["tags"])
    site.enricher("backfill", index, "--workers", 1, "--scorer", "shipped")
    shipped = Extractor(language="en", top=3).extract(unlabelled["text"]).keyphrases
    assert site.get(index, "0")["_source"]["keyphrases"] == [each.key for each in shipped]
