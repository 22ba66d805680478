"""Counts what documents' rankings show of their keys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from enricher.arrays import Flags, count_within
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.ranking import Ranking
from enricher.extraction.stress import stress_of
from enricher.keys.acronyms import Pair, initials, is_acronym
from enricher.keys.roots import WORD, has_word_lists
from enricher.keys.surnames import are_full_names
from enricher.keys.word_kinds import WordKind
from enricher.learning.variants import Evidence
from enricher.name_types import NO_NAME
from enricher.names.gathering import find_names
from enricher.text.tokens import PLURAL, Pos, Tokens

# A document is about its central phrases, and this many of its best. Set by judgement.
_BEST_KEYS = 15
# While counting, the keys of a single document are forgotten whenever there are this many keys.
_MOST_COUNTED = 1_500_000


@dataclass
class KeyCounts(Evidence):
    """The evidence in one language. Every count is of documents, but that of respelt words."""

    documents: int = 0
    # Those that are about each key, and of them those that give it each label.
    about: Counter[str] = field(default_factory=Counter)
    labels: Counter[Pair] = field(default_factory=Counter)
    # Those that have a key in their title, and those that say it again and again.
    titled: Counter[str] = field(default_factory=Counter)
    repeated: Counter[str] = field(default_factory=Counter)
    # Those that have a key among their best, and its summed score there. Whole percents add up to
    # the same in any order.
    best: Counter[str] = field(default_factory=Counter)
    percents: Counter[str] = field(default_factory=Counter)
    # A name's type is NO_NAME where a document takes it for a person, and has no reason to.
    types: Counter[tuple[str, int]] = field(default_factory=Counter)
    # Each word that a key has in another form, with that form.
    respelt: Counter[Pair] = field(default_factory=Counter)

    def add(self, other: "KeyCounts") -> None:
        """Adds the counts of other documents to these."""
        self.documents += other.documents
        for name, counts in vars(other).items():
            if isinstance(counts, Counter):
                getattr(self, name).update(counts)
        if len(self.mentions) > _MOST_COUNTED:
            self._forget_singles()

    def _forget_singles(self) -> None:
        for counts in (self.mentions, self.about, self.labels, self.types):
            for key in [key for key, count in counts.items() if count == 1]:
                del counts[key]
        for uses in (self.titled, self.repeated, self.best, self.percents):
            for forgotten in uses.keys() - self.mentions.keys():
                del uses[forgotten]


def count_keys(ranking: Ranking, recognised: Tokens, has_chances: bool) -> KeyCounts:
    """Counts a group, by its ranking and by its tokens with their names marked.

    Scores are counted only if the ranking `has_chances`, which mean the same in every document.
    """
    phrases, keys = ranking.phrases, ranking.phrases.keys
    seen = KeyCounts(mentions=Counter(keys), documents=len(phrases.group))
    stress, is_best = stress_of(phrases), _are_best(ranking)
    seen.titled.update(compress(keys, stress.in_title.tolist()))
    seen.repeated.update(compress(keys, stress.is_repeated.tolist()))
    best = ranking.chosen[is_best].tolist()
    if has_chances:
        seen.best.update(map(keys.__getitem__, best))
        percents = (100 * ranking.scores[is_best]).round().clip(1).astype(int).tolist()
        for phrase, percent in zip(best, percents, strict=True):
            seen.percents[keys[phrase]] += percent
    about = sorted({*best, *stress.is_central.nonzero()[0].tolist()})
    seen.about.update(map(keys.__getitem__, about))
    seen.labels.update((keys[p], label) for p in about if (label := phrases.label(p)))
    _count_short_forms(phrases, seen)
    if not has_word_lists(phrases.group.language):
        seen.respelt.update(_respelt_words(phrases))
        seen.plurals.update(_unattested_plurals(phrases))
    for names in find_names(phrases.group, recognised, {}):
        seen.types.update(
            (key, NO_NAME if name.is_doubtful else name.type) for key, name in names.items()
        )
    return seen


def _count_short_forms(phrases: Phrases, seen: Evidence) -> None:
    """Counts what shows a surname to stand for a person, and an acronym for a longer name."""
    keys, starts, ends = phrases.keys, phrases.starts[phrases.shown], phrases.ends[phrases.shown]
    is_person = are_full_names(phrases.group.tokens, starts, ends)
    seen.people.update(compress(keys, is_person.tolist()))
    seen.surnamed.update(compress(keys, (is_person & _end_in_surnames(phrases)).tolist()))
    acronyms = _acronyms(phrases)
    seen.acronyms.update(map(keys.__getitem__, acronyms))
    seen.counted.update(keys[p] for p in acronyms if phrases.written(p).endswith("s"))
    seen.defined.update((keys[short], keys[long]) for short, long in phrases.long_forms.items())
    seen.together.update(_acronyms_beside_names(phrases, acronyms, is_person))


def _are_best(ranking: Ranking) -> Flags:
    """Whether each chosen phrase is among its document's best."""
    documents = ranking.phrases.documents[ranking.chosen]
    is_best: Flags = np.arange(len(documents)) - documents.searchsorted(documents) < _BEST_KEYS
    return is_best


def _end_in_surnames(phrases: Phrases) -> Flags:
    """Whether each phrase's last word is in no dictionary, or stands for the phrase by itself."""
    is_shortened = np.zeros(len(phrases.keys), np.bool_)
    is_shortened[phrases.phrase_of[phrases.ends - phrases.starts == 1]] = True
    is_surname: Flags = is_shortened | phrases.group.is_unlisted[phrases.ends[phrases.shown] - 1]
    return is_surname


def _acronyms(phrases: Phrases) -> list[int]:
    """Returns the phrases that are written as acronyms."""
    starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
    is_short = (ends - starts == 1) & (phrases.group.kinds[starts] == WordKind.TECHNICAL)
    return [p for p in np.flatnonzero(is_short).tolist() if is_acronym(phrases.written(p))]


def _acronyms_beside_names(
    phrases: Phrases, acronyms: Sequence[int], is_person: Flags
) -> Iterator[Pair]:
    """Yields each acronym with each name of its document that has those initials.

    People are left out, since a text seldom calls them by their initials.
    """
    group, keys, documents = phrases.group, phrases.keys, phrases.documents.tolist()
    starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
    is_name = (ends - starts > 1) & group.is_capitalised[starts] & group.is_capitalised[ends - 1]
    present = {(documents[phrase], keys[phrase]) for phrase in acronyms}
    for name in np.flatnonzero(is_name & ~is_person).tolist():
        for acronym in initials(keys[name]):
            if (documents[name], acronym) in present:
                yield acronym, keys[name]


def _unattested_plurals(phrases: Phrases) -> Iterator[str]:
    """Returns each key that has kept a plural noun, because nothing attested a singular."""
    tokens, bases = phrases.group.tokens, phrases.group.lexicon.bases
    is_noun = (tokens.pos == Pos.NOUN) | (tokens.pos == Pos.PROPN)
    is_plural = is_noun & (tokens.morphology & PLURAL > 0)
    found: set[int] = set()
    # The tagger may see the number in only some of a phrase's occurrences.
    for at in np.flatnonzero(count_within(is_plural, phrases.starts, phrases.ends)).tolist():
        start, end = phrases.starts.item(at), phrases.ends.item(at)
        noun, phrase = start + int(is_noun[start:end].argmax()), phrases.phrase_of.item(at)
        word = tokens.words[noun].lower()
        if is_plural[noun] and word in phrases.keys[phrase].split() and bases.lacks_singular(word):
            found.add(phrase)
    return map(phrases.keys.__getitem__, sorted(found))


def _respelt_words(phrases: Phrases) -> Iterator[tuple[str, str]]:
    """Yields each word that its phrase's key has in another form, with that form."""
    written = phrases.group.tokens.written
    for start, end, phrase in zip(
        phrases.starts.tolist(), phrases.ends.tolist(), phrases.phrase_of.tolist(), strict=True
    ):
        words, in_key = (
            WORD.findall(written(start, end).lower()),
            WORD.findall(phrases.keys[phrase]),
        )
        if len(words) == len(in_key):
            yield from (pair for pair in zip(words, in_key, strict=True) if pair[0] != pair[1])
