"""Fresh processes, so that no measurement finds another's caches or memory."""

import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def fresh_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"))


def in_fresh_process(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """The process imports the function's module, so keep peers' imports inside functions."""
    with fresh_process() as pool:
        return pool.submit(function, *args, **kwargs).result()


def resident_mb() -> float:
    return _status_mb("VmRSS")


def peak_mb() -> float:
    """Not `getrusage`, whose peak begins at that of the parent."""
    return _status_mb("VmHWM")


def _status_mb(name: str) -> float:
    (kib,) = re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kib) * 1024 / 1e6
