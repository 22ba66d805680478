"""What the words around a name of one word show: that it is a person, or a thing."""

import numpy as np

from enricher.arrays import Indices
from enricher.keys.group import DocumentGroup
from enricher.keys.word_kinds import WordKind
from enricher.text.tokens import GERUND, PARTICIPLE, Pos

# A word of `near_people` counts within this many tokens, and a pronoun within this many after the
# name, which is about a sentence. Both are set by judgement.
_NEAR = 3
_REACH_OF_PRONOUN = 20
# A name between the start of a sentence and one of these is a greeting, a speaker or a signature.
_AFTER_ADDRESS = frozenset(",:-–—\n")
# After one of these, an acronym was the noun of its phrase, and not "a BBC reporter".
_AFTER_A_NOUN = np.isin(
    np.arange(len(Pos)), [Pos.ADP, Pos.AUX, Pos.VERB, Pos.PRON, Pos.SCONJ, Pos.PUNCT, Pos.SPACE]
)


def acts_as_person(group: DocumentGroup, token: int) -> bool:
    """Whether the next word shows a person beyond doubt: "Jenkins said", "Kafka, who"."""
    words = group.tokens.words
    return words[token + 1 + (words[token + 1] == ",")] in group.grammar.after_people


def has_persons_context(group: DocumentGroup, token: int) -> bool:
    """Whether a word stands where people's names do: "thanks, Ada", "ask Ada", "Ada and her"."""
    tokens, grammar = group.tokens, group.grammar
    if not grammar.near_people or acts_as_person(group, token):
        return True
    words, document = tokens.words, group.documents.item(token)
    if tokens.opens_sentence(token) and words[token + 1] in _AFTER_ADDRESS:
        return True
    first, end = tokens.document_bounds[document : document + 2]
    near = words[max(token - _NEAR, first) : min(token + _NEAR + 1, end)]
    following = words[token : min(token + _REACH_OF_PRONOUN, end)]
    return not (
        grammar.near_people.isdisjoint(map(str.lower, near))
        and grammar.pronouns.isdisjoint(map(str.lower, following))
    )


def is_kind_of_person(group: DocumentGroup, token: int) -> bool:
    """Whether a word has an article, as in "the Briton, who", but not "the Blair government"."""
    pos = group.tokens.pos
    has_article = pos.item(token - 1) == Pos.DET and _AFTER_A_NOUN.item(pos.item(token + 1))
    # Without the language's cues, an article may be usual before a name: "o João".
    return has_article and bool(group.grammar.near_people)


def has_version(group: DocumentGroup, end: int) -> bool:
    """Whether a release's number follows a name: "Gecko 1.9.2", but not "Tokyo 1.9 points"."""
    tokens, word = group.tokens, group.tokens.words[end]
    is_number = "." in word and word.removeprefix("v")[:1].isdigit() and word[-1].isdigit()
    return is_number and tokens.pos.item(end + 1) not in (Pos.NOUN, Pos.NUM, Pos.SYM)


def counted_acronyms(group: DocumentGroup) -> Indices:
    """Returns the acronyms that are used as common nouns are: "an SDK", "two SDKs"."""
    tokens, words = group.tokens, group.tokens.words
    (technical,) = np.nonzero(group.kinds == WordKind.TECHNICAL)
    following = technical + 1
    is_head = _AFTER_A_NOUN[tokens.pos[following]]
    is_head &= tokens.morphology[following] & (PARTICIPLE | GERUND) == 0
    # The determiner may have an adjective after it.
    openers = technical - 1 - (tokens.pos[technical - 1] == Pos.ADJ)
    counted = [
        token
        for token, opener, ends in zip(
            technical.tolist(), openers.tolist(), is_head.tolist(), strict=True
        )
        if words[token].removesuffix("s").isupper()
        if words[token].endswith("s")
        or (ends and words[opener].lower() in group.grammar.indefinite and words[token + 1] != "-")
    ]
    return np.array(counted, np.intp)
