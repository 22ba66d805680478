"""Learns a collection in one reading: its boilerplate, its keys, its subjects and its themes."""

from collections.abc import Iterable, Sequence

from enricher.errors import UsageError
from enricher.forking import side_by_side
from enricher.learning.reader import CollectionReader, RankedGroup
from enricher.learning.subjects.sample import Excerpt
from enricher.learning.subjects.survey import SubjectSurvey
from enricher.learning.themes.sample import Sampled, theme_excerpts
from enricher.learning.themes.survey import ThemeSurvey
from enricher.learnt import Learnt
from enricher.options import NO_THEMES, Options
from enricher.text.documents import Text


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

    def keep(group: RankedGroup) -> tuple[str, Excerpt | None, Sequence[Sampled]]:
        return (
            group.ranking.phrases.group.language,
            subject_survey.excerpt(*group) if subject_survey else None,
            list(theme_excerpts(group.ranking, group.documents)) if theme_survey else [],
        )

    for language, excerpt, documents in reader.read(keep):
        if subject_survey and excerpt:
            subject_survey.add(excerpt, reader.lexicon(language))
        if theme_survey:
            theme_survey.add(documents, reader.lexicon(language))
    keys = reader.keys()
    taxonomy, found_themes = side_by_side(
        lambda: subject_survey.taxonomy(keys, options.languages[0]) if subject_survey else None,
        lambda: theme_survey.themes(keys) if theme_survey else None,
    )
    return Learnt(reader.count, reader.count, reader.boilerplate, keys, taxonomy, found_themes)
