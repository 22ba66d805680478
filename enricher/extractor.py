"""Text in, keyphrases out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from threadpoolctl import ThreadpoolController

from enricher.errors import UsageError
from enricher.extraction.candidates import capped, gather, phrase_spans, published_spans
from enricher.extraction.grammar import grammar_for
from enricher.extraction.topicrank import choose, rank_topics
from enricher.extraction.vocabulary import Matcher
from enricher.extraction.words import Words
from enricher.options import Options, Vocabulary, resolve_languages
from enricher.results import Extraction, Keyphrase
from enricher.text.casing import Recaser
from enricher.text.cleaning import passages
from enricher.text.language import choose_language, language_code
from enricher.text.models import model_folder

if TYPE_CHECKING:
    from collections.abc import Mapping

    from enricher.text.tagging import Model

MAX_CHARACTERS = 1_000_000
KEYS_IN_ALL = 20

_SPANS = {"topicrank-plus": phrase_spans, "topicrank": published_spans}
# Models and their caches are shared by every extractor in the process.
_LOCK = RLock()

Text = str | Sequence[str]


@dataclass(frozen=True)
class _Language:
    model: "Model"
    recase: Recaser
    words: Words


class Extractor:
    """Finds a document's keyphrases. Safe to share between threads, which take turns.

    Raises `MissingModelError` at once if a language's model is not installed, but loads each
    model only when a text needs it.
    """

    def __init__(
        self,
        *,
        method: str = "topicrank-plus",
        selection: str = "first",
        top: int = 10,
        language: str = "auto",
        languages: Sequence[str] = (),
        vocabulary: Vocabulary | None = None,
        scorer: "Mapping[str, Any] | None" = None,
        counts: "Mapping[str, Any] | None" = None,
    ) -> None:
        listed = (languages,) if isinstance(languages, str) else tuple(languages)
        vocabulary = vocabulary or Vocabulary()
        self.options = resolve_languages(
            Options(method, selection, top, language, listed, vocabulary, scorer, counts)
        )
        if method not in _SPANS:
            raise UsageError(f"Method {method!r} is not available. Use {' or '.join(_SPANS)}.")
        self._folders = {code: model_folder(code) for code in self.options.languages}
        self._matchers: dict[str, Matcher] = {}

    @classmethod
    def from_options(cls, options: Options) -> "Extractor":
        return cls(**{each.name: getattr(options, each.name) for each in fields(options)})

    def load(self) -> None:
        """Loads every model now, so that processes forked afterwards share them."""
        with _one_thread():
            for code, folder in self._folders.items():
                _load(code, folder)
            choose_language("Load the detector with the models.", self.options.languages)

    def extract(self, text: Text, language: str | None = None) -> Extraction:
        """One document: a string, or its field values in order.

        `language`, as a field states it, overrides detection unless it is blank or unknown.
        """
        clean, truncated = _clean(text)
        if not clean:
            reason = _TRUNCATED if truncated else None
            return Extraction("truncated" if truncated else "empty", None, reason=reason)
        with _one_thread():
            code = self._language_of(clean, language)
            if code not in self._folders:
                reason = (
                    f"The text is in {code!r}, which is not among the languages in use "
                    f"({', '.join(self._folders)}). Add it: enricher models install {code}"
                )
                return Extraction("unsupported_language", code, reason=reason)
            found = self._keyphrases(clean, code)
        top = self.options.top
        return Extraction(
            "truncated" if truncated else "ok",
            code,
            tuple(found[:top]),
            _TRUNCATED if truncated else None,
            tuple(each.key for each in found[top:]),
        )

    def extract_many(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> list[Extraction]:
        """Each document's result, in order, and the same as `extract` gives for it alone."""
        if isinstance(texts, str):
            raise UsageError("extract_many takes a list of texts. For one text, use extract.")
        documents = list(texts)
        stated = [None] * len(documents) if languages is None else list(languages)
        if len(stated) != len(documents):
            raise UsageError(
                f"There are {len(documents)} texts but {len(stated)} languages. "
                "Give one language, or None, for each text."
            )
        return list(map(self.extract, documents, stated))

    def _language_of(self, clean: list[str], stated: str | None) -> str:
        code = language_code(stated) if stated else None
        if code:
            return code
        if self.options.language != "auto":
            return self.options.language
        return choose_language("\n".join(clean), self.options.languages)

    def _keyphrases(self, clean: list[str], code: str) -> list[Keyphrase]:
        options = self.options
        language = _load(code, self._folders[code])
        if code not in self._matchers:
            self._matchers[code] = Matcher(options.vocabulary, language.words)
        # A passage with no letter holds no phrase, and the tagger reads each passage alone.
        wordy = [passage for passage in clean if any(map(str.isalpha, passage))]
        if not wordy:
            return []
        tokens = language.model.tag(wordy, language.recase)
        found = self._matchers[code].apply(tokens, _SPANS[options.method](tokens, language.words))
        if not found.spans:
            return []
        candidates = gather(tokens, language.words, capped(found.spans, found.preferred))
        chosen = choose(rank_topics(candidates), options.selection, found.preferred, found.named)
        return [
            Keyphrase(candidates.phrase(each, tokens), candidates.keys[each], round(score, 4))
            for each, score in chosen[: max(options.top, KEYS_IN_ALL)]
        ]


_TRUNCATED = f"Only the first {MAX_CHARACTERS:,} characters were read."


def _clean(text: Text) -> tuple[list[str], bool]:
    """A document's passages, and whether any of its text was left out."""
    values = [text] if isinstance(text, str) else text
    if not isinstance(values, Sequence) or not all(isinstance(value, str) for value in values):
        raise UsageError(f"A text is a string or a list of strings, not {text!r:.60}.")
    values, cut = _within_limit(values)
    # Cleaning can lengthen a text, as one ligature may stand for many letters.
    clean, cut_again = _within_limit([each for value in values for each in passages(value)])
    return [passage for passage in clean if passage], cut or cut_again


def _within_limit(values: Sequence[str]) -> tuple[Sequence[str], bool]:
    room = MAX_CHARACTERS
    for index, value in enumerate(values):
        if len(value) > room:
            # Half a word would make a false phrase.
            space = value.rfind(" ", max(room - 100, 0), room + 1)
            return [*values[:index], value[: space if space >= 0 else room].rstrip()], True
        room -= len(value)
    return values, False


@cache
def _load(code: str, folder: Path) -> _Language:
    # spaCy takes a second to import, which blank or unsupported text never needs.
    from enricher.text.tagging import load_model

    model, grammar = load_model(folder), grammar_for(code)
    recase = Recaser(model.dictionary, grammar.names, grammar.nouns_capitalised)
    return _Language(model, recase, Words(grammar, model.dictionary))


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _one_thread() -> Iterator[None]:
    """The products are too small to gain from threads, and threads would change their rounding."""
    with _LOCK, _blas().limit(limits=1):
        yield
