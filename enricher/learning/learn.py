"""Learns a collection in one reading: its boilerplate, its keys, its subjects and its themes."""

from collections.abc import Iterable, Sequence

from enricher.errors import UsageError
from enricher.learning.reader import CollectionReader
from enricher.learning.subjects.survey import SubjectSurvey
from enricher.learning.themes.survey import ThemeSurvey
from enricher.learnt import Learnt
from enricher.options import NO_THEMES, Options
from enricher.text.documents import Text
from enricher.threads import one_thread


def learn(
    options: Options,
    texts: Iterable[Text],
    languages: Iterable[str | None] | None,
    subjects: bool,
    themes: int | str,
    tags: Iterable[Sequence[str]] | None,
) -> Learnt:
    """Returns what the texts show. The vocabulary has no say, and earlier learning gives ids."""
    if tags is not None and (options.taxonomy or not subjects):
        raise UsageError(
            "Tags become the subjects, so give them without a taxonomy or subjects=False."
        )
    has_subjects = subjects and not options.taxonomy
    subject_survey = SubjectSurvey(options, tags is not None) if has_subjects else None
    theme_survey = None if themes == NO_THEMES else ThemeSurvey(options, themes)
    reader = CollectionReader(options, texts, languages, tags)
    for ranking, documents, their_tags in reader.groups():
        with one_thread():
            if subject_survey:
                subject_survey.add(ranking, documents, their_tags)
            if theme_survey:
                theme_survey.add(ranking, documents)
    keys = reader.keys()
    with one_thread():
        taxonomy = subject_survey.taxonomy(keys, options.languages[0]) if subject_survey else None
    found_themes = theme_survey.themes(keys) if theme_survey else None
    return Learnt(reader.count, reader.count, reader.boilerplate, keys, taxonomy, found_themes)
