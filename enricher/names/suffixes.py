"""Finds what ends a name, whether or not the recogniser marked it: "Jr", "Ltd", "GmbH & Co. KG"."""

from enricher.keys.group import DocumentGroup
from enricher.keys.legal_forms import is_filler, plain, words_before_legal_form
from enricher.keys.surnames import is_generation
from enricher.name_types import NameType
from enricher.text.tokens import Pos

# A legal form of two letters may be a state or a word, as in "Reno, NV". It needs its stops, or a
# name that is marked as an organisation's.
_LONGEST_DOUBTFUL = 2


def may_have_suffix(group: DocumentGroup, end: int) -> bool:
    """Whether a name's last word, or the word after it, could be a suffix. This is quick."""
    words, suffixes = group.tokens.words, group.grammar.suffixes
    following = words[end + 1] if words[end] == "," else words[end]
    return plain(words[end - 1]) in suffixes or plain(following) in suffixes or following == "Co."


def end_of_generation(group: DocumentGroup, end: int) -> int:
    """Returns the end of a person's name, past a suffix that follows it."""
    tokens = group.tokens
    suffix = end + (tokens.words[end] == ",")
    if not is_generation(tokens.words[suffix], group.grammar):
        return end
    # "Ada Park, Sr. Engineer" has a job, and no suffix.
    return end if _opens_another_name(group, suffix) else suffix + 1


def legal_form(group: DocumentGroup, start: int, end: int, name_type: int) -> range:
    """Returns the tokens of the legal form in or after a name. They are none if it has none."""
    words, grammar = group.tokens.words, group.grammar
    reach = end
    while is_filler(words[reach]) or _is_legal_form_after_name(group, reach):
        reach += 1
    while reach > end and is_filler(words[reach - 1]):
        reach -= 1
    form = range(start + words_before_legal_form(words[start:reach], grammar), reach)
    is_sure = any(
        plain(words[at]) in grammar.legal_forms and len(words[at]) > _LONGEST_DOUBTFUL
        for at in form
    )
    return form if is_sure or name_type == NameType.ORGANIZATION else range(0)


def _is_legal_form_after_name(group: DocumentGroup, token: int) -> bool:
    """Whether an unmarked word is one: not in "Corvane limited its sales", or "Limited Edition"."""
    word = group.tokens.words[token]
    if plain(word) not in group.grammar.legal_forms:
        return False
    if group.tokens.pos.item(token) in (Pos.PROPN, Pos.NOUN, Pos.X) and group.is_unlisted[token]:
        return True
    is_acronym = len(word) <= _LONGEST_DOUBTFUL and group.tokens.words[token - 1] == ","
    return not (word.islower() or is_acronym or _opens_another_name(group, token))


def _opens_another_name(group: DocumentGroup, token: int) -> bool:
    """Whether a capitalised noun follows, which is no further suffix."""
    tokens, after = group.tokens, token + 1
    is_noun = group.is_capitalised.item(after) and tokens.pos.item(after) in (Pos.NOUN, Pos.PROPN)
    return bool(is_noun) and plain(tokens.words[after]) not in group.grammar.suffixes
