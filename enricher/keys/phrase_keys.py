"""Makes a phrase's key from its words alone, by the rules in `number` and `spelling`."""

import numpy as np

from enricher.arrays import Indices, count_within
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.number import singular_words
from enricher.keys.spans import Spans
from enricher.keys.spelling import joined, with_aliases
from enricher.text.tokens import Tokens


def key_of(tokens: Tokens, start: int, end: int, lexicon: Lexicon) -> str:
    """Returns the key of the tokens from `start` up to `end`, before any alias."""
    words = singular_words(tokens, start, end, lexicon.singulars, lexicon.bases)
    return lexicon.spelling(joined(words, tokens, start))


def keyed(group: DocumentGroup, starts: Indices, ends: Indices) -> Spans:
    """Returns spans with their keys."""
    return Spans(starts, ends, with_aliases(_keys_of(group, starts, ends), group.grammar))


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
