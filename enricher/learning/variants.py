"""Finds the keys of a collection that are one thing under two names. `keys/` has the rules."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from enricher.keys.acronyms import Pair, learn_acronyms
from enricher.keys.inflection import learn_singulars
from enricher.keys.spelling import learn_spellings
from enricher.keys.surnames import learn_surnames
from enricher.keys.synonyms import learn_synonyms
from enricher.languages.grammar import Grammar
from enricher.learnt import Variant, VariantKind

MOST_VARIANTS = 10_000


@dataclass
class Evidence:
    """Counts of documents, from which variants are told."""

    # Those that have each key, and those that have it as a person's full name.
    mentions: Counter[str] = field(default_factory=Counter)
    people: Counter[str] = field(default_factory=Counter)
    # Of the last, those that show the name's last word to be a surname.
    surnamed: Counter[str] = field(default_factory=Counter)
    # Those that write each key as an acronym, and of them those that have its plural.
    acronyms: Counter[str] = field(default_factory=Counter)
    counted: Counter[str] = field(default_factory=Counter)
    # Those in which a key stayed plural, for want of an attested singular.
    plurals: Counter[str] = field(default_factory=Counter)
    # Those that define an acronym as a long form, and those that have it with a name that fits it.
    defined: Counter[Pair] = field(default_factory=Counter)
    together: Counter[Pair] = field(default_factory=Counter)


def find_variants(seen: Evidence, keys: Iterable[str], grammar: Grammar) -> list[Variant]:
    """Returns the variants, commonest first. Only the `keys` are searched for rival spellings."""
    spellings = dict(learn_spellings(keys, seen.mentions, seen.people, grammar))
    spellings = _followed_by(spellings, learn_singulars(seen.plurals, seen.mentions, grammar))
    spellings = _followed_by(spellings, learn_synonyms(seen.mentions, spellings, grammar))
    # An acronym that has a plural, as "MP" does, is a common noun, and fits a name by chance.
    together = Counter({pair: n for pair, n in seen.together.items() if not seen.counted[pair[0]]})
    short_forms = [
        *learn_acronyms(seen.defined, together, seen.acronyms, seen.mentions, spellings),
        *learn_surnames(seen.people, seen.surnamed, seen.mentions, spellings, grammar),
    ]
    spellings |= {form: key for form, key, kind in short_forms if kind == VariantKind.SPELLING}
    variants = [
        Variant(form, spellings.get(key, key), VariantKind.SPELLING)
        for form, key in spellings.items()
    ]
    # A short form is dropped if it, or its key, is itself respelt.
    variants += [each for each in short_forms if spellings.keys().isdisjoint((each.form, each.key))]
    return sorted(variants, key=lambda each: (-seen.mentions[each.form], each))[:MOST_VARIANTS]


def _followed_by(first: dict[str, str], pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Returns two renamings as one, so that the rival spellings of a key follow it."""
    second = dict(pairs)
    return {form: second.get(key, key) for form, key in first.items()} | second
