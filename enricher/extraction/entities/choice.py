"""A batch's people, organisations and places: one key and one type for each, best first."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from string import capwords

import numpy as np

from enricher.collection.variants import initials
from enricher.extraction.batch import Batch
from enricher.extraction.candidates.spans import Spans, edges
from enricher.extraction.candidates.vocabulary import Matcher
from enricher.extraction.lexicon.keys import keys_of, label_of
from enricher.extraction.lexicon.lexicon import Kind
from enricher.options import MAX_KEY
from enricher.results import ENTITY_TYPES, Entity
from enricher.text.tokens import Codes, Indices, NameType, Pos

# No name begins or ends with one of these, or with a title.
_EDGES = np.isin(np.arange(len(Pos)), [Pos.DET, Pos.PART, Pos.PUNCT, Pos.SPACE, Pos.CCONJ, Pos.ADP])
# A name counts for this many more mentions at the very start, and for half of that this far in.
_HEAD_START, _FADING = 2.0, 25
_HALF_SCORE = 3
_initials = lru_cache(10_000)(initials)


class _Named:
    """One key's mentions in a document. `votes` are by `NameType`."""

    __slots__ = ("count", "end", "first", "start", "type", "votes")

    def __init__(self, start: int, end: int, type: int) -> None:
        self.first, self.start, self.end, self.type = start, start, end, type
        self.count, self.votes = 0, [0, 0, 0, 0, 0]

    def add(self, count: int, type: int, votes: int) -> None:
        self.count += count
        self.votes[type] += votes
        if self.votes[type] > self.votes[self.type]:
            self.type = type

    def merge(self, part: "_Named") -> None:
        """Takes in a short form, which says nothing against a full name's being a person's."""
        self.first = min(self.first, part.first)
        self.add(part.count, part.type, part.votes[part.type] * (self.type != NameType.PERSON))


def find_entities(
    batch: Batch, names: Codes, matcher: Matcher, top: int, labels: Callable[[str], str | None]
) -> list[tuple[Entity, ...]]:
    """Each document's best `top` of each type. `names` is as `Tokens.names`."""
    starts, ends, types = _mentions(batch, names)
    found: list[dict[str, _Named]] = [{} for _ in range(len(batch))]
    # A name's parts say little of its type, and a title says all.
    votes = np.minimum(ends - starts, 2) + 3 * (is_titled := batch.kinds[starts - 1] == Kind.TITLE)
    types[is_titled] = NameType.PERSON
    columns = (each.tolist() for each in (batch.documents[starts], starts, ends, types, votes))
    for key, document, start, end, kind, vote in zip(
        keys_of(batch, starts, ends), *columns, strict=True
    ):
        if (named := found[document].get(key)) is None:
            named = found[document][key] = _Named(start, end, kind)
        named.add(1, kind, vote)
    for own in found:
        for short, long in _short_forms(own).items():
            own[long].merge(own.pop(short))
    keys = iter(matcher.name_keys(batch, _shown(found)))
    return [
        _best(batch, number, zip(own.values(), keys, strict=False), matcher, top, labels)
        for number, own in enumerate(found)
    ]


def _mentions(batch: Batch, names: Codes) -> tuple[Indices, Indices, Indices]:
    """Each name's start, end and type, without any article, title or possessive ending."""
    (inside,) = names.nonzero()
    kinds, is_edge = batch.kinds[inside], _EDGES[batch.tokens.pos[inside]]
    if batch.lexicon.grammar.adjectives_agree:  # "Le Havre" keeps its article.
        is_edge &= ~(batch.has("capital")[inside] & (names[inside] == 2 * NameType.PLACE - 1))
    kept = ~is_edge & (kinds != Kind.TITLE) & (kinds != Kind.POSSESSIVE)
    numbers = np.cumsum(names[inside] % 2)[kept]
    firsts, inner = np.flatnonzero(np.diff(numbers, prepend=-1)), inside[kept]
    starts, lasts = inner[firsts], inner[np.flatnonzero(np.diff(numbers, append=-1))]
    return starts, lasts + 1, (names[starts].astype(np.intp) + 1) // 2


def _short_forms(named: dict[str, _Named]) -> dict[str, str]:
    """Each one-word key that stands for just one of the document's longer names."""
    longer: dict[str, str | None] = {}
    for key, each in named.items():
        if " " in key:
            words = key.split()
            for short in {words[0], words[-1]} if each.type == NameType.PERSON else _initials(key):
                if short in named:
                    longer[short] = None if short in longer else key
    return {short: key for short, key in longer.items() if key}


def _shown(found: list[dict[str, _Named]]) -> Spans:
    starts, ends = edges([(each.start, each.end) for own in found for each in own.values()])
    return Spans(starts, ends, [key for own in found for key in own])


def _best(
    batch: Batch,
    document: int,
    keyed: Iterable[tuple[_Named, str]],
    matcher: Matcher,
    top: int,
    labels: Callable[[str], str | None],
) -> tuple[Entity, ...]:
    merged: dict[str, _Named] = {}
    for each, key in keyed:
        if 1 < len(key) <= MAX_KEY and (whole := merged.setdefault(key, each)) is not each:
            whole.merge(each)
    tokens, opening = batch.tokens, batch.bounds.item(document)
    weights = {
        key: (each.count + _HEAD_START / (1 + (each.first - opening) / _FADING))
        * matcher.favour(key)
        for key, each in merged.items()
        if each.type != NameType.OTHER
    }
    found, room = [], [top] * len(NameType)
    for key in sorted(weights, key=weights.__getitem__, reverse=True):
        each, weight = merged[key], weights[key]
        phrase = tokens.written(each.start, each.end)
        if room[each.type] and (not phrase[-1].islower() or _is_a_name(phrase, each.type, batch)):
            room[each.type] -= 1
            is_plain = phrase.lower() == key and not phrase.isupper()
            label = labels(key) or (
                phrase if is_plain else label_of(tokens, each.start, each.end, key)
            )
            score = round(weight / (weight + _HALF_SCORE), 4)
            found.append(
                Entity(phrase, key, ENTITY_TYPES[each.type - 1], score, label or capwords(key))
            )
    return tuple(found)


def _is_a_name(phrase: str, type: int, batch: Batch) -> bool:
    """Taggers also mark "coast" and "Brussels-based". "Ban Ki-moon" is a name."""
    tail = phrase if type == NameType.PERSON else phrase.rpartition("-")[2]
    return not tail.islower() or any(map(batch.lexicon.is_unlisted, tail.split()))
