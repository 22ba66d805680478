import logging
import signal

import pytest
from typer.testing import CliRunner

from tests.released.declared import APP


def pytest_configure(config):
    # This folder also runs in a checkout of the release, which does not declare the mark.
    config.addinivalue_line("markers", "french: loads the French model")


@pytest.fixture
def run():
    """Runs a command in this process, and returns what it printed. It must succeed."""

    def run(*arguments):
        result = CliRunner().invoke(APP, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    # A command takes these over, as it expects a process of its own.
    handlers = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    root, ours = logging.getLogger(), logging.getLogger("enricher")
    before = root.handlers[:], root.level, ours.level
    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)
    logging.captureWarnings(False)
    root.handlers[:] = before[0]
    root.setLevel(before[1])
    ours.setLevel(before[2])


@pytest.fixture
def site(site, monkeypatch):
    """The usual site, with this process's own settings aimed at it."""
    for name, value in site.environment.items():
        monkeypatch.setenv(name, value)
    return site
