"""A profile's variants and merges, as rules for the engine's own synonym filter.

Tagging sees a word's capitals and its neighbours, and an analyzer sees neither. So a phrase is left
out if it means its key only in some places, as "Brown" and "WHO" do.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from enricher.engine.documents import all_of
from enricher.engine.phrases import occurring
from enricher.keys.acronyms import is_acronym
from enricher.keys.lexicon import Lexicon
from enricher.keys.number import possible_plurals
from enricher.keys.spelling import skeleton
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.listed import ListedPhrases
from enricher.keys.vocabulary.naming import prefix_of
from enricher.languages.grammar import grammar_for
from enricher.learnt import VariantKind
from enricher.pipeline.setup import tenants
from enricher.search.matching import stop_words
from enricher.search.view import View
from enricher.text.clean.passages import clean_phrase
from enricher.text.dictionary import Dictionary
from enricher.text.fields import field_values
from enricher.text.models import model_folder
from enricher.text.tagging import load_tagging

# A doubtful phrase is read in this many of the documents where the engine finds it, and must be
# written as it is meant in this share of its uses. Both are set by judgement.
_READ_DOCUMENTS = 30
_SURE_SHARE = 0.9
_WORD = re.compile(r"\w+")
# An analyzer may drop any other character, and so take "C#" for "C".
_PLAIN = re.compile(r"[\w '-]+")


class Reason(StrEnum):
    """Why a phrase is in no rule."""

    SURNAME = "a surname, which other people have too"
    UNSETTLED = "an acronym with no usual meaning in the collection"
    ORDINARY = "an acronym that is an ordinary word too"
    STOP_WORDS = "nothing but stop words and signs"
    AMBIGUOUS = "the index cannot tell it from other words"
    TENANTS = "some tenant's documents lack it"


@dataclass
class Synonyms:
    """The `rules`, each a list of phrases that mean the same, and the phrases `left_out`."""

    rules: list[list[str]] = field(default_factory=list)
    left_out: dict[str, Reason] = field(default_factory=dict)


# The phrases of one key, each with the capitals that it needs in order to mean that key.
_Family = dict[str, str]


def synonyms(view: View) -> Synonyms:
    """Returns the rules for a name. They hold no blocked phrase, and none that a tenant lacks."""
    languages = dict.fromkeys([view.language, *view.learnt.languages])
    vocabulary = view.profile.options.vocabulary
    listed = {
        code: ListedPhrases(vocabulary, Lexicon(grammar_for(code), _dictionary(code)))
        for code in languages
    }

    def is_blocked(phrase: str) -> bool:
        return any(each.blocks_name(phrase) for each in listed.values())

    by_key, left_out = _merged(view), dict[str, Reason]()
    for code, phrases in listed.items():
        for key, family in _learnt(view, code, phrases, left_out):
            by_key[key] = family | by_key.get(key, {})
    families = [
        {phrase: written for phrase, written in family.items() if not is_blocked(phrase)}
        for key, family in by_key.items()
        if not is_blocked(key)
    ]
    families = [each for each in families if len(_distinct(each)) > 1]
    left_out = {phrase: why for phrase, why in left_out.items() if not is_blocked(phrase)}

    stop = frozenset[str]().union(*map(stop_words, languages))
    faults = _faults(view, families, stop)
    families = [{p: w for p, w in each.items() if p not in faults} for each in families]
    plurals = _plurals(view, families)
    unfit = _faults(view, plurals, stop)
    families += [{p: w for p, w in each.items() if p not in unfit} for each in plurals]

    left_out |= faults
    if view.is_tenant:
        shown = _in_each_tenants_text(view, set(left_out))
        left_out = {phrase: why for phrase, why in left_out.items() if phrase in shown}
    rules = {tuple(rule) for rule in map(_distinct, families) if len(rule) > 1}
    return Synonyms(sorted(map(list, rules)), dict(sorted(left_out.items())))


def _dictionary(language: str) -> Dictionary:
    return load_tagging(language, model_folder(language)).model.dictionary


def _merged(view: View) -> dict[str, _Family]:
    """Returns the family of each key that an editor has merged phrases into."""
    vocabulary = view.profile.options.vocabulary
    with_capitals = {as_key(each): clean_phrase(each) for each in vocabulary.capitals}

    def written(phrase: str) -> str:
        cleaned, key = clean_phrase(phrase), as_key(phrase)
        return with_capitals.get(key, cleaned if is_acronym(cleaned) else key)

    families: dict[str, _Family] = {}
    for key, phrases in vocabulary.synonyms.items():
        # A merge with a prefix is of subjects or themes, and says nothing of the words.
        if of_words := [each for each in phrases if not prefix_of(each) and not prefix_of(key)]:
            family = families.setdefault(as_key(key), {})
            family |= {as_key(each): written(each) for each in (key, *of_words)}
    return families


def _learnt(
    view: View, language: str, listed: ListedPhrases, left_out: dict[str, Reason]
) -> Iterator[tuple[str, _Family]]:
    """Yields each variant with its final key, or else notes it in `left_out`."""
    if not (learnt := view.learnt.languages.get(language)):
        return
    grammar, dictionary = grammar_for(language), _dictionary(language)
    # As in tagging, a form that the vocabulary has a word on takes no key that was learnt.
    for form in listed.without_listed(learnt.meanings):
        sure = (each for each in learnt.meanings[form] if each.kind != VariantKind.DEFINED)
        if (variant := next(sure, None)) is None:
            left_out[form] = Reason.UNSETTLED
        elif variant.kind == VariantKind.SURNAME:
            left_out[form] = Reason.SURNAME
        else:
            key = variant.key
            family = {key: key, form: form.upper() if variant.kind == VariantKind.ACRONYM else form}
            # An acronym that is far commoner than its long form is itself the key.
            if " " not in key and 2 * len(key) < len(skeleton(form, grammar)):
                family[key] = key.upper()
            for phrase, written in list(family.items()):
                # The list of nouns cannot tell, as it has acronyms too.
                is_word = phrase in dictionary.verbs or phrase in dictionary.adjectives
                if written != phrase and is_word:
                    left_out[phrase] = Reason.ORDINARY
                    del family[phrase]
            yield listed.merged_key(key), family


def _distinct(phrases: Iterable[str]) -> list[str]:
    """Returns the phrases, less those that differ from an earlier one only by a hyphen."""
    firsts: dict[str, str] = {}
    for phrase in phrases:
        firsts.setdefault(phrase.replace("-", " "), phrase)
    return list(firsts.values())


def _plurals(view: View, families: list[_Family]) -> list[_Family]:
    """Returns each family in the plural, as far as the documents have that. Keys are singular."""
    grammar = grammar_for(view.language)
    possible = {phrase: possible_plurals(phrase, grammar) for each in families for phrase in each}
    asked = {plural for each in possible.values() for plural in each} - possible.keys()
    used = occurring(view.cluster, view.indices, view.profile.fields, asked)
    plurals = [
        {
            plural: plural if written == phrase else written + plural[len(phrase) :]
            for phrase, written in family.items()
            for plural in islice(filter(used.__contains__, possible[phrase]), 1)
        }
        for family in families
    ]
    return [each for each in plurals if len(_distinct(each)) > 1]


def _faults(view: View, families: list[_Family], stop: frozenset[str]) -> dict[str, Reason]:
    """Returns the phrases that no rule may hold, each with its reason."""
    family_of = {phrase: family for family in families for phrase in family}
    shared = _in_each_tenants_text(view, set(family_of))
    faults = {}
    for phrase, family in family_of.items():
        written, words = family[phrase], _WORD.findall(phrase)
        if phrase not in shared:
            faults[phrase] = Reason.TENANTS
        elif stop.issuperset(words):
            faults[phrase] = Reason.STOP_WORDS
        elif (
            written != phrase or not _PLAIN.fullmatch(phrase) or {words[0], words[-1]} & stop
        ) and not _is_found_as_meant(view, written, family):
            faults[phrase] = Reason.AMBIGUOUS
    return faults


def _in_each_tenants_text(view: View, phrases: set[str]) -> set[str]:
    """Returns the phrases that a tenant's documents have, or those that every tenant's have."""
    if view.is_tenant:
        return tenants.in_text(view.cluster, view.profile, view.indices, phrases)
    return tenants.behind_each_alias(view.cluster, view.profile, phrases)


def _is_found_as_meant(view: View, written: str, family: _Family) -> bool:
    """Whether the documents in which the engine finds a phrase have it with its signs and capitals.

    That shows what the index's analyzer makes of it, and takes no privilege but to search.
    """
    fields, size = view.profile.fields, min(_READ_DOCUMENTS, view.result_window)
    query = all_of(view.fields.match_phrase(written))
    spelt = r"[\s-]+".join(map(re.escape, re.split("[ -]", written)))
    exact = re.compile(rf"(?i)(?<!\w){spelt}s?(?!\w)")
    uses = meant = 0
    for hit in view.search(query, size=size, _source=list(fields))["hits"]["hits"]:
        text = "\n".join(field_values(hit.get("_source", {}), fields)).replace("’", "'")
        # A hit without the words is another word's, unless these very synonyms have found it.
        uses += _count(written, text) or not any(_count(each, text) for each in family)
        meant += sum(_has_capitals(each, written) for each in exact.findall(text))
    return meant >= _SURE_SHARE * uses


def _count(phrase: str, text: str) -> int:
    """Returns how often a text has a phrase's words, whatever their capitals and signs."""
    words = r"\W+".join(_WORD.findall(phrase))
    return len(re.findall(rf"(?i)\b{words}s?\b", text)) if words else 0


def _has_capitals(found: str, written: str) -> bool:
    """Whether words have the capitals that a phrase needs. "BoE" is "BOE", but "PCs" no "PCS"."""
    if is_acronym(written):
        return not found[len(written.removesuffix("s")) - 1].islower()
    return all(mine.isupper() for mine, its in zip(found, written, strict=False) if its.isupper())
