"""What the commands and the routes do. Each module loads on first use, to keep `--help` quick."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from enricher.app import backfill as backfill
    from enricher.app import connect as connect
    from enricher.app import connection as connection
    from enricher.app import demo as demo
    from enricher.app import doctor as doctor
    from enricher.app import evaluate as evaluate
    from enricher.app import evaluate_facets as evaluate_facets
    from enricher.app import evaluate_search as evaluate_search
    from enricher.app import extract as extract
    from enricher.app import learn as learn
    from enricher.app import models as models
    from enricher.app import profiles as profiles
    from enricher.app import remove as remove
    from enricher.app import status as status
    from enricher.app import subjects as subjects
    from enricher.app import synonyms as synonyms
    from enricher.app import taxonomy as taxonomy
    from enricher.app import train as train
    from enricher.app import vocabulary as vocabulary
    from enricher.app import watch as watch


def __getattr__(name: str) -> ModuleType:
    if not find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
