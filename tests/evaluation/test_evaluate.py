"""Labelled files, the measures, and the commands that use a whole input."""

import gzip
import json
import runpy
from itertools import islice

import pytest
from typer.testing import CliRunner

from benchmarks import paper_tables
from enricher.cli.main import app
from enricher.errors import EnricherError, UsageError
from enricher.evaluation import ablations
from enricher.evaluation.contenders import contenders
from enricher.evaluation.datasets import read_labelled
from enricher.evaluation.measures import score
from enricher.keys.group import DocumentGroup
from tests.extraction.built import lexicon_of, tokens_of


def run(*arguments, lines=()):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    return CliRunner().invoke(app, list(map(str, arguments)), input=text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "x", "keyphrases": [["heat pump"], ["grid"]]}'),
        ("a.json", '[{"text": "x", "tags": ["heat pump", " grid", ""]}, {"text": "unlabelled"}]'),
        ("a.csv", 'Text,Keywords,Stemmed\nx,"heat pump, grid",FALSE\nunlabelled,,\n'),
        ("a.csv", "text,keywords\nx,\"['heat pump', 'grid']\"\n"),
        ("a.tsv", "text\tkeywords\nx\theat pump; grid;\n"),
    ],
)
def test_labels_are_read_in_each_form(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (found,) = read_labelled([tmp_path / name], pytest.fail)
    assert (found.values, found.gold, found.stemmed) == (["x"], (("heat pump",), ("grid",)), False)


def test_missing_labels_name_the_fields_that_exist(tmp_path):
    (tmp_path / "a.csv").write_text("text,subjects\nx,grid\n")
    with pytest.raises(EnricherError, match=r"subjects.*--labels"):
        read_labelled([tmp_path / "a.csv"], pytest.fail)


def test_repeats_and_second_spellings_earn_nothing():
    gold = [{("heat", "pump"), ("hp",)}, {("grid",)}]
    phrases = ["Heat pumps", "heat pump", "HP", "coal", "grid"]
    assert score(gold, phrases, "en", k=4) == pytest.approx((25, 50, 100 / 3))
    assert score(gold, [], "en") == (0, 0, 0)


def test_the_ablations_differ_as_the_paper_says():
    tokens = tokens_of("heat/N pump/N , pump/N , grid/N")
    tagged = DocumentGroup(tokens, lexicon_of("en"))
    assert ablations.with_phrases(tagged) == ["heat pump", "pump", "grid"]
    assert ablations.with_topics(tagged) == ["heat pump", "grid"]
    assert ablations.with_complete_graph(tagged) == ["heat pump", "pump", "grid"]
    assert ablations.upper_bound(tagged, [{("pump",)}], "en", 10) == ["pump", "grid"]


@pytest.mark.parametrize("arguments", [(["rake"],), (["tfidf"], ["first"]), (["tfidf"], [], True)])
def test_a_choice_that_would_do_nothing_is_refused(arguments):
    with pytest.raises(UsageError):
        contenders(*arguments)


def test_every_method_runs_and_bad_labels_are_reported():
    lines = [
        {"text": "The heat pumps failed.", "keywords": "heat pump; coal"},
        {"text": "and so on", "keywords": "coal"},
        {"id": "odd", "text": "Coal.", "keywords": {"a": 1}},
    ]
    result = run("evaluate", "-", "--method", "all", "--language", "en", "--json", lines=lines)
    assert result.exit_code == 1 and "'odd'" in result.stderr
    rows = json.loads(result.stdout)["results"]
    assert len(rows) == 9
    assert {(row["documents"], row["precision"], row["recall"]) for row in rows} == {(2, 50, 25)}


def test_extract_counts_words_over_all_its_input_and_reports_a_bad_line_once():
    lines = [{"text": "The pump and the boiler."}, "{oops", *[{"text": "The pump."}] * 3]
    result = run("extract", "--method", "tfidf", "--language", "en", lines=lines)
    printed = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, result.stderr.count("error:"), len(printed)) == (1, 1, 4)
    assert [each["key"] for each in printed[0]["keyphrases"]] == ["boiler", "pump"]


@pytest.mark.parametrize(
    ("name", "size"), [("inspec-dev", 40), ("semeval2010-train", 2), ("termith-fr-train", 30)]
)
@pytest.mark.french
def test_evaluate_agrees_with_the_reference_scorer(shared, name, size):
    reference = runpy.run_path(str(shared / "tools" / "score.py"))["score"]
    with gzip.open(shared / "data" / "keyphrases" / f"{name}.jsonl.gz") as file:
        lines = [json.loads(line) for line in islice(file, size)]
    asked = ("--method", "tfidf", "--top", 15)
    printed = map(json.loads, run("extract", *asked, lines=lines).stdout.splitlines())
    phrases = {each["id"]: [k["phrase"] for k in each["keyphrases"]] for each in printed}
    (row,) = json.loads(run("evaluate", "-", "--json", *asked, lines=lines).stdout)["results"]
    assert row["f1"] > 0
    assert [row["precision"], row["recall"], row["f1"]] == pytest.approx(
        reference(lines, phrases, 15)
    )


def test_regenerating_the_page_changes_only_its_tables():
    page = paper_tables.PAGE.read_text("utf-8")
    column = dict.fromkeys([*paper_tables.PUBLISHED, paper_tables.DEFAULT], 10.0)
    new = paper_tables.rewritten(page, [column] * 4)
    assert "| `tfidf` | 10.0 (33.4) † | 10.0 (10.5) |" in new
    prose = [[line for line in text.splitlines() if line[:1] != "|"] for text in (page, new)]
    assert prose[0] == prose[1]
    assert len(new.splitlines()) == len(page.splitlines())
