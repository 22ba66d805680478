"""Each language's loaded model. Every extractor in the process shares them, and takes turns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController

from enricher.arrays import Codes
from enricher.keys.lexicon import Lexicon
from enricher.languages.grammar import grammar_for
from enricher.text.models import OWN_MODELS
from enricher.text.tagger.casing import Recaser
from enricher.text.tagger.model import Model
from enricher.text.tagger.own_model import load_own_model
from enricher.text.tokens import Tokens
from enricher.text.vectors import read_vectors

LOCK = RLock()


class Language(NamedTuple):
    model: Model
    recase: Recaser
    lexicon: Lexicon


@cache
def load_language(code: str, folder: Path) -> Language:
    if folder.parent == OWN_MODELS:
        model = load_own_model(folder)
    else:
        from enricher.text.tagger.spacy_model import load_spacy_model  # It takes a second.

        model = load_spacy_model(folder)
    grammar = grammar_for(code)
    recase = Recaser(model.dictionary, grammar.names, grammar.nouns_capitalised)
    vectors = read_vectors(OWN_MODELS / code) if (OWN_MODELS / code).is_dir() else None
    return Language(model, recase, Lexicon(grammar, model.dictionary, vectors))


@cache
def load_recogniser(folder: Path) -> Callable[[Tokens], Codes]:
    """What gives each token's place in a name."""
    if folder.parent == OWN_MODELS:
        return attrgetter("names")
    from enricher.text.tagger.recogniser import Recogniser

    return Recogniser(folder)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Takes the lock and one BLAS thread. More would gain nothing, and change the rounding."""
    with LOCK, _blas().limit(limits=1):
        yield
