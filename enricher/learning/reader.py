"""Reads a collection once: finds its boilerplate, and then ranks and counts its documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat
from typing import NamedTuple, TypeVar

from enricher.batching import batched
from enricher.errors import UsageError
from enricher.extraction.ranking import Ranking
from enricher.forking import spread
from enricher.keys.lexicon import Lexicon
from enricher.languages.grammar import grammar_for
from enricher.learning.boilerplate import Repeated, find_repeated
from enricher.learning.key_counts import KeyCounts, count_keys
from enricher.learning.survey import learnt_keys
from enricher.learnt import LearntKeys, sentence_hash
from enricher.methods import uses
from enricher.options import Options, Vocabulary
from enricher.stages import Stages
from enricher.text.documents import CleanText, Text, grouped
from enricher.text.fields import encodable
from enricher.threads import one_thread

T = TypeVar("T")
# A document, with the tags that people gave it.
_Tagged = tuple[CleanText, Sequence[str]]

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
        self._counts: defaultdict[str, KeyCounts] = defaultdict(KeyCounts)
        self.count = 0

    def read(self, keep: Callable[[RankedGroup], T]) -> Iterator[T]:
        """Yields what `keep` takes from each group. It may run in a forked process."""
        read_some, parts = partial(self._read_some, keep), self._distinct()
        # The first part is read here, so that forked processes share the models that it loads.
        for results in chain(map(read_some, islice(parts, 1)), spread(read_some, parts)):
            for language, counts, kept in results:
                self._counts[language].add(counts)
                yield kept

    def _distinct(self) -> Iterator[list[_Tagged]]:
        """Yields a few documents at a time, less copies, which would make any key a shared one."""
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
            yield distinct
        if self._has_tags and next(self._tags, None) is not None:
            raise UsageError(_UNEVEN)

    def _read_some(
        self, keep: Callable[[RankedGroup], T], some: Sequence[_Tagged]
    ) -> list[tuple[str, KeyCounts, T]]:
        """Returns, for each language in some documents, its keys' counts and what is kept."""
        stages, documents, results = self._stages, [document for document, _ in some], []
        has_chances = uses(stages.options.method, "scorer")
        with one_thread():
            for positions, group in stages.tag(documents, list(map(stages.language_of, documents))):
                ranking = stages.rank(group)
                counts = count_keys(ranking, stages.recognise_names(group), has_chances)
                in_group, tags = zip(*map(some.__getitem__, positions), strict=True)
                kept = keep(RankedGroup(ranking, in_group, tags))
                results.append((group.language, counts, kept))
        return results

    def lexicon(self, language: str) -> Lexicon:
        with one_thread():
            return self._stages.lexicon(language)

    def keys(self) -> dict[str, LearntKeys]:
        """Returns what the groups have shown of each language's keys."""
        return {
            language: learnt_keys(counts, self.lexicon(language), self._stock)
            for language, counts in sorted(self._counts.items())
        }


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
