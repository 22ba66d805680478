"""Gives each token a class, as one letter, so that regular expressions can find the phrases."""

import re
from collections.abc import Container

import numpy as np

from enricher.arrays import Codes
from enricher.extraction.candidates.letters import OUTSIDE, among
from enricher.extraction.candidates.units import leave_out_units
from enricher.keys.acronyms import spelt_out_names
from enricher.keys.group import DocumentGroup
from enricher.keys.surnames import forename_first
from enricher.keys.word_kinds import WordKind
from enricher.name_types import NO_NAME, NameType
from enricher.text.tokens import GERUND, PARTICIPLE, Pos

# Three classes last only until a token's place in its sentence is known. A capitalised word is "n"
# if it is tagged as a common noun, and "x" if as something that no phrase holds. A compound that is
# not tagged as a noun is "h".
_UNSETTLED = re.compile("[nxh]")
# The phrase goes on, perhaps after a comma or a conjunction.
_PHRASE_GOES_ON = re.compile(r"\.?[A-Znh]")
_BEFORE_A_NOUN = (Pos.ADP, Pos.DET, Pos.PRON)
_AFTER_A_NOUN = (Pos.VERB, Pos.AUX, Pos.ADV)
_NAME_CLASSES = b"Pnx"
_WORD_OF_A_NAME = re.compile(r"[^\W\d_a-zà-ÿ][\w.'&-]*|[a-zà-ÿ'&]{1,3}|\d{1,4}")


def _published_table() -> Codes:
    """Returns the class for each word kind and part of speech, by the TopicRank paper's rule."""
    table = np.full((len(WordKind), len(Pos)), OUTSIDE, np.uint8)
    table[:, [Pos.NOUN, Pos.PROPN, Pos.ADJ]] = [*b"NPA"]
    table[[WordKind.BARRED, WordKind.TITLE, WordKind.LINK, WordKind.NAME_LINK]] = OUTSIDE
    table[[WordKind.SINGLE, WordKind.AMPERSAND, WordKind.POSSESSIVE, WordKind.NUMBER]] = OUTSIDE
    # Taggers seldom met these kinds in training, and guess wildly.
    table[WordKind.TECHNICAL] = ord("P")
    table[WordKind.TECHNICAL, Pos.CCONJ] = OUTSIDE
    table[WordKind.CAPITALISED, [Pos.NUM, Pos.VERB, Pos.ADV, Pos.X]] = ord("x")
    return table


def _grammar_table() -> Codes:
    """Returns the class for each word kind and part of speech, for a grammar's patterns."""
    table, nouns = _published_table(), [Pos.NOUN, Pos.PROPN]
    table[[WordKind.STOP, WordKind.CAPITAL_STOP]] = OUTSIDE
    table[WordKind.CAPITAL_STOP, Pos.PROPN] = ord("P")
    table[WordKind.SINGLE, nouns] = ord("S")
    table[[WordKind.PLAIN, WordKind.COMPOUND], Pos.PROPN] = ord("N")
    table[WordKind.CAPITALISED, Pos.NOUN] = ord("n")
    table[:, Pos.DET] = ord("d")
    table[WordKind.PLAIN, Pos.VERB] = ord("v")
    table[WordKind.NUMBER] = ord("9")
    table[WordKind.POSSESSIVE, Pos.PART] = ord("s")
    table[WordKind.COMPOUND, [Pos.ADJ, Pos.VERB, Pos.ADV, Pos.X, Pos.NUM]] = ord("h")
    table[WordKind.ROLE, nouns] = ord("R")
    table[WordKind.BODY, nouns] = ord("B")
    table[WordKind.TITLE] = ord("t")
    table[WordKind.LINK] = ord("l")
    table[WordKind.NAME_LINK] = ord("o")
    table[WordKind.AMPERSAND] = ord("&")
    return table


_PUBLISHED, _FOR_GRAMMARS = _published_table(), _grammar_table()


def published_classes(group: DocumentGroup) -> str:
    """Returns N, P and A for the nouns, proper nouns and adjectives that are not stop words."""
    classes = _PUBLISHED[group.kinds, group.tokens.pos]
    _leave_out_idioms(classes, group)
    is_stop_word = bytes(map(group.lexicon.stop_words.__contains__, group.tokens.words))
    classes[np.frombuffer(is_stop_word, np.bool_)] = OUTSIDE
    _leave_out_disagreeing(classes, group)
    return _settled(classes, group)


def token_classes(group: DocumentGroup) -> str:
    """Returns each token's class, for the patterns of the language's grammar."""
    classes = _FOR_GRAMMARS[group.kinds, group.tokens.pos]
    _divide_adjectives(classes, group)
    _divide_verbs(classes, group)
    _leave_out_small_nouns(classes, group)
    _join_phrasal_nouns(classes, group)
    leave_out_units(classes, group)
    _leave_out_idioms(classes, group)
    _leave_out_disagreeing(classes, group)
    _join_particles(classes, group)
    _join_names(classes, group)
    for start, end in spelt_out_names(group):
        classes[start:end] = ord("P")
    return _settled(classes, group)


def _divide_verbs(classes: Codes, group: DocumentGroup) -> None:
    """Keeps participles, gerunds and the verb after a link ("à laver"), and leaves out the rest."""
    tokens = group.tokens
    is_verb = classes == ord("v")
    classes[is_verb & (tokens.morphology & PARTICIPLE > 0)] = ord("E")
    classes[is_verb & (tokens.morphology & GERUND > 0)] = ord("G")
    # Of two finite verbs after a noun, the first is that noun's head: "water pumps stop".
    is_finite = (tokens.pos == Pos.VERB) & (tokens.morphology == 0)
    is_head = is_verb & is_finite & group.is_plural & np.roll(is_finite & ~group.is_plural, -1)
    for token in np.flatnonzero(is_head & np.roll(classes == ord("N"), 1)).tolist():
        word = tokens.words[token]
        if (
            group.lexicon.is_noun(word)
            and group.lexicon.singulars[word] not in group.grammar.light_verbs
        ):
            classes[token] = ord("N")
    # A known word that is tagged as a verb is one, whatever its capitals, unless it is in a name.
    is_known = ~group.is_unlisted & (tokens.name_type == NO_NAME) & group.is_capitalised
    classes[is_known & ((tokens.pos == Pos.VERB) | (tokens.pos == Pos.AUX))] = OUTSIDE
    classes[(classes == ord("v")) & (np.roll(classes, 1) != ord("l"))] = OUTSIDE


def _leave_out_small_nouns(classes: Codes, group: DocumentGroup) -> None:
    """Leaves out a noun in lower case, where the language and the document give nouns capitals."""
    if group.grammar.nouns_capitalised:
        is_noun = group.tokens.pos == Pos.NOUN
        is_small = is_noun & (group.kinds == WordKind.PLAIN)
        small, nouns = (np.bincount(group.documents, each) for each in (is_small, is_noun))
        classes[is_small & (2 * small < nouns)[group.documents]] = OUTSIDE


def _tokens_among(listed: Container[str], group: DocumentGroup) -> list[int]:
    """Returns the tokens whose words are on one of the grammar's lists for expressions."""
    words = group.tokens.words
    return [at for at in np.flatnonzero(group.is_in_expression).tolist() if words[at] in listed]


def _join_phrasal_nouns(classes: Codes, group: DocumentGroup) -> None:
    """Keeps a noun that is a verb and its particle in one piece: "my top up"."""
    words, pos, phrasal = group.tokens.words, group.tokens.pos, group.grammar.phrasal_nouns
    for first in _tokens_among(phrasal, group):
        # In "the sign in the window" and "to top up", they are no such noun.
        is_noun = pos.item(first) != Pos.VERB or pos.item(first - 1) == Pos.DET
        if is_noun and words[first + 1] in phrasal[words[first]] and pos.item(first + 2) != Pos.DET:
            classes[first : first + 2] = ord("N")


def _divide_adjectives(classes: Codes, group: DocumentGroup) -> None:
    """Puts an adjective that only describes with the participles, if the grammar can tell it."""
    tokens, classifying = group.tokens, group.grammar.classifying
    if classifying.pattern:
        for token in np.flatnonzero(among(classes, "Ah") & (tokens.pos != Pos.NOUN)).tolist():
            is_name = group.is_capitalised.item(token) and not tokens.opens_sentence(token)
            if not (is_name or classifying.search(tokens.words[token])):
                classes[token] = ord("E")


def _leave_out_idioms(classes: Codes, group: DocumentGroup) -> None:
    """Leaves out the nouns inside expressions such as "in fact"."""
    words, idioms = group.tokens.words, group.grammar.idioms
    for last in _tokens_among(idioms, group):
        for idiom in idioms[words[last]]:
            start, end = max(last + 1 - len(idiom), 0), last + 1
            if tuple(map(str.lower, words[start:end])) == idiom:
                classes[start:end] = OUTSIDE


def _leave_out_disagreeing(classes: Codes, group: DocumentGroup) -> None:
    """Leaves out a singular adjective after a plural noun: it is a verb, or another noun's."""
    if group.grammar.adjectives_agree and group.grammar.endings:
        follows = among(classes[1:], "AE") & (group.is_plural & among(classes, "ANEPn"))[:-1]
        for token in (follows.nonzero()[0] + 1).tolist():
            if not group.tokens.words[token].endswith(("s", "x")):
                classes[token] = OUTSIDE


def _join_particles(classes: Codes, group: DocumentGroup) -> None:
    """Joins a name across its particles: "Rio de Janeiro", not "the recycling bin Ada bought"."""
    tokens, particles = group.tokens, group.grammar.particles
    # From the right, so that the "van" of "van der Waals" finds a name after it.
    for token in reversed(_tokens_among(particles, group)):
        first = token - (token > 0 and tokens.words[token - 1] in particles)
        follows_name = first > 0 and classes.item(first - 1) in _NAME_CLASSES
        is_foreign = tokens.pos.item(token) in (Pos.PROPN, Pos.X)
        if classes.item(token + 1) in _NAME_CLASSES and (follows_name or is_foreign):
            classes[token : token + 2] = ord("P")
            if follows_name:
                classes[first - 1] = ord("P")


def _join_names(classes: Codes, group: DocumentGroup) -> None:
    """Keeps a name that the tagger found in one piece: "Office for National Statistics"."""
    words, is_capitalised = group.tokens.words, group.is_capitalised
    for start, end, name_type in group.tokens.names():
        start += classes.item(start) == ord("t")
        if end - start > 1 and is_capitalised.item(start):
            ends_well = is_capitalised.item(end - 1) or classes.item(end - 1) == ord("9")
            name = words[start:end]
            is_person = "," in name and name_type == NameType.PERSON
            if is_person and forename_first(" ".join(name), group.grammar):
                name = [word for word in name if word != ","]
            if ends_well and all(map(_WORD_OF_A_NAME.fullmatch, name)):
                classes[start:end] = ord("P")


def _settled(classes: Codes, group: DocumentGroup) -> str:
    """Returns the classes as a string, with each unsettled one decided by its neighbours."""
    tokens = group.tokens

    def settled(unsettled: re.Match[str]) -> str:
        token, letters = unsettled.start(), unsettled.string
        if unsettled[0] == "h":
            # A compound is a noun where it ends an object: "a start-up", but "a start-up firm".
            is_object = token > 0 and tokens.pos.item(token - 1) in _BEFORE_A_NOUN
            goes_on = _PHRASE_GOES_ON.match(letters, token + 1) and not (
                letters[token + 1] == "." and tokens.pos.item(token + 1) in _AFTER_A_NOUN
            )
            return "N" if is_object and not goes_on else "A"
        if unsettled[0] == "x":
            return "." if tokens.opens_sentence(token) else "P"
        # A plural is no one's title, so it opens the name after it: "Alcoholics Anonymous".
        if (
            group.is_plural.item(token)
            and letters[token + 1] == "P"
            and not tokens.name_type.item(token + 1)
        ):
            return "C"
        return "N" if tokens.opens_sentence(token) or group.grammar.nouns_capitalised else "C"

    return _UNSETTLED.sub(settled, classes.tobytes().decode())
