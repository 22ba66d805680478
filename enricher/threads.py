"""Lets threads take turns with the models, which every extractor in a process shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any

from threadpoolctl import ThreadpoolController

MODELS_LOCK = RLock()


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Takes the lock and one BLAS thread. More would gain nothing, and change the rounding."""
    with MODELS_LOCK, _blas().limit(limits=1):
        yield
