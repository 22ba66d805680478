"""A batch: documents of one language end to end, so that a step takes them all as one array.

No step lets one document's values into another's sums, so a result does not depend on the batch.
"""

from functools import cached_property

import numpy as np

from enricher.arrays import Flags, Indices, first_seen, runs_of
from enricher.keys.lexicon import TRAITS, Lexicon, WordKind
from enricher.text.tokens import Pos, Tokens

_JOINS = np.zeros((len(WordKind), len(Pos)), np.bool_)
_JOINS[[WordKind.LINK, WordKind.NAME_LINK, WordKind.POSSESSIVE]] = True
_JOINS[WordKind.STOP, [Pos.DET, Pos.CCONJ]] = _JOINS[WordKind.PLAIN, Pos.ADP] = True


class DocumentGroup:
    """Tagged tokens, and what the lexicon knows of each. `documents` has each one's document."""

    def __init__(self, tokens: Tokens, lexicon: Lexicon) -> None:
        self.tokens, self.lexicon = tokens, lexicon
        self.bounds = np.array(tokens.bounds)
        self.documents = runs_of(self.bounds)
        self.entries = lexicon.entries(tokens.words)
        self.kinds = self.entries["kind"]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def has(self, trait: str) -> Flags:
        """Whether each token has this one of `TRAITS`."""
        found: Flags = self.entries["traits"][:, TRAITS.index(trait)] > 0
        return found

    @cached_property
    def stems(self) -> Indices:
        """Each token's stem, as the first token of its document that has it."""
        stems = list(map(self.lexicon.stems.__getitem__, self.tokens.words))
        return first_seen(stems, self.tokens.bounds)

    @cached_property
    def joins(self) -> Flags:
        """Whether each token only joins others, as the prepositions inside a phrase do."""
        found: Flags = _JOINS[self.kinds, self.tokens.pos]
        return found
