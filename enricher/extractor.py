"""Text in, keyphrases out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cache
from importlib import import_module
from itertools import repeat, zip_longest
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

from threadpoolctl import ThreadpoolController

from enricher.batching import batched
from enricher.errors import UsageError
from enricher.extraction.candidates.vocabulary import Matcher
from enricher.extraction.counts import Frequencies, read_counts, tally
from enricher.extraction.explanation import graph_of
from enricher.extraction.lexicon.grammar import grammar_for
from enricher.extraction.lexicon.lexicon import Kind, Lexicon
from enricher.extraction.methods.topicrank_plus import featurize
from enricher.extraction.ranking import Context, RankFunction, Ranking
from enricher.extraction.scoring.features import FeaturedPhrases
from enricher.extraction.scoring.scorer import read_scorers, shipped_scorer
from enricher.methods import DEFAULT_METHOD, METHODS
from enricher.options import Options, Vocabulary
from enricher.results import Extraction, Keyphrase
from enricher.text.clean.passages import passages_within
from enricher.text.language.detection import choose_language, language_code
from enricher.text.models import model_folder, resolve_languages
from enricher.text.tagger.casing import Recaser
from enricher.text.tokens import Tokens
from enricher.types import Json

if TYPE_CHECKING:
    from enricher.text.tagger.model import Model

MAX_CHARACTERS = 1_000_000
_GROUP_CHARACTERS = 50_000

# Models and their caches are shared by every extractor in the process.
_LOCK = RLock()

Text = str | Sequence[str]


class _CleanText(NamedTuple):
    """A document's passages, less those with no letter, which can hold no phrase."""

    passages: list[str]
    stated: str | None
    blank: bool
    truncated: bool


@dataclass(frozen=True, slots=True)
class Tagged:
    """A document's tokens, which any method can take: see `Extractor.tag_many`."""

    language: str
    tokens: Tokens
    lexicon: Lexicon


class Extractor:
    """Finds a document's keyphrases. Safe to share between threads, which take turns.

    Raises `MissingModelError` at once if a language's model is not installed, but loads each
    model only when a text needs it.

    `scorer` is the JSON that `enricher train` writes. Languages that it lacks use the shipped one.

    TF-IDF takes its `counts` from `count_words`. Without them every word is equally rare, so
    phrases are ranked by their words' counts in the text alone.
    """

    def __init__(
        self,
        *,
        method: str = DEFAULT_METHOD,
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
        self._counts = read_counts(counts)
        self._scorers = {} if scorer is None else read_scorers(scorer)
        self._folders = {code: model_folder(code) for code in self.options.languages}
        self._method: RankFunction = import_module(
            f"enricher.extraction.methods.{METHODS[method].module}"
        ).rank
        self._contexts: dict[str, Context] = {}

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
        """Extracts from one document: a string, or its field values in order.

        `language`, as a field states it, overrides detection unless it is blank or unknown.
        """
        return self.extract_many([text], [language])[0]

    def extract_many(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> list[Extraction]:
        """Each document's result, in order, and the same as `extract` gives for it alone."""
        results: list[Extraction] = []
        for group in _groups(_documents(texts, languages)):
            with _one_thread():
                codes = [self._language_of(document) for document in group]
                results += map(self._result, group, codes, self._rank(self._tag(group, codes)))
        return results

    def explain(self, text: Text, language: str | None = None) -> Json:
        """What `extract` finds, as JSON, with each phrase's `topic` and `why`, and the graph.

        `topics` and `edges` hold the best of a long text's, and are empty for a method with none.
        """
        document = _clean(text, language)
        with _one_thread():
            code = self._language_of(document)
            (ranking,) = self._rank(self._tag([document], [code]))
            explained = self._result(document, code, ranking).to_json()
            keyphrases = explained["keyphrases"]
            reasons = ranking.reasons() if ranking else ()
            for keyphrase, (topic, why) in zip(keyphrases, reasons, strict=False):
                keyphrase.update(topic=topic, why=why)
        if ranking is None or ranking.topics is None:
            return explained | {"topics": [], "edges": []}
        return explained | graph_of(ranking.topics, [each["topic"] for each in keyphrases])

    def count_words(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> Json:
        """A corpus's `counts` for TF-IDF, as plain JSON. The texts are read one at a time."""
        return tally(filter(None, map(self._stems, _documents(texts, languages))))

    def tag_many(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> Iterator[Tagged | None]:
        """Yields each text's tagged tokens, or None if it has no words in a language in use."""
        for group in _groups(_documents(texts, languages)):
            with _one_thread():
                tagged = self._tag(group, [self._language_of(document) for document in group])
            yield from tagged

    def keyphrases_of(self, tagged: Tagged) -> tuple[Keyphrase, ...]:
        """Extracts from a tagged text. Tagging costs most, and several extractors can share it."""
        with _one_thread():
            (ranking,) = self._rank([tagged])
        return ranking.keyphrases(self.options.top) if ranking else ()

    def describe(self, tagged: Tagged) -> FeaturedPhrases | None:
        """What a scorer would see of a document, for fitting one. None if it has no candidate."""
        with _one_thread():
            return featurize([tagged.tokens], self._context(tagged)).get(0)

    def _language_of(self, document: _CleanText) -> str | None:
        if document.blank:
            return None
        code = language_code(document.stated) if document.stated else None
        if code:
            return code
        if self.options.language != "auto":
            return self.options.language
        return choose_language("\n".join(document.passages), self.options.languages)

    def _stems(self, document: _CleanText) -> tuple[str, set[str]] | None:
        with _LOCK:
            code = self._language_of(document)
            if code is None or code not in self._folders or not document.passages:
                return None
            model, _, lexicon = _load(code, self._folders[code])
            seen = {token.text for passage in document.passages for token in model.split(passage)}
            return code, {
                lexicon.stems[word] for word in seen if lexicon.kinds[word] != Kind.BARRED
            }

    def _tag(self, group: list[_CleanText], codes: list[str | None]) -> list[Tagged | None]:
        tagged: list[Tagged | None] = [None] * len(group)
        for code, folder in self._folders.items():
            own = [at for at, each in enumerate(group) if codes[at] == code and each.passages]
            if own:
                model, recase, lexicon = _load(code, folder)
                found = model.tag([group[at].passages for at in own], recase)
                for at, tokens in zip(own, found, strict=True):
                    tagged[at] = Tagged(code, tokens, lexicon)
        return tagged

    def _rank(self, group: Sequence[Tagged | None]) -> list[Ranking | None]:
        rankings: dict[int, Ranking | None] = {}
        for code in self._folders:
            if own := {at: each for at, each in enumerate(group) if each and each.language == code}:
                tokens, context = (
                    [each.tokens for each in own.values()],
                    self._context(own[min(own)]),
                )
                rankings.update(zip(own, self._method(tokens, context), strict=True))
        return list(map(rankings.get, range(len(group))))

    def _context(self, tagged: Tagged) -> Context:
        code, lexicon = tagged.language, tagged.lexicon
        if code not in self._contexts:
            matcher = Matcher(self.options.vocabulary, lexicon)
            scorer = self._scorers.get(code) or shipped_scorer(code)
            frequencies = self._counts.get(code, Frequencies())
            self._contexts[code] = Context(self.options, lexicon, matcher, scorer, frequencies)
        return self._contexts[code]

    def _result(
        self, document: _CleanText, code: str | None, ranking: Ranking | None
    ) -> Extraction:
        if code and code not in self._folders:
            reason = (
                f"The text is in {code!r}, which is not among the languages in use "
                f"({', '.join(self._folders)}). Install its model, with `enricher models install "
                f"{code}`, and add the language."
            )
            return Extraction("unsupported_language", code, reason=reason)
        top = self.options.top
        best, further = (ranking.keyphrases(top), ranking.further(top)) if ranking else ((), ())
        if document.truncated:
            reason = f"Only the start was read: at most {MAX_CHARACTERS:,} characters."
            return Extraction("truncated", code, best, reason, further)
        return Extraction("empty" if document.blank else "ok", code, best, None, further)


def _documents(
    texts: Iterable[Text], languages: Iterable[str | None] | None
) -> Iterator[_CleanText]:
    if isinstance(texts, str):
        raise UsageError("This takes a list of texts. For one text, use extract.")
    if languages is None:
        yield from map(_clean, texts, repeat(None))
        return
    missing: Any = object()
    for text, stated in zip_longest(texts, languages, fillvalue=missing):
        if text is missing or stated is missing:
            raise UsageError(
                "The texts and the languages differ in number. "
                "Give one language, or None, for each text."
            )
        yield _clean(text, stated)


def _groups(documents: Iterable[_CleanText]) -> Iterator[list[_CleanText]]:
    """Documents to take through each step together, which keeps that step in the CPU's caches."""
    return batched(documents, lambda each: sum(map(len, each.passages)), 0, _GROUP_CHARACTERS)


def _clean(text: Text, stated: str | None) -> _CleanText:
    values = [text] if isinstance(text, str) else text
    if not isinstance(values, Sequence) or not all(isinstance(value, str) for value in values):
        raise UsageError(f"A text is a string or a list of strings, not {text!r:.60}.")
    clean, cut = passages_within(values, MAX_CHARACTERS)
    wordy = [passage for passage in clean if any(map(str.isalpha, passage))]
    return _CleanText(wordy, stated, blank=not clean, truncated=cut)


@cache
def _load(code: str, folder: Path) -> tuple["Model", Recaser, Lexicon]:
    # spaCy takes a second to import, which blank or unsupported text never needs.
    from enricher.text.tagger.model import load_model

    model, grammar = load_model(folder), grammar_for(code)
    recase = Recaser(model.dictionary, grammar.names, grammar.nouns_capitalised)
    return model, recase, Lexicon(grammar, model.dictionary)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _one_thread() -> Iterator[None]:
    """Takes the lock and one BLAS thread. More would gain nothing, and change the rounding."""
    with _LOCK, _blas().limit(limits=1):
        yield
