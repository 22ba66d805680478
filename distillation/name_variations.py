"""Writes an English sentence's names in the other ways that forms, tickets and chat do."""

import random
from collections.abc import Set

from distillation.examples import Labels, Sentence, mark, name, names_in
from distillation.stock import Stock
from enricher.name_types import NameType
from enricher.text.tokens import Pos

_LEGAL_FORMS = (
    "Ltd", "Ltd", "Limited", "Inc", "Inc.", "LLC", "LLP", "plc", "PLC", "GmbH", "AG", "SA", "S.A.",
    "BV", "NV", "AB", "Oy", "SpA", "Pty", "Corp",
)  # fmt: skip
_GENERATIONS = (["II"], ["III"], ["IV"], ["Jr"], ["Jr."], ["Sr."], [",", "Jr."], [",", "Sr."])
_ROLL_CALLS = ("Attendees", "Present", "Authors", "Participants", "Members", "Cc", "Apologies")


def with_programs_as_other(sentence: Sentence, well_known: Set[str]) -> Sentence:
    """Returns a technical sentence, in which a one-word name is a program unless it is well known.

    The teacher learnt from news, and takes "Jenkins" for a person and "GTK" for an organisation.
    """
    changed = list(sentence)
    for start, end, name_type in names_in(sentence):
        words = [token.word for token in sentence[start:end]]
        is_full_name = name_type == NameType.PERSON and len(words) > 1
        if not is_full_name and not all(word in well_known for word in words):
            changed[start:end] = name(words, NameType.OTHER)
    return changed


def with_other_names(sentence: Sentence, stock: Stock, rng: random.Random) -> Sentence:
    """Returns the sentence with other people and firms in it, and at times a program instead."""
    changed = list(sentence)
    for start, end, name_type in reversed(list(names_in(sentence))):
        if name_type == NameType.PERSON and (end - start == 2 or rng.random() < 0.3):
            changed[start:end] = _person(stock, rng)
        elif name_type == NameType.ORGANIZATION and rng.random() < 0.25:
            words = [_surname(stock, rng) for _ in range(rng.choice((1, 1, 2)))]
            changed[start:end] = name([*words, rng.choice(_LEGAL_FORMS)], NameType.ORGANIZATION)
        elif name_type == NameType.OTHER and end - start == 1:
            changed[start:end] = name([rng.choice(stock.programs)], NameType.OTHER)
    return changed


def with_technical_word(sentence: Sentence, stock: Stock, rng: random.Random) -> Sentence:
    """Returns the sentence with an acronym for one of its nouns, or a program for a noun phrase."""
    nouns = [
        at for at, token in enumerate(sentence) if (token.pos, token.features) == (Pos.NOUN, 0)
    ]
    if not nouns:
        return sentence
    at = rng.choice(nouns)
    if at and sentence[at - 1].pos == Pos.DET and rng.random() < 0.4:
        return [
            *sentence[: at - 1],
            *name([rng.choice(stock.programs)], NameType.OTHER),
            *sentence[at + 1 :],
        ]
    return [*sentence[:at], Labels(rng.choice(stock.acronyms), Pos.NOUN, 0), *sentence[at + 1 :]]


def roll_call(stock: Stock, rng: random.Random) -> Sentence:
    """Returns a list of people, as the minutes of a meeting have it."""
    is_inverted = rng.random() < 0.5
    tokens = [Labels(rng.choice(_ROLL_CALLS), Pos.NOUN, 0), mark(":")]
    for _ in range(rng.randint(1, 4)):
        forename, surname = rng.choice(stock.forenames), _surname(stock, rng)
        words = [surname, ",", forename] if is_inverted else [forename, surname]
        tokens += [*name(words, NameType.PERSON), mark(";" if is_inverted else rng.choice(",,;"))]
    return [*tokens[:-1], mark(".")] if rng.random() < 0.5 else tokens[:-1]


def _person(stock: Stock, rng: random.Random) -> Sentence:
    words, chance = [rng.choice(stock.forenames), _surname(stock, rng)], rng.random()
    if chance < 0.15:
        words = [word.upper() for word in words]
    elif chance < 0.19:
        words[1] = words[1].upper()
    elif chance < 0.31:
        words = [words[1], ",", words[0]]
    elif chance < 0.37:
        words += rng.choice(_GENERATIONS)
    return name(words, NameType.PERSON)


def _surname(stock: Stock, rng: random.Random) -> str:
    """Returns a real surname, or one made of two, as most that a tagger meets are new to it."""
    first, second = rng.choice(stock.surnames), rng.choice(stock.surnames)
    return (
        first if rng.random() < 0.6 else first[: len(first) // 2 + 1] + second[len(second) // 2 :]
    )
