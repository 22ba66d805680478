"""Reads a collection once: finds its boilerplate, and then ranks and counts its documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import NamedTuple

from enricher.batching import batched
from enricher.errors import UsageError
from enricher.extraction.ranking import Ranking
from enricher.languages.grammar import grammar_for
from enricher.learning.boilerplate import Repeated, find_repeated
from enricher.learning.survey import Survey
from enricher.learning.uses import UseCounts
from enricher.learnt import LearntKeys, sentence_hash
from enricher.options import Options, Vocabulary
from enricher.stages import Stages
from enricher.text.documents import CleanText, Text, grouped
from enricher.text.fields import encodable
from enricher.threads import one_thread

# Boilerplate is sought in the first documents, which are held in memory: at most these.
_SAMPLE_DOCUMENTS = 2000
_SAMPLE_CHARACTERS = 20_000_000
_UNEVEN = "The texts and the tags differ in number. Give one list, even if empty, for each text."


class RankedGroup(NamedTuple):
    """Some documents of one language, their ranking, and the tags that people gave each."""

    ranking: Ranking
    documents: Sequence[CleanText]
    tags: Sequence[Sequence[str]]


class CollectionReader:
    """Reads texts with no vocabulary and nothing learnt. `count` is how many it has read."""

    def __init__(
        self,
        options: Options,
        texts: Iterable[Text],
        languages: Iterable[str | None] | None,
        tags: Iterable[Sequence[str]] | None,
    ) -> None:
        self._stages = Stages(
            replace(options.without_taxonomy, vocabulary=Vocabulary(), learnt=None)
        )
        documents = self._stages.clean(texts, languages)
        parts = batched(documents, lambda each: each.size, _SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS)
        sample = next(parts, [])
        boilerplate, self._stock = _repeated(sample, self._stages.options.languages)
        self.boilerplate = set(map(sentence_hash, boilerplate))
        self._prose = (
            each.without(self.boilerplate) for part in chain([sample], parts) for each in part
        )
        self._has_tags = tags is not None
        self._tags: Iterator[Sequence[str]] = repeat(()) if tags is None else map(_checked, tags)
        self._surveys: dict[str, Survey] = {}
        self.count = 0

    def groups(self) -> Iterator[RankedGroup]:
        """Yields the documents in groups, less copies, which would make every key a shared one."""
        seen: set[int] = set()
        for some in grouped(self._prose):
            self.count += len(some)
            if len(tags := list(islice(self._tags, len(some)))) < len(some):
                raise UsageError(_UNEVEN)
            distinct = []
            for document, its_tags in zip(some, tags, strict=True):
                # A copy that was tagged still teaches, if the first was not.
                digest = hash((*(document.body or document.passages), bool(its_tags)))
                if digest not in seen:
                    distinct.append((document, its_tags))
                    seen.add(digest)
            with one_thread():
                groups = list(
                    self._ranked([each for each, _ in distinct], [each for _, each in distinct])
                )
            yield from groups
        if self._has_tags and next(self._tags, None) is not None:
            raise UsageError(_UNEVEN)

    def _ranked(
        self, documents: Sequence[CleanText], tags: Sequence[Sequence[str]]
    ) -> Iterator[RankedGroup]:
        stages = self._stages
        for positions, group in stages.tag(documents, list(map(stages.language_of, documents))):
            ranking = stages.rank(group)
            if group.language not in self._surveys:
                uses = UseCounts(stages.options.method, self._stock, group.lexicon)
                self._surveys[group.language] = Survey(group.grammar, uses)
            self._surveys[group.language].add(ranking, stages.recognise_names(group))
            yield RankedGroup(
                ranking, [documents[at] for at in positions], [tags[at] for at in positions]
            )

    def keys(self) -> dict[str, LearntKeys]:
        """Returns what the groups have shown of each language's keys."""
        return {language: self._surveys[language].learnt() for language in sorted(self._surveys)}


def _checked(tags: Sequence[str] | None) -> Sequence[str]:
    is_list = isinstance(tags, list | tuple) and all(isinstance(tag, str) for tag in tags)
    if tags is not None and not is_list:
        raise UsageError(f"A text's tags are a list of strings, not {tags!r:.60}.")
    return [trimmed for tag in tags or () if (trimmed := " ".join(encodable(tag).split()))]


def _repeated(sample: Sequence[CleanText], languages: Sequence[str]) -> Repeated:
    """Returns the sentences that the sample repeats."""
    bodies = {tuple(document.passages): document.body for document in sample}
    notices = {phrase for language in languages for phrase in grammar_for(language).notices}
    return find_repeated(bodies.values(), notices)
