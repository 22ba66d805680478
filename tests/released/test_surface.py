"""All that the release offered is still offered. Adding to it breaks nothing."""

import pytest

from enricher import Extractor
from enricher.local.server import free_port
from tests.released import declared, observed
from tests.released.snapshots import broken, restore
from tests.support.product import wait_until


@pytest.mark.parametrize("section", ["commands", "settings", "python"])
def test_what_is_declared(section):
    assert broken(section, getattr(declared, section)()) == []


def test_both_spellings_of_help(run):
    assert run("init", "-h") == run("init", "--help")


def test_the_names_of_methods_and_selections():
    for method in ("topicrank-plus", "topicrank", "tfidf", "textrank", "singlerank"):
        Extractor(method=method)
    for selection in ("first", "frequent", "centroid"):
        Extractor(selection=selection)


def test_json_printed_from_files(run, tmp_path):
    assert broken("printed from files", observed.printed_from_files(run, tmp_path)) == []


def test_json_printed_from_a_cluster(site, run):
    restore(site, "tagged")
    assert broken("printed from a cluster", observed.printed_from_cluster(run, site)) == []


def test_routes_their_fields_and_the_metrics_of_the_service(site):
    port = free_port()
    with site.service("serve", "--port", port, "--workers", 1, "--language", "en"):
        wait_until(lambda: observed.fetch(port, "/healthz"), "the service")
        today = observed.service(port)
    assert broken("service", today) == []
