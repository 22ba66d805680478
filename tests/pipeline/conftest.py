import pytest

from tests.pipeline.rig import Rig


@pytest.fixture
def rig(site):
    return Rig(site)
