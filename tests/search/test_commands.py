import json

import pytest
from typer.testing import CliRunner

from enricher import UsageError
from enricher.cli.main import app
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
