"""`connect` and its pipelines, with the roles that their guide names and no more."""

import ssl
from contextlib import closing, contextmanager

import httpx
import pytest

from enricher.connect.settings import PRIVATE, TRUSTED
from tests.connect.desk import PLAIN, TEXT, TOKEN, running_service
from tests.security import nodes
from tests.security.conftest import SecuredSite
from tests.support.product import PATIENCE


@contextmanager
def client_with(node, *roles):
    auth, tls = (
        (node.user_with(roles), node.password),
        ssl.create_default_context(cafile=node.ca_file),
    )
    with httpx.Client(base_url=node.url, auth=auth, verify=tls, timeout=PATIENCE) as http:
        yield http


@pytest.mark.parametrize("engine", ["opensearch"])
def test_the_life_of_a_connection(engine):
    with nodes.secured_node(engine, ml_commons=True) as node, closing(SecuredSite(node)) as site:
        index, usual = site.create(), site.role()
        site.sign_in(usual)
        site.enricher("init", index, *PLAIN)
        with running_service(site) as (url, _):
            connect = ("connect", index, "--service", url, "--default")
            said = site.enricher(*connect, code=1, ENRICHER_TOKEN=TOKEN).stderr
            assert "inside-the-engine.md" in said
            site.ask("PUT", "/_cluster/settings", {"persistent": {TRUSTED: [".*"], PRIVATE: True}})
            site.sign_in(usual, site.role("connect"))
            site.enricher(*connect, ENRICHER_TOKEN=TOKEN)
            for id, roles in {"without": [usual], "with": [usual, site.role("pipelines")]}.items():
                with client_with(node, *roles) as http:
                    assert http.put(f"/{index}/_doc/{id}", json=TEXT).is_success
                    query = {"query": {"match": {"text": "pump"}}}
                    path = f"/{index}/_search?search_pipeline=enricher-{index}"
                    assert http.post(path, json=query).is_success
            stored = site.sources(index)
            assert stored["without"] == TEXT and "heat pump" in stored["with"]["keyphrases"]
            site.sign_in(usual)
            assert "inside-the-engine.md" in site.enricher("remove", index, "--yes", code=1).stderr
            assert site.sources(index) == stored
            site.sign_in(usual, site.role("connect"))
            site.enricher("remove", index, "--yes")
            assert "Deleted the ingest" in site.enricher("connect", index, "--undo").stdout
