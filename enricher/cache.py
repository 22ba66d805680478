"""Where downloaded models and servers are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """`ENRICHER_CACHE`, or this program's folder in the user's cache."""
    named = os.environ.get("ENRICHER_CACHE")
    return Path(named).expanduser().absolute() if named else user_cache_path("keyphrase-enricher")
