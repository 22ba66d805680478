"""What the commands and the routes do. Each module loads on first use, to keep `--help` quick."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from enricher.app import (
        backfill,
        connection,
        demo,
        doctor,
        evaluate,
        evaluate_search,
        extract,
        models,
        profiles,
        remove,
        status,
        train,
        watch,
    )

__all__ = [
    "backfill",
    "connection",
    "demo",
    "doctor",
    "evaluate",
    "evaluate_search",
    "extract",
    "models",
    "profiles",
    "remove",
    "status",
    "train",
    "watch",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
