"""A phrase's key: its facet value. Lower case, readable, and singular unless it is a name."""

import re

from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.text.tokens import FEMININE, MASCULINE, NEUTER, PLURAL, Pos, Tokens

_GENDERS = {MASCULINE: "masculine", FEMININE: "feminine", NEUTER: "neuter"}
OPENERS = frozenset("\n.!?:\"'([«-–—•*")
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}|(?:[A-Z]\.)+[A-Z]")
_COUNTED_ACRONYM = re.compile(r"[A-Z\d]{2,}s")


def key_of(tokens: Tokens, start: int, end: int, lexicon: Lexicon) -> str:
    """The key of the tokens from `start` up to `end`."""
    grammar = lexicon.grammar
    first = tokens.words[start]
    if end - start == 1 and grammar.endings and first.islower() and first.isalpha():
        return lexicon.singulars[first]
    written = tokens.words[start:end]
    parts = list(map(str.lower, written))
    head = len(parts)
    if head > 1 and not lexicon.links.isdisjoint(parts[1:]):
        # What follows a preposition keeps its number: "base de données".
        head = next(index for index in range(1, head) if parts[index] in lexicon.links)
    if written[head - 1][-1] == "s" and _COUNTED_ACRONYM.fullmatch(written[head - 1]):
        parts[head - 1] = parts[head - 1][:-1]
    elif not grammar.endings:
        parts[:head] = _from_lemmas(tokens, start, start + head, lexicon) or parts[:head]
    elif grammar.adjectives_agree:
        _agree(tokens, start, parts, head, lexicon)
    else:
        singular = lexicon.singulars[parts[head - 1]]
        if (
            singular != parts[head - 1]
            and (not is_name(tokens, start + head - 1) or lexicon.is_counted(singular))
            and " ".join(parts[-2:]) not in grammar.invariable
        ):
            parts[head - 1] = singular
    plain = " ".join(written)
    if (
        "." not in plain
        and len(plain) == tokens.starts[end - 1] + len(written[-1]) - tokens.starts[start]
    ):
        return " ".join(parts)
    return _joined(tokens, start, parts)


def is_name(tokens: Tokens, index: int) -> bool:
    """Whether a word owes its capital to itself, and not to opening a sentence."""
    word = tokens.words[index].rpartition("-")[2]
    if word.islower():
        return False
    opens = index == 0 or tokens.words[index - 1] in OPENERS
    return not (opens and word.istitle()) or tokens.pos.item(index) == Pos.PROPN


def _agree(tokens: Tokens, start: int, parts: list[str], head: int, lexicon: Lexicon) -> None:
    """Makes the noun and its adjectives singular together, or leaves them all."""
    singulars = [lexicon.singulars[part] for part in parts[:head]]
    if singulars == parts[:head]:
        return
    tags = tokens.pos[start : start + head].tolist()
    noun = next((at for at, tag in enumerate(tags) if tag in (Pos.NOUN, Pos.PROPN)), 0)
    invariable = lexicon.grammar.invariable
    if is_name(tokens, start + noun) or " ".join(parts[noun : noun + 2]) in invariable:
        return
    if parts[noun] in invariable and parts[noun] not in lexicon.grammar.irregular.values():
        return
    for index, singular in enumerate(singulars):
        if index <= noun or tokens.words[start + index].islower():
            parts[index] = singular


def _from_lemmas(tokens: Tokens, start: int, end: int, lexicon: Lexicon) -> list[str] | None:
    """The lemmas, or None if the model has none or the adjectives cannot be made to agree."""
    tags = tokens.pos[start:end].tolist()
    if tokens.lemma is None or tags.count(Pos.NOUN) != 1 or Pos.PROPN in tags:
        return None
    noun = start + tags.index(Pos.NOUN)
    features = int(tokens.features[noun])
    grammar = lexicon.grammar
    if tokens.words[noun].isupper() or not (features & PLURAL or grammar.nouns_capitalised):
        return None
    endings = grammar.agreement.get(_GENDERS.get(features & sum(_GENDERS), ""))
    if end - start > 1 and not endings:
        return None
    parts = []
    for index in range(start, end):
        lemma = tokens.lemma(index).lower()
        if index != noun and endings:
            ending = next(ending for ending in endings if lemma.endswith(ending))
            lemma = lemma.removesuffix(ending) + endings[ending]
        parts.append(lemma)
    return parts


def _joined(tokens: Tokens, start: int, parts: list[str]) -> str:
    """Joins a key with the text's own spacing, "U.S." as "us", and no final full stop."""
    key = ""
    previous_end = tokens.starts[start]
    for index, part in enumerate(parts, start):
        word = tokens.words[index]
        if "." in word and _INITIALS.fullmatch(word):
            part = part.replace(".", "")
        key += part if tokens.starts[index] == previous_end else " " + part
        previous_end = tokens.starts[index] + len(word)
    return key.rstrip(".")
