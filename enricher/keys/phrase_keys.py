"""Makes a phrase's key from its words alone, by the rules in `number` and `spelling`."""

import numpy as np

from enricher.arrays import Indices, count_within
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.number import singular_words
from enricher.keys.spans import Spans
from enricher.keys.spelling import joined, with_aliases
from enricher.keys.surnames import forename_first
from enricher.name_types import NameType
from enricher.text.tokens import Tokens


def key_of(tokens: Tokens, start: int, end: int, lexicon: Lexicon) -> str:
    """Returns the key of the tokens from `start` up to `end`, before any alias."""
    words = singular_words(tokens, start, end, lexicon.singulars, lexicon.bases)
    return lexicon.spelling(joined(words, tokens, start))


def keyed(group: DocumentGroup, starts: Indices, ends: Indices) -> Spans:
    """Returns spans with their keys."""
    keys = _keys_of(group, starts, ends)
    # A person's name is no plural, even in lower case, and may have its family name first.
    is_person = group.tokens.name_type == NameType.PERSON
    is_unusual = count_within(is_person & ~group.is_capitalised, starts, ends) > 0
    for span in np.flatnonzero(is_person[ends - 1] & is_unusual).tolist():
        keys[span] = _persons_key(group, starts.item(span), ends.item(span), keys[span])
    return Spans(starts, ends, with_aliases(keys, group.grammar))


def _persons_key(group: DocumentGroup, start: int, end: int, key: str) -> str:
    """Returns the key of a person's full name, given the one that any phrase would have."""
    tokens = group.tokens
    if tokens.words[end - 1].islower():
        words = list(map(str.lower, tokens.words[start:end]))
        key = group.lexicon.spelling(joined(words, tokens, start))
    return (forename_first(key, group.grammar) or key) if "," in key else key


def _keys_of(group: DocumentGroup, starts: Indices, ends: Indices) -> list[str]:
    """Returns what `key_of` gives for each span, but calls it only where it must.

    Most keys are the text in lower case, since none of their words `changes_in_key`. In most of the
    others, only a plain last word changes.
    """
    tokens, lexicon, grammar = group.tokens, group.lexicon, group.grammar
    slices = map(slice, tokens.offsets[starts].tolist(), tokens.offsets[ends].tolist())
    keys = list(map(str.lower, map(str.rstrip, map(tokens.text.__getitem__, slices))))
    # Where singulars come from lemmas, any word may change.
    by_endings = bool(grammar.endings) and not grammar.inflections
    changes = group.changes_in_key | (not by_endings)
    only_last_changes = count_within(changes | group.is_joiner, starts, ends - 1) == 0
    only_last_changes &= by_endings
    if grammar.adjectives_agree:
        only_last_changes &= ends - starts == 1
    (changed,) = np.nonzero(count_within(changes, starts, ends))
    columns = (column[changed].tolist() for column in (starts, ends, only_last_changes))
    for span, start, end, is_simple in zip(changed.tolist(), *columns, strict=True):
        last = tokens.words[end - 1]
        is_simple = is_simple and last.islower() and last.isalpha()
        if is_simple and (start + 1 == end or last not in grammar.invariable_ends):
            keys[span] = keys[span][: -len(last)] + lexicon.spelling(lexicon.singulars[last])
        else:
            keys[span] = key_of(tokens, start, end, lexicon)
    return keys
