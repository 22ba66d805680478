"""The architecture page shows what the code really does with its text."""

import doctest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_page_s_examples_give_what_it_shows(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = ROOT / "docs/how-it-works/architecture.md"
    failed, tried = doctest.testfile(
        str(page), module_relative=False, optionflags=doctest.NORMALIZE_WHITESPACE, encoding="utf-8"
    )
    assert tried > 20 and not failed
