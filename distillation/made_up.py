"""Makes up English titles and sentences, in which only the syntax tells a noun from a verb."""

import random

from distillation.examples import Labels, Sentence, mark, name, noun, with_s
from distillation.stock import Stock
from enricher.name_types import NameType
from enricher.text.tokens import Pos

_LINKS = ("with", "with", "for", "for", "and", "in", "of", "-", ",", "|")
_PREPOSITIONS = ("in", "in", "of", "from", "on", "at", "for", "with", "during", "after")
_DETERMINERS = ("the", "the", "the", "a", "a", "this", "that", "each", "some")


def listing(stock: Stock, rng: random.Random) -> Sentence:
    """Returns a title such as "Norvik insulated steel water bottle with straw"."""
    if rng.random() < 0.15:  # An item of a list: "Bus stops".
        return _goods(stock, rng, most_modifiers=0)
    tokens: list[Labels] = []
    if rng.random() < 0.5:
        first, second = rng.choice(stock.surnames), rng.choice(stock.programs)
        tokens += name([first[:4] + second[-3:].lower()], NameType.OTHER)
    tokens += _goods(stock, rng, most_modifiers=2)
    while rng.random() < 0.4:
        link = rng.choice(_LINKS)
        pos = Pos.CCONJ if link == "and" else Pos.ADP
        tokens += [Labels(link, pos, 0) if link.isalpha() else mark(link), *_goods(stock, rng, 1)]
    return tokens


def _goods(stock: Stock, rng: random.Random, most_modifiers: int) -> Sentence:
    *parts, head = rng.choice(stock.goods if rng.random() < 0.7 else stock.compounds)
    return [
        *rng.choices(stock.adjectives, k=rng.randint(0, most_modifiers)),
        *map(noun, rng.choices(stock.modifiers, k=rng.randint(0, most_modifiers))),
        *map(noun, parts),
        noun(head, is_plural=rng.random() < 0.45),
    ]


def statement(stock: Stock, rng: random.Random) -> Sentence:
    """Returns a sentence such as "Salts in the sea air damage steel cables at night."."""
    tokens = _clause(stock, rng)
    if rng.random() < 0.25:
        tokens += [
            mark(","),
            Labels(rng.choice(("and", "but")), Pos.CCONJ, 0),
            *_clause(stock, rng),
        ]
    return [tokens[0]._replace(word=tokens[0].word.capitalize()), *tokens[1:], mark(".")]


def prepositional_phrase(stock: Stock, rng: random.Random, is_plural: bool) -> Sentence:
    """Returns words such as "in rye flour"."""
    return [
        Labels(rng.choice(_PREPOSITIONS), Pos.ADP, 0),
        *_noun_phrase(stock, rng, is_plural, 0.5),
    ]


def _clause(stock: Stock, rng: random.Random) -> list[Labels]:
    is_plural, verb = rng.random() < 0.55, rng.choice(stock.verbs)
    tokens = _noun_phrase(stock, rng, is_plural, 0.25 if is_plural else 0.85)
    if rng.random() < (0.6 if is_plural else 0.25):
        tokens += prepositional_phrase(stock, rng, rng.random() < 0.2)
    tokens.append(Labels(verb if is_plural else with_s(verb), Pos.VERB, 0))
    tokens += _noun_phrase(stock, rng, rng.random() < 0.35, 0.35)
    if rng.random() < 0.5:
        tokens += prepositional_phrase(stock, rng, rng.random() < 0.5)
    return tokens


def _noun_phrase(
    stock: Stock, rng: random.Random, is_plural: bool, determined: float
) -> list[Labels]:
    """Returns a noun or a compound. `determined` is the chance that a determiner opens it."""
    tokens = []
    if rng.random() < determined:
        tokens.append(Labels("the" if is_plural else rng.choice(_DETERMINERS), Pos.DET, 0))
    if rng.random() < 0.15:
        tokens.append(rng.choice(stock.adjectives))
    if rng.random() < 0.45:
        return [*tokens, noun(rng.choice(stock.modifiers), is_plural)]
    *parts, head = rng.choice(stock.goods if rng.random() < 0.4 else stock.compounds)
    return [*tokens, *map(noun, parts), noun(head, is_plural)]
