"""What a user types, in the vocabulary or a filter, means the key that the text gets."""

from dataclasses import replace

import pytest

from enricher import Extractor, Vocabulary
from enricher.keys.group import DocumentGroup
from enricher.keys.labels import Labels, label_in_text
from enricher.keys.lexicon import Lexicon
from enricher.keys.vocabulary.changes import ChangedEntries
from enricher.languages.grammar import grammar_for
from enricher.options import Options
from enricher.text.dictionary import Dictionary
from tests.extraction.built import tokens_of

cases = pytest.mark.parametrize(
    ("typed", "written", "key"),
    [
        ("USA", "USA", "united states"),
        ("USA", "United States", "united states"),
        ("U.S.", "USA", "united states"),
        ("United States", "U.S.", "united states"),
        ("U.K.", "UK", "uk"),
        ("UK", "U.K.", "uk"),
        ("max_depth", "max_depth", "max depth"),
        ("manœuvre", "manoeuvre", "manoeuvre"),
    ],
)


def text_with(written):
    return f"The ferry company wrote a long letter about the {written} to its passengers."


def found(written, **vocabulary):
    extractor = Extractor(language="en", entities=True, vocabulary=Vocabulary(**vocabulary))
    return extractor.extract(text_with(written))


@cases
def test_the_vocabulary_means_the_text_s_key(typed, written, key):
    assert found(written, prefer=[typed]).keyphrases[0].key == key
    blocked = found(written, block=[typed])
    assert key not in [each.key for each in (*blocked.keyphrases, *blocked.entities)]
    assert found(written, prefer=[key], labels={typed: "Shown"}).keyphrases[0].label == "Shown"


@cases
def test_a_filter_and_an_edit_find_it_too(typed, written, key):
    options = Options(languages=("en",), vocabulary=Vocabulary(block=[typed]))
    assert key in Labels(options).keys_for(typed)
    assert ChangedEntries(Vocabulary(), options)([text_with(written)])


def test_a_mark_that_is_spelt_as_a_word_leaves_the_label_its_capitals():
    lexicon = Lexicon(replace(grammar_for("en"), spellings=(("&", "and"),)), Dictionary())
    group = DocumentGroup(tokens_of("at Marks/P & Spencer/P"), lexicon)
    assert label_in_text(group, 1, 4, "marks and spencer") == "Marks and Spencer"
