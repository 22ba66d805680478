"""The tutorial's commands, run as they are printed, give the output that it shows."""

import os
from functools import partial

import pytest

from manual import DOCS
from manual.examples import steady_lines, with_real_output
from manual.terminal import output_of
from tests.support.modules import need_modules


@pytest.mark.long
def test_the_tutorial_shows_real_output(site):
    need_modules(site, "analysis-common")
    if site.http.head("/foldoc").is_success:
        pytest.skip("the cluster has an index named foldoc already")
    page = (DOCS / "tutorial.md").read_text()
    run = partial(output_of, variables=site.environment | {"ENRICHER_CONFIG": os.devnull})
    try:
        real = with_real_output(page, run)
    finally:
        site.http.delete("/foldoc")
    assert steady_lines(real) == steady_lines(page), "Run `make manual`, and read what changed."


def test_outputs_are_replaced_and_compared_without_search_scores():
    page = "```console\n$ search 'a\nb'\nUnix  1.20\n$ measure\nF1  3.1\n```\n```sh\n$ never\n```\n"
    outputs = {"search 'a\nb'": "Unix  10.31\n", "measure": "F1  4.1\n"}
    real = with_real_output(page, outputs.__getitem__)
    assert real == page.replace("1.20", "10.31").replace("3.1\n", "4.1\n")
    assert steady_lines(real) == ["search 'a b'", "Unix score", "measure", "F1 4.1"]


def test_a_failing_command_is_an_error():
    with pytest.raises(RuntimeError, match="broken"):
        output_of("echo broken >&2; false | cat", {})
