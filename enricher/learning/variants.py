"""Finds the keys of a collection that are one thing under two names. `keys/` has the rules."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from enricher.keys.acronyms import Pair, learn_acronyms
from enricher.keys.inflection import learn_singulars
from enricher.keys.spelling import learn_spellings
from enricher.keys.surnames import learn_surnames
from enricher.languages.grammar import Grammar
from enricher.learnt import Variant, VariantKind

MOST_VARIANTS = 10_000


@dataclass(frozen=True)
class Evidence:
    """Counts of documents, from which variants are told."""

    # Those that have each key, and those that have it as a person's full name.
    mentions: Counter[str] = field(default_factory=Counter)
    people: Counter[str] = field(default_factory=Counter)
    # Those in which a key stayed plural, for want of an attested singular.
    plurals: Counter[str] = field(default_factory=Counter)
    # Those that define an acronym as a long form, and those that have it with a name that fits it.
    defined: Counter[Pair] = field(default_factory=Counter)
    together: Counter[Pair] = field(default_factory=Counter)


def find_variants(seen: Evidence, keys: Iterable[str], grammar: Grammar) -> list[Variant]:
    """Returns the variants, commonest first. Only the `keys` are searched for rival spellings."""
    spellings = dict(learn_spellings(keys, seen.mentions, seen.people, grammar))
    singulars = dict(learn_singulars(seen.plurals, seen.mentions, grammar))
    # The rival spellings of a plural follow it.
    spellings = {form: singulars.get(key, key) for form, key in spellings.items()} | singulars
    short_forms = [
        *learn_acronyms(seen.defined, seen.together, seen.mentions, spellings),
        *learn_surnames(seen.people, seen.mentions, spellings),
    ]
    spellings |= {form: key for form, key, kind in short_forms if kind == VariantKind.SPELLING}
    variants = [
        Variant(form, spellings.get(key, key), VariantKind.SPELLING)
        for form, key in spellings.items()
    ]
    # A short form is dropped if it, or its key, is itself respelt.
    variants += [each for each in short_forms if spellings.keys().isdisjoint((each.form, each.key))]
    return sorted(variants, key=lambda each: (-seen.mentions[each.form], each))[:MOST_VARIANTS]
