"""Type aliases that several packages share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

Json = dict[str, Any]
# Called with the documents done and the documents in all.
Progress = Callable[[int, int], None]
# Opens a progress bar with a label.
ProgressBar = Callable[[str], AbstractContextManager[Progress]]
# Called with each input that cannot be read; the rest is still read.
OnError = Callable[[str], None]
