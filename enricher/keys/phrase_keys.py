"""A phrase's key: its facet value. Lower case, readable, and singular unless it is a name."""

import re
from itertools import pairwise

import numpy as np

from enricher.arrays import Indices, count_within
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.text.tokens import FEMININE, MASCULINE, NEUTER, PLURAL, Pos, Tokens

_GENDERS = {MASCULINE: "masculine", FEMININE: "feminine", NEUTER: "neuter"}
OPENERS = frozenset("\n.!?:\"'([«-–—•*")
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}|(?:[A-Z]\.)+[A-Z]")
_LETTER = re.compile(r"[^\W\d_]")
_LETTERS = re.compile(f"{_LETTER.pattern}+")
_COUNTED_ACRONYM = re.compile(r"[A-Z\d]{2,}s")


def keys_of(batch: DocumentGroup, starts: Indices, ends: Indices) -> list[str]:
    """The key of the tokens from each start up to its end. Most are the text in lower case."""
    tokens, lexicon, text = batch.tokens, batch.lexicon, batch.tokens.text
    grammar = lexicon.grammar
    slices = map(slice, tokens.starts[starts].tolist(), tokens.starts[ends].tolist())
    keys = list(map(str.lower, map(str.rstrip, map(text.__getitem__, slices))))
    changes = batch.entries["changes"] | (not grammar.endings)
    others = count_within(changes | batch.joins, starts, ends - 1) > 0
    # Where adjectives do not agree, most of the rest only end in a plural.
    is_simple = ~others & (ends - starts == 1 if grammar.adjectives_agree else True)
    (own,) = np.nonzero(count_within(changes, starts, ends))
    for at, start, end, simple in zip(
        own.tolist(), *(e[own].tolist() for e in (starts, ends, is_simple)), strict=True
    ):
        last = tokens.words[end - 1]
        if (
            simple
            and grammar.endings
            and last.islower()
            and last.isalpha()
            and (start + 1 == end or last not in grammar.invariable_ends)
        ):
            keys[at] = keys[at][: -len(last)] + lexicon.spelling(lexicon.singulars[last])
        else:
            keys[at] = key_of(tokens, start, end, lexicon)
    return list(map(grammar.aliases.get, keys, keys))


def key_of(tokens: Tokens, start: int, end: int, lexicon: Lexicon) -> str:
    """The key of the tokens from `start` up to `end`."""
    grammar = lexicon.grammar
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
    if "." not in plain and plain == tokens.written(start, end):
        return lexicon.spelling(" ".join(parts))
    return lexicon.spelling(_joined(tokens, start, parts))


def label_of(batch: DocumentGroup, start: int, end: int, key: str) -> str | None:
    """A key with these tokens' own capitals. None if it is another phrase's."""
    tokens = batch.tokens
    words = list(tokens.words[start:end])
    if key[:1] == words[0][:1] and all(map(str.islower, words)):
        return key
    if (
        words[0][1:].islower()
        and not tokens.names.item(start)
        and _opens(tokens, start)
        and tokens.pos.item(start) != Pos.PROPN
        and not _is_always_capitalised(batch, start)
    ):
        words[0] = words[0].lower()
    written, own = (
        _LETTERS.findall(" ".join(words).replace(".", "")),
        _LETTERS.findall(key.replace(".", "")),
    )
    if len(written) != len(own) or any(
        a[0].lower() != b[0] for a, b in zip(written, own, strict=True)
    ):
        return None
    capitals = (
        at < len(a) and a[at].isupper()
        for a, b in zip(written, own, strict=True)
        for at in range(len(b))
    )
    return _LETTER.sub(lambda found: found[0].upper() if next(capitals) else found[0], key)


def _is_always_capitalised(batch: DocumentGroup, at: int) -> bool:
    """Whether it is, in the language or in its document: "German", "Labour"."""
    tokens, word = batch.tokens, batch.tokens.words[at]
    if word.lower().partition("-")[0] in batch.lexicon.grammar.proper:
        return True
    document = batch.documents.item(at)
    words = tokens.words[tokens.bounds[document] : tokens.bounds[document + 1]]
    if words.count(word) < 2 or word.lower() in words:
        return False
    return any(each == word and before.islower() for before, each in pairwise(words))


def _opens(tokens: Tokens, index: int) -> bool:
    return tokens.words[index - 1] in OPENERS


def is_name(tokens: Tokens, index: int) -> bool:
    """Whether a word owes its capital to itself, and not to opening a sentence."""
    word = tokens.words[index].rpartition("-")[2]
    if word.islower():
        return False
    return not (_opens(tokens, index) and word.istitle()) or tokens.pos.item(index) == Pos.PROPN


def _agree(tokens: Tokens, start: int, parts: list[str], head: int, lexicon: Lexicon) -> None:
    """Makes the noun and its adjectives singular together, or leaves them all."""
    singulars = [lexicon.singulars[part] for part in parts[:head]]
    if singulars == parts[:head]:
        return
    tags = tokens.pos[start : start + head].tolist()
    noun = next((at for at, tag in enumerate(tags) if tag in (Pos.NOUN, Pos.PROPN)), 0)
    invariable = lexicon.grammar.invariable
    if is_name(tokens, start + noun) or any(
        " ".join(each).replace("' ", "'") in invariable for each in (parts[noun : noun + 2], parts)
    ):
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
    starts = tokens.starts[start : start + len(parts)].tolist()
    previous_end = starts[0]
    for word, begins, part in zip(
        tokens.words[start : start + len(parts)], starts, parts, strict=True
    ):
        if "." in word and _INITIALS.fullmatch(word):
            part = part.replace(".", "")
        key += part if begins == previous_end else " " + part
        previous_end = begins + len(word)
    return key.rstrip(".")
