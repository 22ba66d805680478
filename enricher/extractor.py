"""Text in, keyphrases out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from threadpoolctl import ThreadpoolController

from enricher.errors import UsageError
from enricher.extraction.candidates import Candidates, capped, gather, phrase_spans, published_spans
from enricher.extraction.grammar import grammar_for
from enricher.extraction.topicrank import choose, rank_topics
from enricher.extraction.vocabulary import Applied, Matcher
from enricher.extraction.words import Words
from enricher.options import Options, Vocabulary, resolve_languages
from enricher.results import Extraction, Keyphrase
from enricher.text.casing import Recaser
from enricher.text.cleaning import passages
from enricher.text.language import choose_language, language_code
from enricher.text.models import model_folder
from enricher.text.tokens import Tokens

if TYPE_CHECKING:
    from enricher.text.tagging import Model

MAX_CHARACTERS = 1_000_000
KEYS_IN_ALL = 20
_GROUP_CHARACTERS = 50_000

_SPANS = {"topicrank-plus": phrase_spans, "topicrank": published_spans}
# Models and their caches are shared by every extractor in the process.
_LOCK = RLock()

Text = str | Sequence[str]


@dataclass(frozen=True)
class _Language:
    model: "Model"
    recase: Recaser
    words: Words


@dataclass(frozen=True, slots=True)
class _Document:
    """`passages` leaves out those with no letter, which can hold no phrase."""

    passages: list[str]
    stated: str | None
    blank: bool
    truncated: bool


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
        scorer: Mapping[str, Any] | None = None,
        counts: Mapping[str, Any] | None = None,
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
            if self.options.language == "auto":
                choose_language("Loads its detector.", self.options.languages)

    def extract(self, text: Text, language: str | None = None) -> Extraction:
        """One document: a string, or its field values in order.

        `language`, as a field states it, overrides detection unless it is blank or unknown.
        """
        return self.extract_many([text], [language])[0]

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
        results: list[Extraction] = []
        for group in _groups(map(_clean, documents, stated)):
            with _one_thread():
                results += self._extract_group(group)
        return results

    def _extract_group(self, group: list[_Document]) -> list[Extraction]:
        codes = [self._language_of(document) for document in group]
        found: dict[int, list[Keyphrase]] = {}
        for code in self._folders:
            own = [at for at, each in enumerate(group) if codes[at] == code and each.passages]
            if own:
                keyphrases = self._keyphrases([group[at].passages for at in own], code)
                found.update(zip(own, keyphrases, strict=True))
        return [self._result(each, codes[at], found.get(at, [])) for at, each in enumerate(group)]

    def _language_of(self, document: _Document) -> str | None:
        if document.blank:
            return None
        code = language_code(document.stated) if document.stated else None
        if code:
            return code
        if self.options.language != "auto":
            return self.options.language
        return choose_language("\n".join(document.passages), self.options.languages)

    def _keyphrases(self, documents: list[list[str]], code: str) -> list[list[Keyphrase]]:
        options = self.options
        language = _load(code, self._folders[code])
        words, find_spans = language.words, _SPANS[options.method]
        if code not in self._matchers:
            self._matchers[code] = Matcher(options.vocabulary, words)
        tagged = language.model.tag(documents, language.recase)
        found = [self._matchers[code].apply(each, find_spans(each, words)) for each in tagged]
        gathered = [
            gather(tokens, words, capped(applied.spans, applied.preferred))
            for tokens, applied in zip(tagged, found, strict=True)
        ]
        return list(map(self._best, tagged, found, gathered))

    def _best(self, tokens: Tokens, applied: Applied, candidates: Candidates) -> list[Keyphrase]:
        if not candidates.keys:
            return []
        ranked = rank_topics(candidates)
        chosen = choose(ranked, self.options.selection, applied.preferred, applied.named)
        return [
            Keyphrase(candidates.phrase(each, tokens), candidates.keys[each], round(score, 4))
            for each, score in chosen[: max(self.options.top, KEYS_IN_ALL)]
        ]

    def _result(self, document: _Document, code: str | None, found: list[Keyphrase]) -> Extraction:
        if code and code not in self._folders:
            reason = (
                f"The text is in {code!r}, which is not among the languages in use "
                f"({', '.join(self._folders)}). Install its model, with `enricher models install "
                f"{code}`, and add the language."
            )
            return Extraction("unsupported_language", code, reason=reason)
        top = self.options.top
        best, further = tuple(found[:top]), tuple([each.key for each in found[top:]])
        if document.truncated:
            reason = f"Only the first {MAX_CHARACTERS:,} characters were read."
            return Extraction("truncated", code, best, reason, further)
        return Extraction("empty" if document.blank else "ok", code, best, None, further)


def _groups(documents: Iterable[_Document]) -> Iterator[list[_Document]]:
    """Documents to take through each step together, which keeps that step in the CPU's caches."""
    group: list[_Document] = []
    size = 0
    for document in documents:
        group.append(document)
        size += sum(map(len, document.passages))
        if size >= _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _clean(text: Text, stated: str | None) -> _Document:
    values = [text] if isinstance(text, str) else text
    if not isinstance(values, Sequence) or not all(isinstance(value, str) for value in values):
        raise UsageError(f"A text is a string or a list of strings, not {text!r:.60}.")
    values, cut = _within_limit(values)
    # Cleaning can lengthen a text, as one ligature may stand for many letters.
    clean, cut_again = _within_limit([each for value in values for each in passages(value)])
    wordy = [passage for passage in clean if any(map(str.isalpha, passage))]
    return _Document(wordy, stated, blank=not clean, truncated=cut or cut_again)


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
