"""A node with the real ML Commons plugin, and our service beside it."""

import os
from contextlib import closing

import pytest

from tests.connect.desk import Desk, running_service
from tests.support.ml_commons import ml_node
from tests.support.product import Site


@pytest.fixture(scope="session")
def ml_url():
    if url := os.environ.get("ENRICHER_TEST_ML_URL"):
        yield url
    else:
        with ml_node() as node:
            yield node.url


@pytest.fixture(scope="session")
def _served(ml_url):
    with closing(Site(ml_url)) as site, running_service(site) as (url, _):
        yield site, url


@pytest.fixture
def desk(_served):
    """Whatever a test connects is undone after it, so each finds the cluster's settings unset."""
    with closing(Desk(*_served)) as own:
        yield own


@pytest.fixture(scope="module")
def shared_desk(_served):
    with closing(Desk(*_served)) as own:
        yield own
