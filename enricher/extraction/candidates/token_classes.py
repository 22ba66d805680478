"""Token classes: one letter per token, so that patterns can find a document's phrases."""

import re
from collections import Counter
from itertools import compress, count

import numpy as np

from enricher.arrays import Codes, Flags, Indices
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import WordKind
from enricher.keys.phrase_keys import OPENERS
from enricher.text.tokens import GERUND, MAYBE_VERB, PARTICIPLE, Pos

# Until its place in the sentence is known, a capitalised word is "n" if tagged as a common noun,
# and "x" if tagged as something that no phrase holds. A compound not tagged as a noun is "h".
_UNSETTLED = re.compile("[nxh]")
# The phrase goes on, perhaps after a comma or a conjunction.
_MORE = re.compile(r"\.?[A-Znh]")
_LONGEST_LABEL = 3
_ENDS_A_CLAUSE = np.isin(np.arange(len(Pos)), [Pos.SPACE, Pos.PUNCT, Pos.SCONJ])
_OPENS_AN_OBJECT = np.isin(np.arange(len(Pos)), [Pos.DET, Pos.ADJ, Pos.NUM, Pos.PROPN])
_NAMING = b"Pnx"
_IN_NAME = re.compile(r"[^\W\d_a-zà-ÿ][\w.'&-]*|[a-zà-ÿ'&]{1,3}|\d{1,4}")


def _tables() -> tuple[Codes, Codes]:
    """Classes by kind of word and part of speech: as published, and for a grammar's pattern."""
    published = np.full((len(WordKind), len(Pos)), ord("."), np.uint8)
    published[:, [Pos.NOUN, Pos.PROPN, Pos.ADJ]] = [*b"NPA"]
    published[
        [WordKind.BARRED, WordKind.TITLE, WordKind.LINK, WordKind.NAME_LINK, WordKind.SINGLE]
    ] = ord(".")
    published[[WordKind.AMPERSAND, WordKind.POSSESSIVE, WordKind.NUMBER]] = ord(".")
    # Taggers seldom met these kinds in training, and guess wildly.
    published[WordKind.TECHNICAL] = ord("P")
    published[WordKind.TECHNICAL, Pos.CCONJ] = ord(".")
    published[WordKind.CAPITALISED, [Pos.NUM, Pos.VERB, Pos.ADV, Pos.X]] = ord("x")
    plus = published.copy()
    plus[[WordKind.STOP, WordKind.CAPITAL_STOP]] = ord(".")
    plus[WordKind.CAPITAL_STOP, Pos.PROPN] = ord("P")
    plus[WordKind.SINGLE, [Pos.NOUN, Pos.PROPN]] = ord("S")
    plus[[WordKind.PLAIN, WordKind.COMPOUND], Pos.PROPN] = ord("N")
    plus[WordKind.CAPITALISED, Pos.NOUN] = ord("n")
    plus[:, Pos.DET] = ord("d")
    plus[WordKind.PLAIN, Pos.VERB], plus[WordKind.NUMBER], plus[WordKind.POSSESSIVE, Pos.PART] = (
        b"v9s"
    )
    plus[WordKind.COMPOUND, [Pos.ADJ, Pos.VERB, Pos.ADV, Pos.X, Pos.NUM]] = ord("h")
    plus[WordKind.ROLE, [Pos.NOUN, Pos.PROPN]] = ord("R")
    plus[WordKind.BODY, [Pos.NOUN, Pos.PROPN]] = ord("B")
    plus[[WordKind.TITLE, WordKind.LINK, WordKind.NAME_LINK, WordKind.AMPERSAND]] = np.array(
        [*b"tlo&"]
    )[:, None]
    return published, plus


_PUBLISHED, _PLUS = _tables()


def published_classes(batch: DocumentGroup) -> str:
    """N, P and A for the nouns, proper nouns and adjectives that are not stop words."""
    tokens = batch.tokens
    classes = _PUBLISHED[batch.kinds, tokens.pos]
    _leave_out_idioms(classes, batch)
    stops = bytes(map(batch.lexicon.stop_words.__contains__, tokens.words))
    classes[np.frombuffer(stops, np.bool_)] = ord(".")
    _leave_out_disagreeing(classes, batch)
    return _settled(classes, batch)


def token_classes(batch: DocumentGroup) -> str:
    """Each token's class, as one of the letters that `data/default.toml` lists."""
    tokens = batch.tokens
    classes = _PLUS[batch.kinds, tokens.pos]
    verbs = classes == ord("v")
    classes[verbs & (tokens.features & PARTICIPLE > 0)] = ord("E")
    classes[verbs & (tokens.features & GERUND > 0)] = ord("G")
    # A known word that is tagged as a verb is one, whatever its capitals, unless it is in a name.
    is_known = ~batch.has("unlisted") & (tokens.names == 0) & batch.has("capital")
    classes[is_known & ((tokens.pos == Pos.VERB) | (tokens.pos == Pos.AUX))] = ord(".")
    classes[(classes == ord("v")) & (np.roll(classes, 1) != ord("l"))] = ord(".")
    _leave_out_idioms(classes, batch)
    _leave_out_disagreeing(classes, batch)
    is_finite, in_clause = _finite_verbs(batch)
    _mend_second_verbs(classes, batch, is_finite, in_clause > 1)
    _end_at_likely_verbs(classes, batch, in_clause == 0)
    _end_labels(classes, batch)
    _join_particles(classes, batch)
    _join_names(classes, batch)
    return _settled(classes, batch)


def among(classes: Codes | str, letters: str) -> Flags:
    """Whether each token has one of these classes."""
    table = np.zeros(128, np.bool_)
    table[list(letters.encode())] = True
    return table[np.frombuffer(classes.encode(), np.uint8) if isinstance(classes, str) else classes]


def _settled(classes: Codes, batch: DocumentGroup) -> str:
    tokens, lexicon = batch.tokens, batch.lexicon

    def settled(found: re.Match[str]) -> str:
        at = found.start()
        if found[0] == "h":
            is_object = at > 0 and tokens.pos.item(at - 1) in (Pos.ADP, Pos.DET)
            goes_on = _MORE.match(found.string, at + 1) and not (
                found.string[at + 1] == "." and tokens.pos.item(at + 1) == Pos.VERB
            )
            return "N" if is_object and not goes_on else "A"
        opens = at == 0 or tokens.words[at - 1] in OPENERS
        if found[0] == "x":
            return "." if opens else "P"
        return "N" if opens or lexicon.grammar.nouns_capitalised else "C"

    return _UNSETTLED.sub(settled, classes.tobytes().decode())


def _leave_out_idioms(classes: Codes, batch: DocumentGroup) -> None:
    """Leaves out the nouns inside expressions such as "in fact"."""
    tokens, lexicon = batch.tokens, batch.lexicon
    idioms = lexicon.grammar.idioms
    for end in compress(count(1), map(idioms.__contains__, tokens.words)):
        for idiom in idioms[tokens.words[end - 1]]:
            start = max(end - len(idiom), 0)
            if tuple(map(str.lower, tokens.words[start:end])) == idiom:
                classes[start:end] = ord(".")


def _leave_out_disagreeing(classes: Codes, batch: DocumentGroup) -> None:
    """Leaves out a singular adjective after a plural noun: it is a verb, or another noun's."""
    grammar, words = batch.lexicon.grammar, batch.tokens.words
    if grammar.adjectives_agree and grammar.endings:
        follows = among(classes[1:], "AE") & (batch.has("plural") & among(classes, "ANEPn"))[:-1]
        for at in (follows.nonzero()[0] + 1).tolist():
            if not words[at].endswith(("s", "x")):
                classes[at] = ord(".")


def _end_labels(classes: Codes, batch: DocumentGroup) -> None:
    """Reads a short title as a phrase, though its last word could be a verb: "Bus stops"."""
    tokens, lexicon = batch.tokens, batch.lexicon
    (breaks,) = np.nonzero(tokens.pos == Pos.SPACE)
    starts, lasts = np.append(0, breaks[:-1] + 1), breaks - 1
    lasts -= (lasts - starts == 2) & (tokens.pos[lasts] == Pos.PUNCT)  # Two words and a stop.
    is_doubtful = (
        (starts < lasts)
        & (lasts - starts < _LONGEST_LABEL)
        & (tokens.features[lasts] & MAYBE_VERB > 0)
    )
    # "Markets slump" agrees as a clause does, and "Dollar falls" says nothing as a phrase.
    is_clause = batch.has("plural")[lasts - 1] | batch.has("vague")[lasts]
    classes[lasts[is_doubtful & batch.has("vague")[lasts] & batch.has("plural")[lasts]]] = ord(".")
    is_doubtful &= ~is_clause
    for start, last in zip(starts[is_doubtful].tolist(), lasts[is_doubtful].tolist(), strict=True):
        is_word = batch.kinds.item(last) in (WordKind.PLAIN, WordKind.CAPITALISED)
        is_noun = is_word and lexicon.is_noun(tokens.words[last])
        if (
            is_noun
            and not tokens.names.item(last - 1)
            and not classes[start:last].tobytes().strip(b"ANPnh")
        ):
            classes[last] = ord("N")


def _finite_verbs(batch: DocumentGroup) -> tuple[Flags, Indices]:
    """Whether each token is a finite verb, and how many of those its clause has."""
    pos, features = batch.tokens.pos, batch.tokens.features
    is_verb = ((pos == Pos.VERB) | (pos == Pos.AUX)) & (features & (PARTICIPLE | GERUND) == 0)
    clauses = _ENDS_A_CLAUSE[pos].cumsum()
    return is_verb, np.bincount(clauses[is_verb], minlength=len(pos) + 1)[clauses]


def _mend_second_verbs(
    classes: Codes, batch: DocumentGroup, is_verb: Flags, has_two: Flags
) -> None:
    """Reads a plural as a noun where its clause has another verb.

    It stands beside that verb ("pumps stop", "answers queries"), or ends a bare object of a
    preposition ("against storm surges").
    """
    pos = batch.tokens.pos
    is_plural = batch.has("plural") & (pos == Pos.VERB)
    is_object = (np.roll(pos, 2) == Pos.ADP) & np.roll(_ENDS_A_CLAUSE[pos], -1) & has_two
    is_suspect = is_verb & is_plural & np.roll(classes == ord("N"), 1)
    for first in (is_suspect & (is_object | np.roll(is_verb, -1))).nonzero()[0].tolist():
        at = first + is_plural.item(first + 1)
        if batch.lexicon.is_noun(batch.tokens.words[at]):
            classes[at] = ord("N")


def _end_at_likely_verbs(classes: Codes, batch: DocumentGroup, lacks_verb: Flags) -> None:
    """Ends a phrase at a noun that may be a verb.

    It does so before an object, at a third word, and in a clause that has no verb. Two
    words that the text has together again stay a phrase.
    """
    tokens, words, stems = batch.tokens, batch.tokens.words, batch.stems
    is_noun = among(classes, "NPn")
    is_third = np.roll(among(classes, "NPnG"), 1) & np.roll(among(classes, "NPnAG"), 2)
    has_object = np.roll(is_noun, 1) & np.roll(_OPENS_AN_OBJECT[tokens.pos], -1)
    is_needed = np.roll(is_noun, 1) & lacks_verb
    is_needed &= np.roll(is_noun, 2) | (np.roll(tokens.pos, 2) != Pos.DET)
    is_doubtful = (
        (tokens.features & MAYBE_VERB > 0)
        & (classes == ord("N"))
        & (is_third | is_needed | has_object)
    )
    pairs = np.roll(stems, 1) * len(words) + stems
    (doubtful,) = is_doubtful.nonzero()
    counts = Counter(pairs[np.isin(pairs, pairs[doubtful])].tolist())
    classes[[at for at in doubtful.tolist() if counts[pairs.item(at)] == 1]] = ord(".")


def _join_names(classes: Codes, batch: DocumentGroup) -> None:
    """Keeps a name that the tagger found in one piece: "Office for National Statistics"."""
    words, capital = batch.tokens.words, batch.has("capital")
    for start, end, _ in batch.tokens.typed_names():
        start += classes.item(start) == ord("t")
        if end - start > 1 and capital.item(start):
            ends_well = capital.item(end - 1) or classes.item(end - 1) == ord("9")
            if ends_well and all(map(_IN_NAME.fullmatch, words[start:end])):
                classes[start:end] = ord("P")


def _join_particles(classes: Codes, batch: DocumentGroup) -> None:
    """Joins a name across its particles: "Rio de Janeiro", not "the recycling bin Ada bought"."""
    tokens, particles = batch.tokens, batch.lexicon.grammar.particles
    # From the right, so that the "van" of "van der Waals" finds a name after it.
    for at in reversed(list(compress(count(), map(particles.__contains__, tokens.words)))):
        first = at - (at > 0 and tokens.words[at - 1] in particles)
        follows_name = first > 0 and classes.item(first - 1) in _NAMING
        is_foreign = tokens.pos.item(at) in (Pos.PROPN, Pos.X)
        if classes.item(at + 1) in _NAMING and (follows_name or is_foreign):
            classes[at : at + 2] = ord("P")
            if follows_name:
                classes[first - 1] = ord("P")
