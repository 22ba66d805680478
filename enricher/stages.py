"""Takes documents through the stages, each once and in order. No stage calls back.

    text/        field values become clean passages, a language and tagged tokens
    keys/        words become keys; the next two stages call it for each phrase and name
    extraction/  candidates become topics, ranks and keyphrases
    names/       the tagger's names become entities
    subjects/    a taxonomy's concepts are assigned, and a theme

`Stages.run` is the whole way. Learning and evaluation need only a part of it, and call the steps.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from enricher.extraction.key_weights import KeyWeights
from enricher.extraction.ranking import Context, RankFunction, Ranking
from enricher.extraction.scoring.scorer import read_scorers
from enricher.extraction.word_counts import Frequencies, read_counts
from enricher.keys.group import DocumentGroup
from enricher.keys.inflection import with_attested_lemmas
from enricher.keys.labels import Labels
from enricher.keys.lexicon import Lexicon
from enricher.keys.rules import KeyRules
from enricher.keys.suspended import with_whole_compounds
from enricher.keys.vocabulary.restoring import blanked
from enricher.languages.codes import language_code
from enricher.languages.grammar import grammar_for
from enricher.learnt import read_learnt
from enricher.methods import METHODS
from enricher.names.choice import EntityChooser
from enricher.options import Options
from enricher.results import Entity, Extraction, Keyphrase, Theme
from enricher.subjects.assigning import Assigner
from enricher.subjects.edits import Edits
from enricher.subjects.encoders.choice import encoder_folders, resolve_encoder
from enricher.subjects.themes.assigning import ThemeAssigner
from enricher.text.detection import choose_language
from enricher.text.documents import MAX_CHARACTERS, CleanText, Text, clean_texts, grouped
from enricher.text.models import model_folder, resolve_languages
from enricher.text.tagging import Tagging, load_tagging
from enricher.text.tokens import Tokens
from enricher.text.vectors import shipped_vectors
from enricher.threads import MODELS_LOCK, one_thread


class Outcome(NamedTuple):
    """A document's result, and the ranking of its group, unless it had nothing to rank."""

    extraction: Extraction
    ranking: Ranking | None = None


class Stages:
    """The stages, set up for some options. It checks the options at once, and loads models late.

    Hold `threads.one_thread` around a step that does not say that it takes the lock.
    """

    def __init__(self, options: Options) -> None:
        self.options = options = resolve_encoder(resolve_languages(options))
        self._encoders = encoder_folders(options)
        self._learnt, self._labels = read_learnt(options.learnt), Labels(options)
        self._frequencies = read_counts(options.counts)
        self._scorers = {} if options.scorer is None else read_scorers(options.scorer)
        self._folders = {language: model_folder(language) for language in options.languages}
        module = import_module(f"enricher.extraction.methods.{METHODS[options.method].module}")
        self._method: RankFunction = module.rank
        self._contexts: dict[str, Context] = {}
        self._assigners: dict[str, Assigner] = {}
        self._themes = None if options.themes is None else ThemeAssigner(options)
        self.edits = Edits(options)

    def run(self, documents: Sequence[CleanText]) -> list[Outcome]:
        """Returns each clean document's result. It takes the lock."""
        with one_thread():
            languages = list(map(self.language_of, documents))
            outcomes = [Outcome(self._nothing_found(language)) for language in languages]
            for positions, group in self.tag(documents, languages):
                ranking = self.rank(group)
                in_group = [documents[at] for at in positions]
                found = self._found(group, ranking, in_group)
                for position, extraction in zip(positions, found, strict=True):
                    outcomes[position] = Outcome(self.edits.applied(extraction), ranking)
        return [
            Outcome(self._with_status(extraction, document), ranking)
            for (extraction, ranking), document in zip(outcomes, documents, strict=True)
        ]

    def _found(
        self, group: DocumentGroup, ranking: Ranking, documents: Sequence[CleanText]
    ) -> Iterable[Extraction]:
        """Returns what the stages find in each of a group's documents, before any edit."""
        nothing = self._nothing_found(group.language)
        results = [
            replace(nothing, keyphrases=best, further=further, entities=named, theme=theme)
            for (best, further), named, theme in zip(
                ranking.results(self.options.top, self._labels),
                self._entities(group),
                self._themes_of(group, documents),
                strict=True,
            )
        ]
        if not self.options.taxonomy_in_use:
            return results
        return self.assigner(group.language).assign(group, documents, results)

    def clean(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None
    ) -> Iterator[CleanText]:
        """Yields each text as clean passages, less the boilerplate. It needs no lock."""
        documents = clean_texts(texts, languages, MAX_CHARACTERS)
        return (document.without(self._learnt.boilerplate) for document in documents)

    def language_of(self, document: CleanText) -> str | None:
        """Returns the language that is stated, fixed or detected, in use or not. None is blank."""
        if document.blank:
            return None
        if document.stated_language and (stated := language_code(document.stated_language)):
            return stated
        if self.options.language != "auto":
            return self.options.language
        return choose_language("\n".join(document.passages), self.options.languages)

    def tag(
        self, documents: Sequence[CleanText], languages: Sequence[str | None]
    ) -> Iterator[tuple[list[int], DocumentGroup]]:
        """Yields the documents of each language in use: their positions, and their tokens."""
        for language in self.options.languages:
            positions = [
                position
                for position, document in enumerate(documents)
                if languages[position] == language and document.passages
            ]
            if positions:
                yield positions, self._tag([documents[at] for at in positions], language)

    def _tag(self, documents: Sequence[CleanText], language: str) -> DocumentGroup:
        tagging, vocabulary = self.tagging(language), self.context(language).key_rules.vocabulary
        prose = [tagging.prose(document.passages) for document in documents]
        # A phrase that the vocabulary favours is found in the boilerplate too.
        restored = [vocabulary.favoured_sentences(document.boilerplate) for document in documents]
        tokens = tagging.tag(list(map(list.__add__, prose, restored)))
        bases = self.lexicon(language).bases
        tokens = with_whole_compounds(with_attested_lemmas(tokens, bases), bases)
        return DocumentGroup(blanked(tokens, restored, vocabulary), self.lexicon(language))

    def tag_each(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> Iterator[DocumentGroup | None]:
        """Yields each text as a group of its own, or None if it has no words in a language in use.

        Tagging costs the most, so several methods can share it this way. It takes the lock.
        """
        for documents in grouped(self.clean(texts, languages)):
            with one_thread():
                tagged = {
                    position: group.document(number)
                    for positions, group in self.tag(
                        documents, list(map(self.language_of, documents))
                    )
                    for number, position in enumerate(positions)
                }
            yield from map(tagged.get, range(len(documents)))

    def rank(self, group: DocumentGroup) -> Ranking:
        """Returns the phrases that the method chooses from a group."""
        return self._method(group, self.context(group.language))

    def keyphrases_of(self, document: DocumentGroup) -> tuple[Keyphrase, ...]:
        """Returns the keyphrases of a text that `tag_each` gave. It takes the lock."""
        with one_thread():
            keyphrases, _ = next(self.rank(document).results(self.options.top, self._labels))
        return keyphrases

    def recognise_names(self, group: DocumentGroup) -> Tokens:
        """Returns the tokens with their names. Only entities are worth a spaCy model's time."""
        if not self.options.entities:
            return group.tokens
        return self.tagging(group.language).name_recogniser()(group.tokens)

    def _entities(self, group: DocumentGroup) -> Sequence[tuple[Entity, ...] | None]:
        if not self.options.entities:
            return [None] * len(group)
        learnt, rules = (
            self._learnt.languages.get(group.language),
            self.context(group.language).key_rules,
        )
        choose = EntityChooser(
            self.options.top, rules, self._labels, learnt.types if learnt else {}
        )
        return choose(group, self.recognise_names(group))

    def _themes_of(
        self, group: DocumentGroup, documents: Sequence[CleanText]
    ) -> Sequence[Theme | None]:
        return self._themes.assign(group, documents) if self._themes else [None] * len(group)

    def _nothing_found(self, language: str | None) -> Extraction:
        return Extraction(
            "ok",
            language,
            entities=() if self.options.entities else None,
            subjects=() if self.options.taxonomy_in_use else None,
            has_themes=self._themes is not None,
        )

    def _with_status(self, extraction: Extraction, document: CleanText) -> Extraction:
        language, in_use = extraction.language, self.options.languages
        if language and language not in in_use:
            reason = (
                f"The text is in {language!r}, which is not among the languages in use "
                f"({', '.join(in_use)}). Install its model, with `enricher models install "
                f"{language}`, and add the language."
            )
            return replace(extraction, status="unsupported_language", reason=reason)
        if document.truncated:
            reason = f"Only the start was read: at most {MAX_CHARACTERS:,} characters."
            return replace(extraction, status="truncated", reason=reason)
        return replace(extraction, status="empty") if document.blank else extraction

    # What the stages need in one language. Each part is made when it is first asked for.

    def load(self) -> None:
        """Loads every model now. It takes the lock."""
        with one_thread():
            for language in self.options.languages:
                self.lexicon(language)
                if self.options.entities:
                    self.tagging(language).name_recogniser()
                if self.options.taxonomy_in_use:
                    self.assigner(language)
            if self._themes:
                self._themes.load()
            if self.options.language == "auto":
                choose_language("Loads its detector.", self.options.languages)

    def tagging(self, language: str) -> Tagging:
        return load_tagging(language, self._folders[language])

    def lexicon(self, language: str) -> Lexicon:
        return _load_lexicon(language, self._folders[language])

    def context(self, language: str) -> Context:
        if language not in self._contexts:
            learnt = self._learnt.languages.get(language)
            self._contexts[language] = Context(
                self.options,
                KeyRules(self.options.vocabulary, self.lexicon(language), learnt),
                self._scorers.get(language),
                self._frequencies.get(language, Frequencies()),
                KeyWeights(learnt) if learnt else None,
            )
        return self._contexts[language]

    def assigner(self, language: str) -> Assigner:
        """Returns what assigns the taxonomy's subjects in a language. It takes the lock."""
        with MODELS_LOCK:
            if language not in self._assigners:
                self._assigners[language] = Assigner(
                    self.options.taxonomy_in_use or {},
                    language,
                    self.options.languages,
                    self.lexicon(language),
                    self._encoders.get(language),
                )
            return self._assigners[language]


@cache
def _load_lexicon(language: str, folder: Path) -> Lexicon:
    """Returns the lexicon for the model in a folder. Every extractor in the process shares it."""
    dictionary = load_tagging(language, folder).model.dictionary
    return Lexicon(grammar_for(language), dictionary, shipped_vectors(language))
