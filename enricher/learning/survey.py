"""Turns the counts of a language's keys into what is learnt of them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from enricher.keys.lexicon import Lexicon
from enricher.keys.roots import Roots
from enricher.learning.key_counts import KeyCounts
from enricher.learning.uses import with_uses
from enricher.learning.variants import find_variants
from enricher.learnt import LearntKeys, SharedKey, Variant, VariantKind
from enricher.name_types import NO_NAME, NameType

# The most that a profile keeps for one language.
MOST_SHARED_KEYS = 40_000
MOST_NAMES = 20_000
MOST_IRREGULAR = 40_000
# A key that few documents are about is kept if this many mention it, so that it can be marked down.
_LEAST_MENTIONS = 5
# The last of these wins a tie between a name's types. A strange word is often taken for a person.
_TIE_ORDER = (NameType.OTHER, NameType.PERSON, NameType.ORGANIZATION, NameType.PLACE)


def learnt_keys(seen: KeyCounts, lexicon: Lexicon, stock: Iterable[str]) -> LearntKeys:
    """Returns what the counts show. `stock` has the repeated sentences that are no boilerplate."""
    variants = find_variants(seen, seen.about, lexicon.grammar)
    shared = {each.key: each for each in _shared_keys(seen, variants)}
    irregular = _irregular(seen, lexicon.grammar.language)
    keys = LearntKeys(seen.documents, shared, variants, _usual_types(seen), irregular)
    return with_uses(keys, seen, lexicon, stock)


def _shared_keys(seen: KeyCounts, variants: Sequence[Variant]) -> list[SharedKey]:
    """Returns the keys worth keeping, each with the counts of its variants added."""
    about, mentions = seen.about.copy(), seen.mentions.copy()
    for form, key, kind in variants:
        if kind != VariantKind.DEFINED:
            # Some documents have both, and were counted for each.
            twice = max(seen.together[p] + seen.defined[p] for p in ((form, key), (key, form)))
            mentions[key] = max(mentions[key], mentions[key] + mentions[form] - twice)
            about[key] = min(about[key] + about[form], mentions[key])
    has_variant = {variant.key for variant in variants}
    kept = [
        key
        for key, count in mentions.items()
        if count > 1 and (about[key] > 1 or count >= _LEAST_MENTIONS or key in has_variant)
    ]
    kept.sort(key=lambda key: (-about[key], -mentions[key], key))
    labels = {key: key for key in kept[:MOST_SHARED_KEYS]}
    # The commonest label comes last, and stays.
    counted = sorted((count, pair) for pair, count in seen.labels.items() if pair[0] in labels)
    labels.update(pair for _, pair in counted)
    return [
        SharedKey(key, about[key], mentions[key], _plain_if_seen(seen, key, label))
        for key, label in labels.items()
    ]


def _plain_if_seen(seen: KeyCounts, key: str, label: str) -> str:
    """Returns "dead link" for "dead Link", if any document writes it so."""
    first, _, rest = label.partition(" ")
    return key if first.islower() and rest.istitle() and seen.labels[key, key] else label


def _irregular(seen: KeyCounts, language: str) -> list[tuple[str, str]]:
    """Returns the words that the model respelt in a way that `Roots` could not have told."""
    if not seen.respelt:
        return []
    roots = Roots([language])
    pairs = ((word, base) for word, base in seen.respelt if roots[word].isdisjoint(roots[base]))
    return sorted(pairs, key=lambda pair: (-seen.respelt[pair], pair))[:MOST_IRREGULAR]


def _usual_types(seen: KeyCounts) -> dict[str, NameType]:
    """Returns the commonest type of each name that several documents have.

    One word is a person only if most of the documents that take it for one have a reason.
    """
    documents, types, counts = Counter[str](), {}, seen.types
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
