"""Words to put in the place of others, drawn from the labelled text and from two word lists."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from distillation.examples import Labels, Sentence, names_in
from enricher.name_types import NO_NAME, NameType
from enricher.text.tokens import PARTICIPLE, PLURAL, Pos

T = TypeVar("T")

# The numbers of WordNet's files for artifacts and for food, which is what shops sell.
_GOODS = ("06", "13")


@dataclass
class Stock:
    """Lists to draw from. A word stands in one about as often as the root of its count."""

    # The words that are both nouns and verbs, as often as they are each.
    nouns: list[str]
    verbs: list[str]
    # The nouns that stood before another, and the adjectives and participles that did.
    modifiers: list[str]
    adjectives: list[Labels]
    # Compound nouns of which a part could be a verb, and the names of goods.
    compounds: list[Sequence[str]] = field(default_factory=list)
    goods: list[Sequence[str]] = field(default_factory=list)
    forenames: list[str] = field(default_factory=list)
    surnames: list[str] = field(default_factory=list)
    # What technical text names, and which is no person, organisation or place.
    programs: list[str] = field(default_factory=list)
    acronyms: list[str] = field(default_factory=list)


def stock_of(sentences: Sequence[Sentence], language: str) -> Stock:
    """Returns the words that any language's sentences give."""
    tokens = [token for sentence in sentences for token in sentence]
    nouns = Counter(token.lemma for token in tokens if token.pos == Pos.NOUN)
    verbs = Counter(token.lemma for token in tokens if token.pos == Pos.VERB)
    if language == "fr":
        verbs = Counter({verb[:-1]: n for verb, n in verbs.items() if verb.endswith("er")})
    both = [word for word, count in (nouns & verbs).items() if count > 1 and word.isalpha()]
    before_noun = Counter(
        a._replace(tag="", lemma="")
        for a, b in pairwise(tokens)
        if b.pos == Pos.NOUN and a.word.islower() and len(a.word) > 2 and a.name == NO_NAME
    )
    return Stock(
        _by_root((word, nouns[word]) for word in both),
        _by_root((word, verbs[word]) for word in both),
        _by_root(
            (t.word, n) for t, n in before_noun.items() if (t.pos, t.features) == (Pos.NOUN, 0)
        ),
        _by_root(
            (t, n) for t, n in before_noun.items() if t.pos == Pos.ADJ or t.features == PARTICIPLE
        ),
    )


def add_english_nouns(stock: Stock, sentences: Sequence[Sentence], corpora: Path) -> None:
    """Adds the compounds that the sentences have, and those of WordNet."""
    homographs, modifiers = set(stock.nouns), set(stock.modifiers)
    compounds = {
        (a.word, b.lemma)
        for sentence in sentences
        for a, b in pairwise(sentence)
        if a.pos == b.pos == Pos.NOUN and len(b.lemma) > 2
        if not a.features & PLURAL and (a.word + b.word).islower()
    }
    adjectives = {token.word for token in stock.adjectives}
    for line in (corpora / "wordnet/data.noun").read_text("utf-8", "replace").splitlines():
        for entry in re.findall(r"(?<= )[a-z_]{3,}(?= [0-9a-f] )", line.partition(" | ")[0]):
            *parts, head = words = tuple(entry.split("_"))
            if all(part in modifiers and part not in adjectives for part in parts):
                if parts:
                    compounds.add(words)
                if line.split()[1] in _GOODS and (parts or head in homographs or head in modifiers):
                    stock.goods.append(words)
    stock.compounds = sorted(words for words in compounds if not homographs.isdisjoint(words))


def add_english_names(
    stock: Stock, prose: Sequence[Sentence], technical: Sequence[Sentence], corpora: Path
) -> None:
    """Adds people's names from the prose, and programs and acronyms from the technical text."""
    people = [
        sentence[start:end]
        for sentence in prose
        for start, end, name_type in names_in(sentence)
        if name_type == NameType.PERSON and end - start == 2
        if all(token.word.istitle() and token.word.isalpha() for token in sentence[start:end])
    ]
    listed = [
        w for file in sorted(corpora.glob("names/*ale.txt")) for w in file.read_text().split()
    ]
    stock.forenames = 4 * _by_root(Counter(person[0].word for person in people).items()) + listed
    stock.surnames = _by_root(Counter(person[1].word for person in people).items())
    bodies = well_known_names(prose)
    in_prose = Counter(token.word.lower() for s in prose for token in s if token.word.islower())
    capitalised = Counter(
        token.word
        for sentence in technical
        for token in sentence[1:]
        if token.pos in (Pos.PROPN, Pos.NOUN) and token.word.isalpha() and token.word[0].isupper()
        if token.word not in bodies and in_prose[token.word.lower()] < 3
    )
    stock.acronyms = _by_root(
        (w, n) for w, n in capitalised.items() if w.isupper() and len(w) > 1 < n
    )
    stock.programs = _by_root((w, n) for w, n in capitalised.items() if not w.isupper())


def well_known_names(prose: Sequence[Sentence]) -> set[str]:
    """Returns the words that the prose mostly has in the names of organisations and places."""
    uses = Counter(token.word for sentence in prose for token in sentence)
    bodies = (NameType.ORGANIZATION, NameType.PLACE)
    named = Counter(token.word for s in prose for token in s if token.name_type in bodies)
    return {word for word, count in named.items() if count > max(2, uses[word] / 2)}


def _by_root(counts: Iterable[tuple[T, int]]) -> list[T]:
    return [item for item, count in counts for _ in range(int(count**0.5))]
