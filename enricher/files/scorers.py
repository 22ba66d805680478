"""Reads and writes the file of a fitted scorer."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from enricher.errors import EnricherError, UsageError
from enricher.types import Json

_MAX_BYTES = 20_000_000


def read_scorer(path: Path) -> Json:
    """The JSON that `Options.scorer` takes, once it has passed every check."""
    from enricher.extraction.scoring.scorer import read_scorers

    try:
        with path.open("rb") as file:
            stored: Json = json.loads(file.read(_MAX_BYTES))
    except OSError as error:
        raise UsageError(f"Scorer {path}: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"Scorer {path} is damaged, or is no scorer: it is not valid JSON. "
            "Make one with `enricher train --output`."
        ) from error
    read_scorers(stored, f"Scorer {path}")
    return stored


def write_scorer(path: Path, stored: Mapping[str, Any]) -> None:
    try:
        path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", "utf-8")
    except OSError as error:
        raise EnricherError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
