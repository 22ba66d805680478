"""Fixtures for the whole suite. A server starts only when a test asks for it."""

import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from enricher.cache import cache_folder
from enricher.errors import EnricherError
from enricher.local.models import download_model
from enricher.local.server import Server
from enricher.subjects.encoders.folders import usual_folder
from tests.support.cluster import borrow_node, lend_node, shared_node
from tests.support.environment import clean_environment
from tests.support.product import Site
from tests.support.schedule import arrange
from tests.support.servers import private_rabbitmq, private_valkey

_LENDER = pytest.StashKey[int]()


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    gc.set_threshold(50_000, 20, 100)  # As in our own processes: a collection walks every model.
    if hasattr(config, "workerinput"):
        return  # A pytest-xdist worker inherits the controller's environment.
    stack = ExitStack()
    config.add_cleanup(stack.close)
    try:
        stack.enter_context(clean_environment())
    except EnricherError as error:
        pytest.exit(str(error), returncode=1)
    if config.pluginmanager.has_plugin("dsession"):
        config.stash[_LENDER] = stack.enter_context(lend_node())


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node) -> None:
    node.workerinput["node_lender"] = node.config.stash[_LENDER]


@pytest.hookimpl(tryfirst=True)  # `-m` and pytest-xdist read the marks.
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    arrange(items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item):
    """Keeps servers out of `make quick`."""
    with pytest.MonkeyPatch.context() as patch:
        if not item.get_closest_marker("server"):
            patch.setattr(Server, "start", lambda _: pytest.fail("Add `pytest.mark.server`."))
        return (yield)


@pytest.fixture(scope="session")
def cluster_url(pytestconfig: pytest.Config) -> Iterator[str]:
    """The cluster that all tests share: use index names of your own, and never stop it."""
    if url := os.environ.get("ENRICHER_TEST_URL"):
        yield url
    elif hasattr(pytestconfig, "workerinput"):
        yield borrow_node(pytestconfig.workerinput["node_lender"])
    else:
        with shared_node() as node:
            yield node.url


@pytest.fixture
def site(cluster_url: str) -> Iterator[Site]:
    """This test's own names on the shared cluster, and the `enricher` command aimed at them."""
    with closing(Site(cluster_url)) as own:
        yield own


@pytest.fixture(scope="session")
def valkey() -> Iterator[Server]:
    """A real Valkey. A test that kills it starts it again."""
    with private_valkey() as server:
        yield server


@pytest.fixture(scope="session")
def rabbitmq() -> Iterator[Server]:
    """A real RabbitMQ. A test that kills it starts it again."""
    with private_rabbitmq() as server:
        yield server


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of data sets and cases beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the data sets in ../shared, which are not part of the repository")
    return folder


@pytest.fixture
def more_languages(monkeypatch: pytest.MonkeyPatch) -> None:
    """German, Spanish and Chinese are installed too, for this test and its subprocesses."""
    for code in ("de", "es", "zh"):
        model = download_model(code, cache_folder() / "test-models")
        monkeypatch.setenv(f"ENRICHER_MODEL_{code.upper()}", str(model))


@pytest.fixture(scope="session")
def encoder() -> Path:
    """The English sentence encoder's folder. It is fetched once, into the cache."""
    from enricher.local.encoders import install_encoder  # Its libraries are slow to import.

    install_encoder(folder := usual_folder("en"))
    return folder
