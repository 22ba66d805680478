"""Gives every test the same settings and languages, whatever the developer's machine holds."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from enricher.cache import cache_folder
from enricher.local.models import download_model

_KEPT = ("ENRICHER_TEST_", "ENRICHER_CONDA_MIRROR")


@contextmanager
def clean_environment() -> Iterator[None]:
    """No `ENRICHER_*` settings, and a cache that links to English, French and the servers."""
    real = cache_folder()
    with (
        tempfile.TemporaryDirectory(prefix="enricher-tests-") as name,
        pytest.MonkeyPatch.context() as patch,
    ):
        view = Path(name)
        (view / "models").mkdir()
        for code in ("en", "fr"):
            model = download_model(code, real / "models")
            (view / "models" / model.name).symlink_to(model)
        for kept in ("servers", "test-models", "encoders"):
            (real / kept).mkdir(exist_ok=True)
            (view / kept).symlink_to(real / kept)
        for variable in list(os.environ):
            if variable.startswith("ENRICHER_") and not variable.startswith(_KEPT):
                patch.delenv(variable)
        patch.setenv("ENRICHER_CACHE", name)
        # Its idle threads would spin, on cores that other tests need.
        patch.setenv("OPENBLAS_THREAD_TIMEOUT", "4")
        yield
