"""Each document's most important people, organisations and places, as a facet shows them."""

from collections.abc import Iterable, Mapping

from enricher.arrays import Codes
from enricher.extraction.candidates.spans import Spans, edges
from enricher.keys.group import DocumentGroup
from enricher.keys.labels import Labels
from enricher.keys.phrase_keys import label_of
from enricher.keys.vocabulary.matcher import Matcher
from enricher.names.gathering import Name, find_names
from enricher.options import MAX_KEY
from enricher.results import ENTITY_TYPES, Entity
from enricher.text.tokens import NameType

# A name counts for this many more mentions at the very start, and for half of that this far in.
_HEAD_START, _FADING = 2.0, 25
_HALF_SCORE = 3


def find_entities(
    batch: DocumentGroup,
    names: Codes,
    usual: Mapping[str, NameType],
    matcher: Matcher,
    top: int,
    labels: Labels,
) -> list[tuple[Entity, ...]]:
    """Each document's best `top` of each type. `names` is as `Tokens.names`."""
    found = find_names(batch, names, usual)
    keys = iter(matcher.name_keys(batch, _shown(found)))
    merged = [_merged(zip(own.values(), keys, strict=False), usual) for own in found]
    return [_best(batch, at, own, matcher, top, labels) for at, own in enumerate(merged)]


def _shown(found: list[dict[str, Name]]) -> Spans:
    starts, ends = edges([(each.start, each.end) for own in found for each in own.values()])
    return Spans(starts, ends, [key for own in found for key in own])


def _merged(keyed: Iterable[tuple[Name, str]], usual: Mapping[str, NameType]) -> dict[str, Name]:
    """A document's names, under the keys that the variants and the vocabulary gave them."""
    merged: dict[str, Name] = {}
    for each, key in keyed:
        if 1 < len(key) <= MAX_KEY:
            if (whole := merged.setdefault(key, each)) is not each:
                whole.merge(each)
            whole.settle(usual.get(key))
    return merged


def _best(
    batch: DocumentGroup,
    document: int,
    merged: Mapping[str, Name],
    matcher: Matcher,
    top: int,
    labels: Labels,
) -> tuple[Entity, ...]:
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
        if room[each.type] and _is_a_name(phrase, key, each, batch):
            room[each.type] -= 1
            is_plain = phrase.lower() == key and not phrase.isupper()
            own = phrase if is_plain else label_of(batch, each.start, each.end, key)
            score = round(weight / (weight + _HALF_SCORE), 4)
            kind = ENTITY_TYPES[each.type - 1]
            found.append(Entity(phrase, key, kind, score, labels.of_name(key, own)))
    return tuple(found)


def _is_a_name(phrase: str, key: str, name: Name, batch: DocumentGroup) -> bool:
    """Taggers also mark "coast", "Brussels-based", "the Council" and "the Briton"."""
    lexicon, grammar = batch.lexicon, batch.lexicon.grammar
    if name.end - name.start == 1 and not name.is_titled:
        is_kind = key in grammar.roles or key in grammar.bodies or lexicon.is_counted(key)
        if key in grammar.nameless or ((is_kind or key in grammar.vague) and not phrase.isupper()):
            return False
    head, _, tail = phrase.rpartition("-")
    if head and tail.islower() and tail.endswith(grammar.compound_endings):
        return False
    # "Ban Ki-moon" is a name.
    tail = phrase if name.type == NameType.PERSON else tail
    return not tail.islower() or any(map(lexicon.is_unlisted, tail.split()))
