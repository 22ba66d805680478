"""`learn` and `vocabulary export`, on an engine."""

from enricher import Vocabulary
from enricher.files.vocabulary import read_vocabulary
from tests.learning.stories import story


def test_learn_shows_sentences_that_it_does_not_store_and_forgets_for_good(site, tmp_path):
    index, words = site.create(), tmp_path / "words.csv"
    site.put(index, {str(n): story(n, "The merger is secret.") for n in range(40)})
    words.write_text("kind,phrase\nblock,'=1+1\n")
    site.enricher("init", index, "--no-learn", "--language", "en", "--vocabulary", words)
    assert "such as: The merger is secret." in site.enricher("learn", index).stdout
    assert "enricher learn" not in site.enricher("status", index).stdout
    # Only a profile that will not learn by itself is advised to.
    site.enricher("learn", index, "--forget")
    assert "enricher learn" in site.enricher("status", index).stdout

    site.enricher("vocabulary", index, "export", tmp_path / "out.csv")
    assert read_vocabulary(tmp_path / "out.csv") == Vocabulary(block=["=1+1"])
