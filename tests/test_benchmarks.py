from importlib import import_module

import pytest

from benchmarks.__main__ import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_a_benchmark_still_finds_what_it_imports(name):
    assert callable(import_module(f"benchmarks.{name}").run)
