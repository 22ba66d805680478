"""Puts the real output under each `>>>` example of a page."""

import doctest
from contextlib import chdir, redirect_stdout
from io import StringIO
from textwrap import fill
from typing import Any

from manual import ROOT

_WIDTH = 110


def with_python_output(page: str) -> str:
    """Returns the page with what its examples print now. They run in order, in the checkout."""
    names: dict[str, Any] = {}
    written = []
    for part in doctest.DocTestParser().parse(page):
        if isinstance(part, str):
            written.append(part)
            continue
        first, *further = part.source.splitlines()
        written += [f">>> {first}\n", *(f"... {line}\n" for line in further)]
        with chdir(ROOT), redirect_stdout(StringIO()) as printed:
            exec(compile(part.source, "<page>", "single"), names)
        written += [fill(line, _WIDTH) + "\n" for line in printed.getvalue().splitlines()]
    return "".join(written)
