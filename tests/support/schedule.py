"""Which tests need a server, which share a process, and which go first."""

import pytest

# A test that asks for one of these, directly or through another fixture, needs a server.
_SERVERS = {"cluster_url", "valkey", "rabbitmq", "browser", "ml_url"}


def arrange(items: list[pytest.Item]) -> None:
    for item in items:
        if _SERVERS & _fixtures(item):
            item.add_marker("server")
        if item.nodeid.startswith("tests/security/"):
            item.add_marker("security")
            item.add_marker("server")
        if "ml_url" in _fixtures(item):
            item.add_marker("ml_commons")
        if group := _group(item):
            item.add_marker(pytest.mark.xdist_group(group))
    # Long work goes first, so that no process is left to finish it alone.
    items.sort(key=lambda item: (not _group(item), not item.get_closest_marker("long")))


def _fixtures(item: pytest.Item) -> set[str]:
    """With those that a parameter names, as in `params=["valkey", "rabbitmq"]`."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return {*item.fixturenames, *(each for each in parameters if isinstance(each, str))}


def _group(item: pytest.Item) -> str | None:
    """Tests that share a costly set-up run in one process, which then makes it once."""
    fixtures = _fixtures(item)
    if fixtures & {"world", "guarded"}:
        return "web"
    if "rabbitmq" in fixtures:
        return "rabbitmq"
    return "french" if item.get_closest_marker("french") else None
