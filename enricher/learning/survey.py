"""Counts what many documents' rankings show of their keys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from enricher.arrays import Flags
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.ranking import Ranking
from enricher.extraction.stress import stress_of
from enricher.keys.acronyms import Pair, initials, is_acronym
from enricher.keys.roots import WORD, Roots, has_word_lists
from enricher.keys.surnames import are_full_names
from enricher.keys.word_kinds import WordKind
from enricher.languages.grammar import Grammar
from enricher.learning.uses import UseCounts
from enricher.learning.variants import Evidence, find_variants
from enricher.learnt import LearntKeys, SharedKey, Variant, VariantKind
from enricher.name_types import NO_NAME, NameType
from enricher.names.gathering import find_names
from enricher.text.tokens import PLURAL, Pos, Tokens

# The most that a profile keeps for one language.
MOST_SHARED_KEYS = 40_000
MOST_NAMES = 20_000
MOST_IRREGULAR = 40_000
# A document is about its central phrases, and this many of its best. Set by judgement.
_BEST_KEYS = 15
# A key that few documents are about is kept if this many mention it, so that it can be marked down.
_LEAST_MENTIONS = 5
# While counting, the keys of a single document are forgotten whenever there are this many keys.
_MOST_COUNTED = 1_500_000
# The last of these wins a tie between a name's types. A strange word is often taken for a person.
_TIE_ORDER = (NameType.OTHER, NameType.PERSON, NameType.ORGANIZATION, NameType.PLACE)


class Survey:
    """The evidence in one language. Every count is of documents, but that of respelt words."""

    def __init__(self, grammar: Grammar, uses: UseCounts) -> None:
        self._grammar, self._documents = grammar, 0
        self._seen = Evidence()
        self._about: Counter[str] = Counter()
        self._uses = uses
        self._labels: Counter[tuple[str, str]] = Counter()
        # A name's type is NO_NAME where a document takes it for a person, and has no reason to.
        self._types: Counter[tuple[str, int]] = Counter()
        self._respelt: Counter[tuple[str, str]] = Counter()

    def add(self, ranking: Ranking, recognised: Tokens) -> None:
        """Counts a group, by its ranking and by its tokens with their names marked."""
        phrases, keys, seen = ranking.phrases, ranking.phrases.keys, self._seen
        self._documents += len(phrases.group)
        seen.mentions.update(keys)
        if len(seen.mentions) > _MOST_COUNTED:
            self._forget_singles()
        stress, is_best = stress_of(phrases), _are_best(ranking)
        self._uses.add(ranking, stress, is_best)
        about = sorted(
            {*ranking.chosen[is_best].tolist(), *stress.is_central.nonzero()[0].tolist()}
        )
        self._about.update(map(keys.__getitem__, about))
        self._labels.update((keys[p], label) for p in about if (label := phrases.label(p)))
        starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
        is_person = are_full_names(phrases.group.tokens, starts, ends)
        seen.people.update(compress(keys, is_person.tolist()))
        seen.surnamed.update(compress(keys, (is_person & _end_in_surnames(phrases)).tolist()))
        acronyms = _acronyms(phrases)
        seen.acronyms.update(map(keys.__getitem__, acronyms))
        seen.counted.update(keys[p] for p in acronyms if phrases.written(p).endswith("s"))
        seen.defined.update((keys[short], keys[long]) for short, long in phrases.long_forms.items())
        seen.together.update(_acronyms_beside_names(phrases, acronyms, is_person))
        if not has_word_lists(self._grammar.language):
            self._respelt.update(_respelt_words(phrases))
            seen.plurals.update(_unattested_plurals(phrases))
        for names in find_names(phrases.group, recognised, {}):
            self._types.update(
                (key, NO_NAME if name.is_doubtful else name.type) for key, name in names.items()
            )

    def _forget_singles(self) -> None:
        for counts in (self._seen.mentions, self._about, self._labels, self._types):
            for key in [key for key, count in counts.items() if count == 1]:
                del counts[key]
        self._uses.keep_only(self._seen.mentions.keys())

    def learnt(self) -> LearntKeys:
        """Returns what the counts show."""
        variants = find_variants(self._seen, self._about, self._grammar)
        shared = {each.key: each for each in self._shared_keys(variants)}
        keys = LearntKeys(self._documents, shared, variants, self._usual_types(), self._irregular())
        return self._uses.added_to(keys)

    def _shared_keys(self, variants: Sequence[Variant]) -> list[SharedKey]:
        """Returns the keys worth keeping, each with the counts of its variants added."""
        about, mentions, seen = self._about.copy(), self._seen.mentions.copy(), self._seen
        for form, key, kind in variants:
            if kind != VariantKind.DEFINED:
                # Some documents have both, and were counted for each.
                twice = max(seen.together[p] + seen.defined[p] for p in ((form, key), (key, form)))
                mentions[key] = max(mentions[key], mentions[key] + mentions[form] - twice)
                about[key] = min(about[key] + about[form], mentions[key])
        # The commonest label comes last, and stays.
        labels = dict(sorted(self._labels, key=lambda pair: (self._labels[pair], pair)))
        has_variant = {variant.key for variant in variants}
        kept = [
            key
            for key, count in mentions.items()
            if count > 1 and (about[key] > 1 or count >= _LEAST_MENTIONS or key in has_variant)
        ]
        kept.sort(key=lambda key: (-about[key], -mentions[key], key))
        return [
            SharedKey(
                key, about[key], mentions[key], self._plain_if_seen(key, labels.get(key, key))
            )
            for key in kept[:MOST_SHARED_KEYS]
        ]

    def _plain_if_seen(self, key: str, label: str) -> str:
        """Returns "dead link" for "dead Link", if any document writes it so."""
        first, _, rest = label.partition(" ")
        return key if first.islower() and rest.istitle() and self._labels[key, key] else label

    def _irregular(self) -> list[tuple[str, str]]:
        """Returns the words that the model respelt in a way that `Roots` could not have told."""
        if not self._respelt:
            return []
        roots = Roots([self._grammar.language])
        pairs = (
            (word, base) for word, base in self._respelt if roots[word].isdisjoint(roots[base])
        )
        return sorted(pairs, key=lambda pair: (-self._respelt[pair], pair))[:MOST_IRREGULAR]

    def _usual_types(self) -> dict[str, NameType]:
        """Returns the commonest type of each name that several documents have.

        One word is a person only if most of the documents that take it for one have a reason.
        """
        documents, types, counts = Counter[str](), {}, self._types
        believed = (
            (key, name_type)
            for (key, name_type), count in counts.items()
            if name_type and (name_type != NameType.PERSON or count > counts[key, NO_NAME])
        )
        ordered = sorted(believed, key=lambda p: (counts[p], _TIE_ORDER.index(p[1]), p))
        for key, name_type in ordered:
            documents[key] += counts[key, name_type]
            types[key] = NameType(name_type)
        return {key: types[key] for key, count in documents.most_common(MOST_NAMES) if count > 1}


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
    """Yields each key that has kept a plural noun, because nothing attested a singular."""
    tokens, bases = phrases.group.tokens, phrases.group.lexicon.bases
    is_plural = (tokens.pos == Pos.NOUN) & (tokens.morphology & PLURAL > 0)
    for key, shown in zip(phrases.keys, phrases.shown.tolist(), strict=True):
        start, end = phrases.starts.item(shown), phrases.ends.item(shown)
        noun = start + int((tokens.pos[start:end] == Pos.NOUN).argmax())
        word = tokens.words[noun].lower()
        if is_plural[noun] and word in key.split() and bases.lacks_singular(word):
            yield key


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
