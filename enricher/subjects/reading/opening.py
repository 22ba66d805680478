"""The tokens that subjects are read from: the start of each of a group's documents."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Indices, bounds_of
from enricher.keys.group import DocumentGroup
from enricher.name_types import NO_NAME
from enricher.text.tokens import Pos

# This many of a document's tokens are read, which bounds the time that a long one takes.
TOKENS_READ = 10_000


class Opening(NamedTuple):
    """Some documents' first tokens, end to end. Each field but the first has an item for each."""

    # Document d has the tokens from `bounds[d]` up to `bounds[d + 1]`.
    bounds: Indices
    words: Sequence[str]
    pos: Codes
    name_type: Codes
    is_in_title: Flags
    # Whether it goes on with a name that the token before it is in.
    continues_name: Flags


def opening_of(group: DocumentGroup, titled: Sequence[bool], most: int = TOKENS_READ) -> Opening:
    """Returns at most so many tokens of each document. `titled` says which have a title."""
    tokens, documents = group.tokens, group.documents
    starts = group.document_bounds[:-1]
    breaks_before = bounds_of(tokens.pos == Pos.SPACE)
    is_in_first_passage = breaks_before[:-1] == breaks_before[starts][documents]
    is_in_title = is_in_first_passage & np.array(titled, np.bool_)[documents]
    columns = tokens.pos, tokens.name_type, is_in_title, _continue_names(group)
    whole = Opening(group.document_bounds, tokens.words, *columns)
    is_read = np.arange(len(documents)) - starts[documents] < most
    return whole if is_read.all() else only(whole, is_read)


def _continue_names(group: DocumentGroup) -> Flags:
    tokens = group.tokens
    is_in_name = tokens.name_type != NO_NAME
    is_named = group.is_capitalised & (is_in_name | (tokens.pos == Pos.PROPN))
    continues = np.zeros(len(is_named), np.bool_)
    continues[1:] = is_named[1:] & (is_named[:-1] | (is_in_name[1:] & ~tokens.opens_name[1:]))
    # The "of" in "Bank of England" has no capital.
    continues[:-1] |= continues[1:] & is_in_name[:-1] & ~tokens.opens_name[:-1]
    return continues


def only(opening: Opening, is_kept: Flags) -> Opening:
    """Returns the tokens that are marked. Every document stays, even if it is left with none."""
    bounds, words, pos, name_type, is_in_title, continues_name = opening
    return Opening(
        bounds_of(is_kept)[bounds],
        list(compress(words, is_kept.tolist())),
        pos[is_kept],
        name_type[is_kept],
        is_in_title[is_kept],
        continues_name[is_kept],
    )
