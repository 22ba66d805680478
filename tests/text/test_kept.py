"""What learning has tagged is not tagged again, and gives the same results."""

import pytest

from enricher import Extractor
from enricher.text.tagger.distilled import DistilledTagger
from enricher.text.tagger.store import kept_in
from tests.web.conftest import SAMPLES

TEXTS = [[each["title"], each["text"]] for each in SAMPLES.values()]
GERMAN = ["Die Museen der Stadt schließen früher. Neue Wärmepumpen ersetzen die alten Heizungen."]


@pytest.fixture
def words_tagged(monkeypatch):
    """The words that have gone through our tagger's network."""
    words, real = [], DistilledTagger._labels
    monkeypatch.setattr(
        DistilledTagger, "_labels", lambda self, some: words.extend(some) or real(self, some)
    )
    return words


def test_only_texts_that_learning_has_not_read_are_tagged(tmp_path, words_tagged):
    extractor, new = Extractor(entities=True), ["Zebras graze beside Nairobi."]
    texts = [*TEXTS[:5], new, *TEXTS[5:]]
    expected = extractor.extract_many(texts)
    with kept_in(tmp_path, writing=True):
        extractor.learn(TEXTS, subjects=False, themes="none")
    words_tagged.clear()
    with kept_in(tmp_path, writing=False):
        assert extractor.extract_many(texts) == expected
    assert set(words_tagged) == {"Zebras", "graze", "beside", "Nairobi", ".", "\n"}


def test_a_models_lemmas_are_kept(tmp_path, more_languages):
    extractor = Extractor(language="de")
    with kept_in(tmp_path, writing=True):
        (expected,) = extractor.extract_many(GERMAN)
    with kept_in(tmp_path, writing=False):
        assert extractor.extract_many(GERMAN) == [expected]
    assert "museum" in " ".join(each.key for each in expected.keyphrases)


def test_a_store_that_cannot_be_used_only_costs_time(tmp_path):
    extractor = Extractor(language="en")
    expected = extractor.extract_many(TEXTS[:3])
    (tmp_path / "tagged.sqlite").write_bytes(b"damaged" * 1000)
    for folder in (tmp_path, tmp_path / "gone"):
        for writing in (True, False):
            with kept_in(folder, writing):
                assert extractor.extract_many(TEXTS[:3]) == expected
