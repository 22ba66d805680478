"""Skips a test on a node that lacks a module, as Elastic's minimal build lacks most."""

import pytest

from tests.support.product import Site


def need_modules(site: Site, *names: str) -> None:
    __tracebackhide__ = True  # The skip is reported at the test.
    (node,) = site.ask("GET", "/_nodes/_local/plugins")["nodes"].values()
    present = {each["name"] for each in node["modules"] + node["plugins"]}
    if missing := [name for name in names if name not in present]:
        pytest.skip(f"needs a module that the node lacks: {', '.join(missing)}")
