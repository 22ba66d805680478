"""Gives each test an extractor for its language. A model is fetched once, into the cache."""

from collections.abc import Callable

import pytest

from enricher import Extractor
from enricher.cache import cache_folder
from enricher.local.models import download_model
from enricher.text.models import shipped_models


@pytest.fixture
def extractor_for(monkeypatch: pytest.MonkeyPatch) -> Callable[[str], Extractor]:
    def made(language: str) -> Extractor:
        if language not in shipped_models():
            model = download_model(language, cache_folder() / "test-models")
            monkeypatch.setenv(f"ENRICHER_MODEL_{language.upper()}", str(model))
        return Extractor(language=language)

    return made
