"""What attests a base form, on hand-built tokens and word lists."""

from collections import Counter
from dataclasses import replace

import pytest

from enricher.keys.bases import Bases
from enricher.keys.inflection import learn_singulars, with_attested_lemmas
from enricher.keys.number import Singulars
from enricher.languages.grammar import grammar_for
from enricher.text.dictionary import Dictionary
from enricher.text.inclusive import in_plain_forms
from enricher.text.models import LANGUAGE_NAMES
from enricher.text.tokens import PLURAL
from enricher.text.word_list import WordList, ranked_by_compounds
from tests.extraction.built import tokens_of


def hash_of(word):
    return abs(hash(word))


def bases_with(language, listed=""):
    grammar, words = grammar_for(language), listed.split()
    word_list = WordList(map(hash_of, words), range(len(words)), hash_of)
    return Bases(grammar, word_list, Singulars(grammar, Dictionary()))


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("", "tuinpalen"),
        ("tuinpaal", "tuinpaal"),
        ("tuin paal palen", "tuinpaal"),
        ("paal", "tuinpalen"),
    ],
)
def test_a_lemma_that_the_model_invents_is_never_taken(listed, expected):
    assert bases_with("nl", listed).of_noun["tuinpalen", "tuinpal", True] == expected


def test_a_document_attests_a_singular_for_itself_alone():
    tokens = tokens_of("tuinpalen/N tuinpaal/N tuinpalen/N")
    tokens.morphology[[0, 2]] = PLURAL
    lemma = with_attested_lemmas(replace(tokens, document_bounds=(0, 2, 4)), bases_with("nl")).lemma
    assert [lemma(0), lemma(2)] == ["tuinpaal", "tuinpalen"]


def test_a_name_takes_only_a_base_that_the_document_has_whole():
    tokens = tokens_of("Jana/P Lisa/P , Jan/P Lis/P , Jana/P Wilka/P")
    lemma = with_attested_lemmas(tokens, bases_with("pl")).lemma
    assert list(map(lemma, (0, 1, 6, 7))) == ["jan", "lis", "jana", "wilka"]


def test_a_collection_attests_only_a_key_that_is_no_plural_itself():
    plurals = Counter({"tuinpalen": 2, "dakramen": 1, "dakraam": 1})
    mentions = plurals + Counter({"tuinpaal": 1})
    singulars = learn_singulars(plurals, mentions, grammar_for("nl"))
    assert dict(singulars) == {"tuinpalen": "tuinpaal"}


def test_without_frequencies_a_word_ranks_by_the_compounds_that_it_ends():
    words = ranked_by_compounds(["Zeit", "Zeite", "Lauf", "Laufzeit"], hash_of)
    assert words.rank("Zeit") < words.rank("Zeite")
    assert words.rank("zeit") is None


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Mitarbeiter(innen) und Bürger/innen", "Mitarbeiter und Bürger"),
        ("Kund*in, Freund:in, Ärzt*in, LehrerIn", "Kunde, Freund, Arzt, Lehrer"),
        ("Kund:innenservice für Chef*innen", "Kundenservice für Chefs"),
        ("außen/innen, PlugIn, check_in_time, Köln/innerorts", None),
    ],
)
def test_german_inclusive_spellings(written, plain):
    assert in_plain_forms(written, grammar_for("de").inclusive) == (plain or written)


@pytest.mark.parametrize("language", LANGUAGE_NAMES)
def test_every_rule_has_the_groups_that_its_replacement_names(language):
    grammar = grammar_for(language)
    tables = grammar.inflections, grammar.sure_inflections, grammar.name_inflections
    for rules in (*tables, grammar.inclusive, *grammar.agreement.values()):
        for pattern, replacement in rules:
            pattern.sub(replacement, "")
