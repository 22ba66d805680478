"""Text in, keyphrases out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from enricher.arrays import Codes
from enricher.extraction.explanation import graph_of
from enricher.extraction.key_weights import subject_weights
from enricher.extraction.methods.topicrank_plus import find_pool
from enricher.extraction.ranking import Context, RankFunction, Ranking
from enricher.extraction.scoring.features import FeaturedPhrases, with_features
from enricher.extraction.scoring.scorer import read_scorers, shipped_scorer
from enricher.extraction.word_counts import Frequencies, read_counts, tally
from enricher.keys.group import DocumentGroup
from enricher.keys.labels import Labels
from enricher.keys.lexicon import Lexicon
from enricher.keys.vocabulary.matcher import Matcher
from enricher.keys.vocabulary.restoring import blanked
from enricher.languages.codes import language_code
from enricher.learning.learn import learn
from enricher.learnt import read_learnt
from enricher.methods import DEFAULT_METHOD, METHODS
from enricher.names.choice import find_entities
from enricher.options import AUTO_ENCODER, Options, Vocabulary
from enricher.results import Entity, Extraction, Keyphrase
from enricher.subjects.assigning import Assigner, Reading
from enricher.subjects.encoders.choice import encoder_folders, resolve_encoder
from enricher.text.detection import choose_language
from enricher.text.documents import MAX_CHARACTERS, CleanText, Text, clean_texts, grouped, own_prose
from enricher.text.loading import LOCK, load_language, load_recogniser, one_thread
from enricher.text.models import model_folder, resolve_languages
from enricher.text.tokens import Tokens
from enricher.types import Json


@dataclass(frozen=True, slots=True)
class Tagged:
    """Tokens in one language, which any method can take: see `Extractor.tag_many`."""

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

    `learnt` is what `learn` returns, and `taxonomy` what `read_taxonomy` does.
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
        learnt: Mapping[str, Any] | None = None,
        entities: bool = False,
        taxonomy: Mapping[str, Any] | None = None,
        encoder: str | Path = AUTO_ENCODER,
    ) -> None:
        listed = (languages,) if isinstance(languages, str) else tuple(languages)
        vocabulary = vocabulary or Vocabulary()
        shaping = (method, selection, top, language, listed, vocabulary, scorer, counts, learnt)
        given = Options(*shaping, entities, taxonomy, str(encoder))
        self.options = resolve_encoder(resolve_languages(given))
        self._encoders = encoder_folders(self.options)
        self._assigners: dict[str, Assigner] = {}
        self._learnt, self._labels = read_learnt(learnt), Labels(self.options)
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
        with one_thread():
            for code, folder in self._folders.items():
                load_language(code, folder)
                if self.options.entities:
                    load_recogniser(folder)
                if self.options.taxonomy:
                    self.assigner(code)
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
        for group in grouped(self._documents(texts, languages)):
            with one_thread():
                codes = [self._language_of(document) for document in group]
                found: dict[int, Extraction] = {}
                for own, tagged in self._tag(group, codes):
                    found.update(
                        zip(own, self._found(self._rank(tagged), tagged.language), strict=True)
                    )
                results += map(self._result, group, codes, map(found.get, range(len(group))))
        return results

    def explain(self, text: Text, language: str | None = None) -> Json:
        """What `extract` finds, as JSON, with each phrase's `topic` and `why`, and the graph.

        `topics` and `edges` hold the best of a long text's, and are empty for a method with none.
        """
        (document,) = self._documents([text], [language])
        with one_thread():
            code = self._language_of(document)
            ranking = next((self._rank(each) for _, each in self._tag([document], [code])), None)
            found = next(self._found(ranking, code)) if ranking and code else None
            explained = self._result(document, code, found).to_json()
            explained["method"] = self.options.method
            keyphrases = explained["keyphrases"]
            reasons = ranking.reasons() if ranking else ()
            for keyphrase, (topic, why) in zip(keyphrases, reasons, strict=False):
                keyphrase.update(topic=topic, why=why)
        if ranking is None or ranking.topics is None or not keyphrases:
            return explained | {"topics": [], "edges": []}
        return explained | graph_of(ranking.topics, [each["topic"] for each in keyphrases])

    def count_words(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> Json:
        """A corpus's `counts` for TF-IDF, as plain JSON. The texts are read one at a time."""
        return tally(filter(None, map(self._stems, self._documents(texts, languages))))

    def learn(self, texts: Iterable[Text], languages: Iterable[str | None] | None = None) -> Json:
        """What a collection shows of its boilerplate, subjects, variants and labels, as plain JSON.

        The texts are read once. Give them in random order, as the first must be a fair sample.
        """
        plain = replace(self.options.without_taxonomy, vocabulary=Vocabulary(), learnt=None)
        own = Extractor.from_options(plain)
        return learn(own._documents(texts, languages), own._read, plain.languages).to_json()

    def tag_many(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> Iterator[Tagged | None]:
        """Yields each text's tagged tokens, or None if it has no words in a language in use."""
        for group in grouped(self._documents(texts, languages)):
            with one_thread():
                batches = list(self._tag(group, [self._language_of(each) for each in group]))
            tagged = {
                at: replace(batch, tokens=batch.tokens.document(number))
                for own, batch in batches
                for number, at in enumerate(own)
            }
            yield from map(tagged.get, range(len(group)))

    def keyphrases_of(self, tagged: Tagged) -> tuple[Keyphrase, ...]:
        """Extracts from a tagged text. Tagging costs most, and several extractors can share it."""
        with one_thread():
            return next(self._rank(tagged).results(self.options.top, self._labels))[0]

    def describe(self, tagged: Tagged) -> FeaturedPhrases | None:
        """What a scorer would see of a document, for fitting one. None if it has no candidate."""
        with one_thread():
            context = self._context(tagged.language, tagged.lexicon)
            pool = find_pool(DocumentGroup(tagged.tokens, tagged.lexicon), context)
            return with_features(pool) if pool.phrases.keys else None

    def assigner(self, language: str) -> Assigner:
        """What assigns the taxonomy's subjects in a language."""
        with LOCK:
            if language not in self._assigners:
                lexicon = load_language(language, self._folders[language]).lexicon
                taxonomy, encoder = self.options.taxonomy or {}, self._encoders.get(language)
                self._assigners[language] = Assigner(
                    taxonomy, language, self.options.languages, lexicon, encoder
                )
            return self._assigners[language]

    def read_subjects(self, text: Text, language: str | None) -> tuple[str, Reading] | None:
        """A text's language and what its assigner reads, for training. None if it has no words."""
        (document,) = self._documents([text], [language])
        with one_thread():
            code = self._language_of(document)
            is_read = code in self._folders and document.passages
            return (code, self.assigner(code).read(document)) if code and is_read else None

    def _documents(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None
    ) -> Iterator[CleanText]:
        boilerplate = self._learnt.boilerplate
        return (each.without(boilerplate) for each in clean_texts(texts, languages, MAX_CHARACTERS))

    def _language_of(self, document: CleanText) -> str | None:
        if document.blank:
            return None
        code = language_code(document.stated) if document.stated else None
        if code:
            return code
        if self.options.language != "auto":
            return self.options.language
        return choose_language("\n".join(document.passages), self.options.languages)

    def _stems(self, document: CleanText) -> tuple[str, set[str]] | None:
        with LOCK:
            code = self._language_of(document)
            if code is None or code not in self._folders or not document.passages:
                return None
            model, _, lexicon = load_language(code, self._folders[code])
            seen = {token.text for passage in document.passages for token in model.split(passage)}
            return code, {lexicon.stems[word] for word in seen if lexicon.is_word(word)}

    def _tag(
        self, group: list[CleanText], codes: list[str | None]
    ) -> Iterator[tuple[list[int], Tagged]]:
        """Yields each language's documents, by their places in the group, and their tokens."""
        for code, folder in self._folders.items():
            if own := [at for at, each in enumerate(group) if codes[at] == code and each.passages]:
                model, recase, lexicon = load_language(code, folder)
                prose = [own_prose(group[at].passages, code, model.dictionary) for at in own]
                matcher = self._context(code, lexicon).matcher
                restored = [matcher.favoured_sentences(group[at].boilerplate) for at in own]
                tokens = model.tag(list(map(list.__add__, prose, restored)), recase)
                yield own, Tagged(code, blanked(tokens, restored, matcher), lexicon)

    def _read(self, group: list[CleanText]) -> Iterator[tuple[str, Ranking, Codes]]:
        with one_thread():
            for _, tagged in self._tag(group, list(map(self._language_of, group))):
                code = tagged.language
                yield code, self._rank(tagged), self._names(tagged.tokens, code)

    def _names(self, tokens: Tokens, code: str) -> Codes:
        """Each token's place in a name. Only entities are worth running a recogniser for."""
        if not self.options.entities:
            return tokens.names
        return load_recogniser(self._folders[code])(tokens)

    def _rank(self, tagged: Tagged) -> Ranking:
        context = self._context(tagged.language, tagged.lexicon)
        return self._method(DocumentGroup(tagged.tokens, tagged.lexicon), context)

    def _context(self, code: str, lexicon: Lexicon) -> Context:
        if code not in self._contexts:
            keys = self._learnt.languages.get(code)
            matcher = Matcher(self.options.vocabulary, lexicon, keys)
            weights = subject_weights(keys) if keys else None
            scorer = self._scorers.get(code) or shipped_scorer(code)
            frequencies = self._counts.get(code, Frequencies())
            self._contexts[code] = Context(self.options, matcher, scorer, frequencies, weights)
        return self._contexts[code]

    def _found(self, ranking: Ranking, code: str) -> Iterator[Extraction]:
        """Yields the keyphrases and entities of each document of a batch."""
        top, batch = self.options.top, ranking.phrases.batch
        entities: Sequence[tuple[Entity, ...] | None] = [None] * len(batch)
        if self.options.entities:
            names, matcher = self._names(batch.tokens, code), self._contexts[code].matcher
            usual = keys.types if (keys := self._learnt.languages.get(code)) else {}
            entities = find_entities(batch, names, usual, matcher, top, self._labels)
        for (best, further), own in zip(ranking.results(top, self._labels), entities, strict=True):
            yield Extraction("ok", code, best, None, further, own)

    def _result(
        self, document: CleanText, code: str | None, found: Extraction | None
    ) -> Extraction:
        result = found or Extraction(
            "ok",
            code,
            entities=() if self.options.entities else None,
            subjects=() if self.options.taxonomy else None,
        )
        if self.options.taxonomy and found and code:
            result = self.assigner(code).assign(document, found)
        if code and code not in self._folders:
            reason = (
                f"The text is in {code!r}, which is not among the languages in use "
                f"({', '.join(self._folders)}). Install its model, with `enricher models install "
                f"{code}`, and add the language."
            )
            return replace(result, status="unsupported_language", reason=reason)
        if document.truncated:
            reason = f"Only the start was read: at most {MAX_CHARACTERS:,} characters."
            return replace(result, status="truncated", reason=reason)
        return replace(result, status="empty") if document.blank else result
