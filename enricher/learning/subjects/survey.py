"""Keeps what subjects are made from while the collection is read, and then makes their taxonomy."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from enricher.errors import UsageError
from enricher.extraction.ranking import Ranking
from enricher.keys.lexicon import Lexicon
from enricher.learning.subjects.drafting import draft, weighable
from enricher.learning.subjects.from_tags import Tags, Teacher, join_spellings, tag_key
from enricher.learning.subjects.ids import across_languages, with_ids
from enricher.learning.subjects.sample import MOST_TOKENS, Excerpt, Sample, excerpt_of
from enricher.learning.subjects.usage import Terms
from enricher.learning.subjects.weighing import shipped_weights
from enricher.learnt import LearntKeys
from enricher.options import Options
from enricher.subjects.assigning import Assigner
from enricher.subjects.concepts import Concept, stored_taxonomy, taxonomy_of
from enricher.subjects.quality import Quality, mean, quality_of
from enricher.text.documents import CleanText
from enricher.threads import one_thread
from enricher.types import Json

# A language with fewer documents than this gets no drafted subjects. Nor do its tags teach cues,
# unless it is the chief one.
_LEAST_IN_LANGUAGE = 30
# One tagged document in this many is held out, to measure what the others teach.
_HELD_OUT_EVERY = 5
# So many of a held-out document's subjects are compared with its tags.
_SUBJECTS_COMPARED = 3


class SubjectSurvey:
    """Reads documents of any language. With `has_tags`, it keeps only those that people tagged."""

    def __init__(self, options: Options, has_tags: bool) -> None:
        self._has_tags = has_tags
        self._samples: dict[str, Sample] = {}
        self._earlier: Sequence[Concept] = ()
        with suppress(UsageError):  # Learning again is the remedy for a damaged taxonomy.
            if stored := (options.learnt or {}).get("taxonomy"):
                self._earlier = taxonomy_of(stored).concepts

    def excerpt(
        self, ranking: Ranking, documents: Sequence[CleanText], tags: Sequence[Sequence[str]]
    ) -> Excerpt | None:
        """Returns what is to be kept of a group of documents, if anything is."""
        is_wanted = [bool(each) or not self._has_tags for each in tags]
        return excerpt_of(ranking, documents, tags, is_wanted) if any(is_wanted) else None

    def add(self, excerpt: Excerpt, lexicon: Lexicon) -> None:
        """Keeps an excerpt in the lexicon's language, unless enough have been kept."""
        if sum(each.token_count for each in self._samples.values()) < MOST_TOKENS:
            self._samples.setdefault(lexicon.grammar.language, Sample(lexicon)).add(excerpt)

    @one_thread()
    def taxonomy(self, keys: Mapping[str, LearntKeys], language: str) -> Json:
        """Returns the taxonomy as it is stored. `language` is its own, if no document has one."""
        samples = sorted(
            self._samples.values(), key=lambda each: (-each.document_count, each.language)
        )
        language = samples[0].language if samples else language
        if self._has_tags and samples:
            concepts, report = self._from_tags(samples)
            return stored_taxonomy(with_ids(concepts, self._earlier), language) | {
                "held_out": report
            }
        concepts = across_languages(self._drafts(samples, keys))
        return stored_taxonomy(with_ids(concepts, self._earlier), language)

    def _drafts(
        self, samples: Sequence[Sample], keys: Mapping[str, LearntKeys]
    ) -> Iterator[list[Concept]]:
        weights = shipped_weights()
        earlier = {label.text.casefold() for each in self._earlier for label in each.labels}
        for sample in samples:
            if sample.document_count >= _LEAST_IN_LANGUAGE and (
                candidates := weighable(sample, keys[sample.language], Terms(sample), weights)
            ):
                yield draft(candidates, weights, earlier)

    def _from_tags(self, samples: Sequence[Sample]) -> tuple[list[Concept], Json]:
        """Returns the tags as concepts, and how well they did on documents that were held out."""
        given = [sample.tags for sample in samples]
        tags = join_spellings([each for listed in given for each in listed], samples[0].lexicon)
        taught, qualities = [], []
        for sample, listed in zip(samples, given, strict=True) if tags.concepts else ():
            if sample is not samples[0] and sample.document_count < _LEAST_IN_LANGUAGE:
                continue
            teacher = Teacher(sample, tags.concepts, tags.table(listed), shipped_weights())
            is_held_out = np.arange(len(listed)) % _HELD_OUT_EVERY == _HELD_OUT_EVERY - 1
            assigned = _assigned(sample, teacher.taught(~is_held_out))
            for labels, expected, counts in zip(assigned, listed, is_held_out, strict=True):
                if counts:
                    keys = (
                        {tag_key(tag, samples[0].lexicon) for tag in side}
                        for side in (labels, expected)
                    )
                    qualities.append(quality_of(*keys))
            taught.append(teacher.taught(np.ones(len(listed), np.bool_)))
        return across_languages(taught), _report(tags, qualities)


def _assigned(sample: Sample, concepts: Sequence[Concept]) -> Iterator[list[str]]:
    """Yields the labels of the first subjects that each of a sample's documents would get."""
    stored, language = stored_taxonomy(concepts, sample.language), sample.language
    assigner = Assigner(stored, language, [language], sample.lexicon, None)
    for opening in sample.openings:
        for reading in assigner.read_words(opening):
            yield [each.label for each in assigner.subjects(reading)[:_SUBJECTS_COMPARED]]


def _report(tags: Tags, qualities: Sequence[Quality]) -> Json:
    means = mean(qualities or [Quality(0, 0, 0)])._asdict()
    measures = {name: round(value, 1) for name, value in means.items()}
    return {
        "tags": len(tags.concepts),
        "left_out": tags.left_out,
        "documents": len(qualities),
    } | measures
