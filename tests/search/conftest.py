from contextlib import closing

import pytest

from tests.pipeline.rig import Rig
from tests.search.library import DOCUMENTS, MAPPINGS, fill
from tests.support.product import Site


@pytest.fixture
def rig(site):
    return Rig(site)


@pytest.fixture(scope="package")
def library(cluster_url):
    """A rig with one tagged index, for tests that only read."""
    with closing(Site(cluster_url)) as site:
        rig = Rig(site)
        rig.name = site.create(mappings=MAPPINGS)
        fill(rig, rig.init(rig.name), rig.name, DOCUMENTS)
        yield rig
