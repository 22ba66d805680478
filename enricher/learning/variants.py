"""Finds the keys that are one thing under two names. A wrong merge is worse than none."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from enricher.languages.grammar import grammar_for
from enricher.learnt import Variant, VariantKind

MOST_VARIANTS = 10_000
_MIDDLE_INITIAL = re.compile(r"(?<=\w\w) [^\W\d]\.?(?= \w\w)")
_JOINT = re.compile(r"(?<=[^\W\d])[ -](?=\w)|(?<=\d)[ -](?=[^\W\d])")
_SMALL_WORDS = frozenset("& and at de des du et for la le les of on pour the".split())  # noqa: SIM905
# The share of the evidence that makes one meaning the usual one.
_USUAL = 0.9
_LEAST_BEARERS = 3
# Of the documents that use an acronym, the share that must show what it stands for.
_LEAST_EXPLAINED = 0.1


class Evidence(NamedTuple):
    """Counts of documents by key, full name, and acronym with long form, `defined` or not."""

    mentions: Counter[str]
    people: Counter[str]
    defined: Counter[tuple[str, str]]
    together: Counter[tuple[str, str]]


def initials(key: str) -> set[str]:
    """A phrase's initials, with its small words and without."""
    words = re.split("[ '-]", key)
    return {"".join(w[:1] for w in words), "".join(w[:1] for w in words if w not in _SMALL_WORDS)}


def bare(key: str, language: str) -> str:
    """What a key's spellings have in common."""
    for pattern, replacement in grammar_for(language).variant_spellings:
        key = re.sub(pattern, replacement, key)
    return _JOINT.sub("", key)


def find_variants(seen: Evidence, about: Counter[str], language: str) -> list[Variant]:
    spellings = dict(_spellings(seen, about, language))
    short_forms = [*_acronyms(seen, spellings), *_surnames(seen, spellings)]
    # An acronym that is far commoner than its long form becomes the key.
    spellings |= {each.form: each.key for each in short_forms if each.kind == VariantKind.SPELLING}
    found = [
        Variant(form, spellings.get(key, key), VariantKind.SPELLING)
        for form, key in spellings.items()
    ]
    found += [each for each in short_forms if spellings.keys().isdisjoint(each[:2])]
    return sorted(found, key=lambda each: (-seen.mentions[each.form], each))[:MOST_VARIANTS]


def _spellings(seen: Evidence, about: Counter[str], language: str) -> Iterator[tuple[str, str]]:
    """Yields each rarer spelling with the commonest: "e-mail" and "email"."""
    groups: dict[str, list[str]] = {}
    for key in about:
        plain = _MIDDLE_INITIAL.sub("", key) if seen.people[key] else key
        groups.setdefault(bare(plain, language), []).append(key)
    for group in (each for each in groups.values() if len(each) > 1):
        # Programmers run words together, and readers would rather they did not.
        group.sort(key=lambda key: (-seen.mentions[key] * (1 + key.count(" ")), key))
        with_initials = {key for key in group if _MIDDLE_INITIAL.search(key) and seen.people[key]}
        if len({key.replace(".", "") for key in with_initials}) < 2:
            yield from ((key, group[0]) for key in group[1:])


def _acronyms(seen: Evidence, spellings: dict[str, str]) -> Iterator[Variant]:
    meanings: dict[str, Counter[str]] = {}
    for (short, long), count in (seen.defined | seen.together).items():
        # Two letters fit many a name by chance, so that needs several documents.
        is_likely = count >= max(2 + (len(short) < 3), seen.mentions[long] / 4)
        if (
            is_likely
            or (seen.defined[short, long] and short in initials(long))
            or seen.defined[short, long] > 1
        ):
            meanings.setdefault(short, Counter())[spellings.get(long, long)] += count
    for short, longs in meanings.items():
        long, count = max(longs.items(), key=lambda each: each[::-1])
        is_usual = count >= max(_USUAL * longs.total(), _LEAST_EXPLAINED * seen.mentions[short])
        if not is_usual or (len(short) < 3 and count < 2):
            yield from (Variant(short, each, VariantKind.DEFINED) for each in longs)
        elif len(longs) == 1 and seen.mentions[short] > 2 * seen.mentions[long]:
            yield Variant(long, short, VariantKind.SPELLING)
        else:
            yield from (
                Variant(short, e, VariantKind.ACRONYM if e == long else VariantKind.DEFINED)
                for e in longs
            )


def _surnames(seen: Evidence, spellings: dict[str, str]) -> Iterator[Variant]:
    bearers: dict[str, Counter[str]] = {}
    for name, count in seen.people.items():
        bearers.setdefault(name.rpartition(" ")[2], Counter())[spellings.get(name, name)] += count
    forenames = {name.partition(" ")[0] for name, count in seen.people.items() if count > 1}
    for surname, names in ((s, own) for s, own in bearers.items() if s not in forenames):
        name, count = max(names.items(), key=lambda each: each[::-1])
        # A word that mostly stands alone is more than this person's name.
        if count >= max(_LEAST_BEARERS, _USUAL * names.total(), seen.mentions[surname]):
            yield Variant(surname, name, VariantKind.SURNAME)
