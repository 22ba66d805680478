"""The templates, and the page that lists the metrics."""

import json
import re
from importlib.resources import files

from enricher import metrics
from tests.connections.services import ENGLISH


def shipped(name):
    return json.loads(files("enricher_mappings").joinpath(f"{name}.json").read_text())


def test_the_component_template_holds_exactly_our_fields():
    assert shipped("component-template")["template"] == {"mappings": shipped("fields")}


def test_an_index_made_from_the_templates_needs_no_mapping_from_init(site, stack):
    own = {"index_patterns": [site.name("*")], "composed_of": [site.prefix]}
    for kind, body in [
        ("component", shipped("component-template")),
        ("index", shipped("index-template") | own),
    ]:
        site.ask("PUT", f"/_{kind}_template/{site.prefix}", body)
        stack.callback(site.ask, "DELETE", f"/_{kind}_template/{site.prefix}")
    index = site.create()
    before = site.ask("GET", f"/{index}/_mapping")
    site.enricher("init", index, *ENGLISH)
    assert site.ask("GET", f"/{index}/_mapping") == before


def test_the_docs_list_every_metric(pytestconfig):
    page = (pytestconfig.rootpath / "docs/reference/metrics.md").read_text()
    served = re.findall(r"^# TYPE (enricher_\w+)", metrics.exposition().decode(), re.MULTILINE)
    listed = set(re.findall(r"^\| `(enricher_\w+)", page, re.MULTILINE))
    assert listed == {name for name in served if not name.endswith("_created")}
