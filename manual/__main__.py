"""`make manual`: writes the generated reference, and the real output of every example."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from manual import DOCS, ROOT
from manual.demo import Demo, running_demo
from manual.examples import with_real_output
from manual.python_examples import with_python_output
from manual.reference import GENERATED
from manual.terminal import output_of

_PARTS = ("reference", "architecture", "examples", "picture")


def main() -> None:
    parser = argparse.ArgumentParser("python -m manual", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"of {', '.join(_PARTS)}; by default all but the last",
    )
    parts = set(parser.parse_args().parts or _PARTS[:-1])
    if not parts <= set(_PARTS):
        parser.error(f"The parts are {', '.join(_PARTS)}.")
    _forget_settings()
    if "reference" in parts:
        for path, generate in GENERATED.items():
            _rewrite(path, generate)
    if "architecture" in parts:
        _rewrite(DOCS / "how-it-works/architecture.md", with_python_output)
    if parts & {"examples", "picture"}:
        with running_demo() as demo:
            if "picture" in parts:
                from manual.picture import take_picture  # Only this part needs Playwright.

                take_picture(demo.page_url)
            if "examples" in parts:
                for path in _pages_in_order():
                    _rewrite(path, partial(with_real_output, run=partial(_run, demo)))


def _forget_settings() -> None:
    """The examples write to indices, so none of the developer's own settings may reach them."""
    for name in list(os.environ):
        if name.startswith("ENRICHER_") and name not in ("ENRICHER_CACHE", "ENRICHER_CONDA_MIRROR"):
            del os.environ[name]
    os.environ["ENRICHER_CONFIG"] = os.devnull


def _pages_in_order() -> list[Path]:
    """The tutorial makes the index that the other pages use, and they leave it as they found it."""
    others = [*sorted(DOCS.glob("guides/*.md")), *sorted(DOCS.glob("reference/*.md"))]
    return [DOCS / "tutorial.md", ROOT / "README.md", *others]


def _run(demo: Demo, command: str) -> str:
    print(f"$ {command}", flush=True)
    aimed = command.replace("localhost:8000", demo.page_url)
    printed = output_of(aimed, {"ENRICHER_URL": demo.engine_url})
    return printed.replace(demo.engine_url, "http://127.0.0.1:9200")  # Its port is new each time.


def _rewrite(path: Path, change: Callable[[str], str]) -> None:
    before = path.read_text()
    if (after := change(before)) != before:
        path.write_text(after)
        print(f"Rewrote {path.relative_to(ROOT)}.", flush=True)


if __name__ == "__main__":
    main()
