"""Counts in how many of a collection's documents each stem occurs, for TF-IDF."""

from collections.abc import Iterable

from enricher.extraction.word_counts import tally
from enricher.stages import Stages
from enricher.text.documents import CleanText, Text
from enricher.threads import MODELS_LOCK
from enricher.types import Json


def count_words(
    stages: Stages, texts: Iterable[Text], languages: Iterable[str | None] | None
) -> Json:
    """Returns the counts, as `word_counts` stores them. No text needs tagging."""
    stems = (_stems(stages, document) for document in stages.clean(texts, languages))
    return tally(filter(None, stems))


def _stems(stages: Stages, document: CleanText) -> tuple[str, set[str]] | None:
    """Returns a document's language and stems, if it has words in a language in use."""
    with MODELS_LOCK:
        language = stages.language_of(document)
        if language is None or language not in stages.options.languages or not document.passages:
            return None
        split, lexicon = stages.tagging(language).model.split, stages.lexicon(language)
        words = {token.text for passage in document.passages for token in split(passage)}
        return language, {lexicon.stems[word] for word in words if lexicon.is_word(word)}
