"""Loads a model that ships in the package. It needs no spaCy."""

from pathlib import Path

import numpy as np

from enricher.text.dictionary import Dictionary
from enricher.text.models import read_word_lists
from enricher.text.tagger.distilled import DistilledTagger
from enricher.text.tagger.model import Model
from enricher.text.tagger.word_features import WordReader
from enricher.text.tagger.words import SPLITTING_RULES, WordSplitter
from enricher.text.vectors import read_vectors


def load_shipped_model(folder: Path) -> Model:
    dictionary = read_dictionary(folder)
    with np.load(folder / "tagger.npz") as stored:
        tagger = DistilledTagger(stored, WordReader(dictionary, read_vectors(folder)))
    return Model(dictionary, WordSplitter(SPLITTING_RULES[folder.name], dictionary), tagger)


def read_dictionary(folder: Path) -> Dictionary:
    lists = read_word_lists(folder)
    irregular, others = lists.pop("irregular"), lists.pop("others")
    sets = {name: frozenset(words) for name, words in lists.items()}
    words = sets["nouns"].union(sets["verbs"], sets["adjectives"], others)
    ranks = read_vectors(folder).ranks
    return Dictionary(**sets, words=words, irregular=irregular, ranks=ranks, word_list=None)
