"""Learns a collection in one reading: its boilerplate first, and then its keys."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from enricher.batching import batched
from enricher.languages.grammar import grammar_for
from enricher.learning.boilerplate import find_boilerplate
from enricher.learning.survey import Survey
from enricher.learning.themes.survey import ThemeSurvey
from enricher.learnt import Learnt, sentence_hash
from enricher.options import NO_THEMES, Options, Vocabulary
from enricher.stages import Stages
from enricher.text.documents import CleanText, Text, grouped
from enricher.threads import one_thread

# Boilerplate is sought in the first documents, which are held in memory: at most these.
_SAMPLE_DOCUMENTS = 2000
_SAMPLE_CHARACTERS = 20_000_000


def learn(
    options: Options,
    texts: Iterable[Text],
    languages: Iterable[str | None] | None,
    subjects: bool,
    themes: int | str,
    tags: Iterable[Sequence[str]] | None,
) -> Learnt:
    """Returns what the texts show. The vocabulary has no say, and earlier learning gives ids."""
    stages = Stages(replace(options.without_taxonomy, vocabulary=Vocabulary(), learnt=None))
    documents = stages.clean(texts, languages)
    parts = batched(documents, lambda each: each.size, _SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS)
    sample = next(parts, [])
    boilerplate = _boilerplate(sample, stages.options.languages)
    prose = (document.without(boilerplate) for part in chain([sample], parts) for document in part)
    surveys: dict[str, Survey] = {}
    theme_survey = None if themes == NO_THEMES else ThemeSurvey(options, themes)
    count, seen = 0, set[int]()
    for some in grouped(prose):
        count += len(some)
        # A copy of a document would make its every key a shared one.
        by_hash = {hash(tuple(document.body or document.passages)): document for document in some}
        distinct = [document for digest, document in by_hash.items() if digest not in seen]
        seen.update(by_hash)
        with one_thread():
            for positions, group in stages.tag(distinct, list(map(stages.language_of, distinct))):
                survey = surveys.setdefault(group.language, Survey(group.grammar))
                ranking = stages.rank(group)
                survey.add(ranking, stages.recognise_names(group))
                if theme_survey:
                    theme_survey.add(ranking, [distinct[at] for at in positions])
    keys = {language: surveys[language].learnt() for language in sorted(surveys)}
    found_themes = theme_survey.themes(keys) if theme_survey else None
    return Learnt(count, count, boilerplate, keys, None, found_themes)


def _boilerplate(sample: Sequence[CleanText], languages: Sequence[str]) -> set[str]:
    """Returns the hashes of the sentences that the sample repeats."""
    bodies = {tuple(document.passages): document.body for document in sample}
    notices = {phrase for language in languages for phrase in grammar_for(language).notices}
    return set(map(sentence_hash, find_boilerplate(bodies.values(), notices)))
