"""Token classes: one letter per token, so that patterns can find a document's phrases."""

import re
from itertools import compress, count

import numpy as np

from enricher.extraction.candidates.verbs import correct_verbs
from enricher.extraction.lexicon.keys import OPENERS
from enricher.extraction.lexicon.lexicon import Kind, Lexicon
from enricher.text.tokens import GERUND, PARTICIPLE, Codes, Pos, Tokens

# Until its place in the sentence is known, a capitalised word is "n" if tagged as a common noun,
# and "x" if tagged as something that no phrase holds. A compound not tagged as a noun is "h".
_UNSETTLED = re.compile("[nxh]")
# The phrase goes on, perhaps after a comma or a conjunction.
_MORE = re.compile(r"\.?[A-Znh]")
# A pattern backtracks, so it must not meet an endless run of words.
_ENDLESS = re.compile("([A-Z]{40})[A-Z]")
_NAMING = b"Pnx"


def _tables() -> tuple[Codes, Codes]:
    """Classes by kind of word and part of speech: as published, and for a grammar's pattern."""
    published = np.full((len(Kind), len(Pos)), ord("."), np.uint8)
    published[:, [Pos.NOUN, Pos.PROPN, Pos.ADJ]] = [*b"NPA"]
    published[[Kind.BARRED, Kind.TITLE, Kind.LINK, Kind.NAME_LINK, Kind.SINGLE]] = ord(".")
    published[Kind.AMPERSAND] = ord(".")
    # Taggers seldom met these kinds in training, and guess wildly.
    published[Kind.TECHNICAL] = ord("P")
    published[Kind.CAPITALISED, [Pos.NUM, Pos.VERB, Pos.ADV, Pos.X]] = ord("x")
    plus = published.copy()
    plus[[Kind.STOP, Kind.CAPITAL_STOP]] = ord(".")
    plus[Kind.CAPITAL_STOP, Pos.PROPN] = ord("P")
    plus[Kind.SINGLE, [Pos.NOUN, Pos.PROPN]] = ord("S")
    plus[[Kind.PLAIN, Kind.COMPOUND], Pos.PROPN] = ord("N")
    plus[Kind.CAPITALISED, Pos.NOUN] = ord("n")
    plus[:, Pos.DET] = ord("d")
    plus[Kind.COMPOUND, [Pos.ADJ, Pos.VERB, Pos.ADV, Pos.X, Pos.NUM]] = ord("h")
    plus[Kind.ROLE, [Pos.NOUN, Pos.PROPN]] = ord("R")
    plus[Kind.BODY, [Pos.NOUN, Pos.PROPN]] = ord("B")
    plus[[Kind.TITLE, Kind.LINK, Kind.NAME_LINK, Kind.AMPERSAND]] = np.array([*b"tlo&"])[:, None]
    return published, plus


_PUBLISHED, _PLUS = _tables()


def published_classes(tokens: Tokens, lexicon: Lexicon) -> str:
    """N, P and A for the nouns, proper nouns and adjectives that are not stop words."""
    kinds = _kinds(tokens, lexicon)
    classes = _PUBLISHED[kinds, tokens.pos]
    _correct_tags(classes, kinds, tokens, lexicon)
    classes[np.frombuffer(bytes(map(lexicon.stop_words.__contains__, tokens.words)), bool)] = ord(
        "."
    )
    return _settled(classes, tokens, lexicon)


def token_classes(tokens: Tokens, lexicon: Lexicon) -> str:
    """Each token's class, as one of the letters that `data/default.toml` lists."""
    kinds = _kinds(tokens, lexicon)
    classes = _PLUS[kinds, tokens.pos]
    verbs = (tokens.pos == Pos.VERB.value) & (kinds == Kind.PLAIN.value)
    classes[verbs & (tokens.features & PARTICIPLE > 0)] = ord("E")
    classes[verbs & (tokens.features & GERUND > 0)] = ord("G")
    _correct_tags(classes, kinds, tokens, lexicon)
    if lexicon.grammar.verbs_like_nouns:
        correct_verbs(classes, tokens, lexicon)
    _join_particles(classes, tokens, lexicon)
    return _ENDLESS.sub(r"\1.", _settled(classes, tokens, lexicon))


def _settled(classes: Codes, tokens: Tokens, lexicon: Lexicon) -> str:
    def settled(found: re.Match[str]) -> str:
        at = found.start()
        if found[0] == "h":
            is_object = at > 0 and tokens.pos.item(at - 1) in (Pos.ADP, Pos.DET)
            return "N" if is_object and not _MORE.match(found.string, at + 1) else "A"
        opens = at == 0 or tokens.words[at - 1] in OPENERS
        if found[0] == "x":
            return "." if opens else "P"
        return "N" if opens or lexicon.grammar.nouns_capitalised else "C"

    return _UNSETTLED.sub(settled, classes.tobytes().decode())


def _correct_tags(classes: Codes, kinds: Codes, tokens: Tokens, lexicon: Lexicon) -> None:
    """Corrects two habits of taggers: a verb after a determiner, and nouns inside "in fact"."""
    if lexicon.grammar.adjectives_agree:
        suspects = (tokens.pos[:-1] == Pos.DET.value) & (tokens.pos[1:] == Pos.VERB.value)
        for at in (suspects.nonzero()[0] + 1).tolist():
            if kinds.item(at) == Kind.PLAIN and lexicon.is_noun(tokens.words[at]):
                classes[at] = ord("N")
    idioms = lexicon.grammar.idioms
    for end in compress(count(1), map(idioms.__contains__, tokens.words)):
        for idiom in idioms[tokens.words[end - 1]]:
            start = max(end - len(idiom), 0)
            if tuple(map(str.lower, tokens.words[start:end])) == idiom:
                classes[start:end] = ord(".")


def _join_particles(classes: Codes, tokens: Tokens, lexicon: Lexicon) -> None:
    """Joins a name across its particles: "Rio de Janeiro", not "the recycling bin Ada bought"."""
    particles = lexicon.grammar.particles
    # From the right, so that the "van" of "van der Waals" finds a name after it.
    for at in reversed(list(compress(count(), map(particles.__contains__, tokens.words)))):
        first = at - (at > 0 and tokens.words[at - 1] in particles)
        follows_name = first > 0 and classes.item(first - 1) in _NAMING
        is_foreign = tokens.pos.item(at) in (Pos.PROPN, Pos.X)
        if classes.item(at + 1) in _NAMING and (follows_name or is_foreign):
            classes[at : at + 2] = ord("P")
            if follows_name:
                classes[first - 1] = ord("P")


def _kinds(tokens: Tokens, lexicon: Lexicon) -> Codes:
    return np.frombuffer(bytes(map(lexicon.kinds.__getitem__, tokens.words)), np.uint8)
