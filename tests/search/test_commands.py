import json

import pytest
from typer.testing import CliRunner

from enricher import UsageError
from enricher.cli.main import app
from enricher.search import tag_fields
from tests.search.library import ids, opened


@pytest.fixture
def run(library):
    def invoke(command, *arguments):
        line = [command, library.name, *arguments]
        return CliRunner().invoke(app, line, env=library.site.environment, catch_exceptions=False)

    return lambda *line: invoke(*line).stdout


def test_json_is_what_python_returns(run, library):
    index = opened(library)
    assert json.loads(run("search", "pump", "--expand", "--json")) == index.search(
        "pump", expand=True
    )
    assert json.loads(run("expand", "pump", "--json")) == index.expand("pump")
    assert json.loads(run("clusters", "--json")) == {"clusters": index.clusters()}
    related = json.loads(run("facets", "--related", "honey bee", "--json"))
    assert related == {"facets": index.related("honey bee")}
    narrowed = run("search", "-k", "gas boiler", "--dsl", '{"term": {"team": "blue"}}', "--json")
    assert ids(json.loads(narrowed)) == {"blue"}


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (["search", "tides"], ["1 document matches.", "Tides follow the moon.", "moon (1)"]),
        (["search", "pump", "--expand", "--clusters"], ["Expanded with: ", "such as"]),
        (["facets", "--prefix", "gas"], ["gas boiler", "gas ban"]),
        (["facets", "bees", "--distinctive"], ["honey bee", "in the whole index"]),
        (["clusters"], ["honey bee", "(the rest)"]),
        (["expand", "pump"], ["boiler"]),
        (["expand", "zebra"], ["No terms to add"]),
    ],
)
def test_tables(run, line, shown):
    printed = run(*line)
    assert all(each in printed for each in shown), printed


@pytest.mark.parametrize(
    "line",
    [
        ["facets", "--distinctive"],
        ["facets", "pump", "--prefix", "g", "--expand"],
        ["search", "pump", "--reach", "far"],
        ["search", "--dsl", "{"],
        ["clusters", "--size", "0"],
        ["expand"],
    ],
)
def test_wrong_usage(run, line):
    with pytest.raises(UsageError):
        run(*line)


@pytest.mark.parametrize("line", [["clusters"], ["search", "--clusters"]])
def test_a_table_of_clusters_has_labels_where_json_has_keys(run, line, monkeypatch):
    def in_capitals(hits):
        return {key: key.upper() for hit in hits for key in hit["keyphrases"]}

    monkeypatch.setattr(tag_fields, "hits_labels", in_capitals)
    groups = json.loads(run(*line, "--json"))["clusters"]
    also = [key for each in groups for key in each["keyphrases"][1:]]
    table = run(*line).partition("such as")[2]
    assert also and all(key.islower() and key.upper() in table for key in also), table
