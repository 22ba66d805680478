"""A text that makes extraction raise is `failed` on every path, and spares the others."""

import pytest

from enricher import Extractor
from enricher.app.extract import extract
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import enrich, enrich_many
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.options import Options
from enricher.web import extraction_process

OPTIONS = Options(language="en", languages=("en",))
PROFILE = Profile(name="docs", id="1", options=OPTIONS)
TEXTS = ["The heat pump failed.", "poison", "Sea walls were raised."]
STATUSES = ["ok", "failed", "ok"]


@pytest.fixture(autouse=True)
def poisoned(monkeypatch):
    real = Extractor.extract_many

    def extract_many(self, texts, languages=None):
        if any("poison" in values for values in texts):
            raise ZeroDivisionError
        return real(self, texts, languages)

    monkeypatch.setattr(Extractor, "extract_many", extract_many)


def test_in_a_batch_of_sources():
    found = enrich_many(PROFILE, [{"text": each} for each in TEXTS])
    assert [each["keyphrases_meta"]["status"] for each in found] == STATUSES


def test_in_one_source():
    meta = enrich(PROFILE, {"text": "poison"})["keyphrases_meta"]
    assert (meta["status"], meta["reason"]) == ("failed", "Extraction raised ZeroDivisionError()")


def test_in_the_http_service():
    found = extraction_process.extract(OPTIONS, [SourceText([each], None) for each in TEXTS])
    assert [each.status for each in found] == STATUSES


def test_in_files(tmp_path):
    path = tmp_path / "documents.csv"
    path.write_text("\n".join(["id,text", *(f"{n},{text}" for n, text in enumerate(TEXTS))]))
    errors = []
    (found,) = extract(
        [path], None, Choices({"language": "en"}), "UTF-8", False, errors.append, print
    )
    assert [each["status"] for each in found] == STATUSES
    assert errors == ["Document '1' failed. Extraction raised ZeroDivisionError()"]
