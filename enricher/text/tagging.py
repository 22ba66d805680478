"""Tags clean passages with their language's model, which is loaded once for the whole process."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from enricher.languages.grammar import grammar_for
from enricher.text.clean.fillers import without_fillers
from enricher.text.clean.social import hashtags_as_words
from enricher.text.clean.wrapping import rejoin_unwrapped
from enricher.text.detection import passages_in
from enricher.text.inclusive import in_plain_forms
from enricher.text.models import SHIPPED_MODELS
from enricher.text.tagger.casing import Recaser
from enricher.text.tagger.kept import tag_once
from enricher.text.tagger.model import Model
from enricher.text.tagger.shipped_model import load_shipped_model
from enricher.text.tokens import Tokens


class Tagging:
    """Tags the documents of one language. Hold `threads.one_thread` while you use it."""

    def __init__(self, language: str, folder: Path) -> None:
        self._language, self._folder = language, folder
        self.model = model = _load_model(folder)
        self._keeping = replace(model, tagger=partial(tag_once, model.tagger, str(folder)))
        grammar = grammar_for(language)
        self._inclusive = grammar.inclusive
        self._recase = Recaser(self.model.dictionary, grammar.names, grammar.nouns_capitalised)

    def prose(self, passages: Sequence[str]) -> list[str]:
        """Returns the passages in this language, after the cleaning that needs its words."""
        dictionary = self.model.dictionary
        kept = passages_in(self._language, passages, dictionary)
        worded = (hashtags_as_words(passage, self._recase_hashtag) for passage in kept)
        fluent = (without_fillers(passage, self._language) for passage in worded)
        return [
            in_plain_forms(rejoin_unwrapped(passage, dictionary.knows), self._inclusive)
            for passage in fluent
        ]

    def _recase_hashtag(self, words: str) -> str:
        """Returns a hashtag's words as in a sentence. If one is a name, they all may be."""
        (recased,) = self._recase([words])
        return words if any(map(str.istitle, recased.split())) else recased

    def tag(self, documents: Sequence[Sequence[str]]) -> Tokens:
        """Returns the tokens of some documents, each given as its `prose`."""
        return self._keeping.tag(documents, self._recase)

    def name_recogniser(self) -> Callable[[Tokens], Tokens]:
        """Returns what marks the names in tokens. Our own taggers have marked them already."""
        return _load_recogniser(self._folder)


@cache
def load_tagging(language: str, folder: Path) -> Tagging:
    return Tagging(language, folder)


def _load_model(folder: Path) -> Model:
    if folder.parent == SHIPPED_MODELS:
        return load_shipped_model(folder)
    from enricher.text.tagger.spacy_model import load_spacy_model  # Importing spaCy takes a second.

    return load_spacy_model(folder)


@cache
def _load_recogniser(folder: Path) -> Callable[[Tokens], Tokens]:
    if folder.parent == SHIPPED_MODELS:
        return lambda tokens: tokens
    from enricher.text.tagger.recogniser import Recogniser

    return Recogniser(folder)
