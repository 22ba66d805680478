"""Loads a spaCy model, on the tuned path if it can take it."""

import logging
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
from spacy.strings import get_string_id
from spacy.tokenizer import Tokenizer

from enricher.errors import MissingModelError
from enricher.text.dictionary import Dictionary
from enricher.text.tagger.labels import UnknownArchitectureError
from enricher.text.tagger.model import Model, Splitter, Tagger, split_passages
from enricher.text.tagger.spacy_tagger import SpacyTagger
from enricher.text.tagger.splitting import RuleSplitter, segment
from enricher.text.tagger.tuned_tagger import TunedTagger
from enricher.text.word_list import WordList, ranked_by_compounds

log = logging.getLogger(__name__)

_RANKED_WORDS = 40_000
_NEEDED = {"tok2vec", "transformer", "tagger", "morphologizer", "attribute_ruler", "lemmatizer"}


def load_spacy_model(folder: Path) -> Model:
    nlp = load_pipeline(folder)
    dictionary = _take_dictionary(nlp)
    has_rules = type(nlp.tokenizer) is Tokenizer
    split: Splitter = RuleSplitter(nlp.tokenizer) if has_rules else partial(segment, nlp)
    return Model(dictionary, split, choose_tagger(nlp, split))


def load_pipeline(folder: Path) -> Any:
    """Loads the components that tagging needs, and no others."""
    try:
        settings = spacy.util.load_config(folder / "config.cfg")
        unused = set(settings["nlp"]["pipeline"]) - _NEEDED
        # These lemmatizers need a package of their own, and keys make no use of them.
        if "pymorphy" in settings["components"].get("lemmatizer", {}).get("mode", ""):
            unused.add("lemmatizer")
        return spacy.load(folder, exclude=sorted(unused))
    except (OSError, ValueError, ImportError, KeyError) as error:
        cause = " ".join(str(error).split())[:300]
        raise MissingModelError(
            f"The model in {folder} cannot be loaded: {cause} "
            "Install what it lacks, or delete it and run: enricher models install CODE"
        ) from error


def choose_tagger(nlp: Any, split: Splitter) -> Tagger:
    """Returns the tuned tagger if it tags a sample as spaCy does, and otherwise spaCy's own."""
    stock = SpacyTagger(nlp)
    words = sorted(nlp.Defaults.stop_words)
    passage = " ".join(words[:: 1 + len(words) // 150])
    sample = split_passages(split, ["Nobody's 12 NATO e-bikes (Paris, 2.5%).", f"{passage} ."])
    try:
        tuned = TunedTagger(nlp)
        # One in a hundred may be a tie that rounding breaks the other way.
        if (tuned([sample])[0].pos == stock([sample])[0].pos).mean() < 0.99:
            raise UnknownArchitectureError("its tags differ from spaCy's")
    except UnknownArchitectureError as reason:
        log.info("The %s model runs through spaCy, which is slower: %s", nlp.lang, reason)
        return stock
    return tuned


def _take_dictionary(nlp: Any) -> Dictionary:
    """Keeps the word lists of a rule-based lemmatizer, and removes the lemmatizer."""
    stop_words, word_list = frozenset(nlp.Defaults.stop_words), _word_list(nlp.vocab)
    if "lemmatizer" not in nlp.pipe_names or hasattr(nlp.get_pipe("lemmatizer"), "trees"):
        return Dictionary(stop_words, word_list=word_list)
    lookups = nlp.remove_pipe("lemmatizer")[1].lookups
    index, exceptions = (lookups.get_table(name, {}) for name in ("lemma_index", "lemma_exc"))
    lists = [*index.values(), *exceptions.values()]
    return Dictionary(
        stop_words,
        nouns=frozenset(index.get("noun", ())),
        words=frozenset(word for words in lists for word in words),
        irregular={form: bases[0] for form, bases in exceptions.get("noun", {}).items() if bases},
        verbs=frozenset(index.get("verb", ())),
        adjectives=frozenset(index.get("adj", ())),
        ranks=_ranks(nlp.vocab),
        word_list=word_list,
    )


def _word_list(vocab: Any) -> WordList:
    """Returns the words that have vectors, or else those of the text that the model learnt from."""
    if keys := getattr(vocab.vectors, "key2row", None):
        return WordList(keys, range(len(keys)), get_string_id)
    return ranked_by_compounds(vocab.strings, get_string_id)


def _ranks(vocab: Any) -> dict[str, int]:
    """Ranks words by frequency, which is the order of a table of word vectors."""
    keys = islice(getattr(vocab.vectors, "key2row", ()), _RANKED_WORDS)
    words = (vocab.strings[key] for key in keys if key in vocab.strings)
    return {word: rank for rank, word in enumerate(words) if word.islower()}
