"""A group: documents of one language end to end, so that a step takes them all as one array.

No step lets one document's values into another's sums, so a result does not depend on its group.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from enricher.arrays import Codes, Flags, Indices, first_seen, runs_of
from enricher.keys.lexicon import Lexicon
from enricher.keys.word_kinds import WordKind
from enricher.text.tokens import Pos, Tokens

# Whether a word of each kind and part of speech is a joiner.
_JOINERS = np.zeros((len(WordKind), len(Pos)), np.bool_)
_JOINERS[[WordKind.LINK, WordKind.NAME_LINK, WordKind.POSSESSIVE]] = True
_JOINERS[WordKind.STOP, [Pos.DET, Pos.CCONJ]] = _JOINERS[WordKind.PLAIN, Pos.ADP] = True


class DocumentGroup:
    """Tagged tokens, and what the lexicon knows of them. Each array has an item for each token."""

    def __init__(self, tokens: Tokens, lexicon: Lexicon) -> None:
        self.tokens, self.lexicon, self.grammar = tokens, lexicon, lexicon.grammar
        self.document_bounds: Indices = np.array(tokens.document_bounds)
        # The number of the token's document.
        self.documents = runs_of(self.document_bounds)
        facts = lexicon.facts(tokens.words)
        # Its `WordKind`.
        self.kinds: Codes = facts["kind"]
        # Its length in characters, up to 16.
        self.letters: Codes = facts["letters"]
        # How common it is in the language, from 0 to 36.
        self.commonness: Codes = facts["commonness"]
        # Whether a key may do more to it than put it in lower case.
        self.changes_in_key: Flags = facts["changes_in_key"]
        self.is_capitalised: Flags = facts["is_capitalised"]
        self.has_hyphen: Flags = facts["has_hyphen"]
        # Whether it looks like a plural, whatever the tagger says.
        self.is_plural: Flags = facts["is_plural"]
        # Whether the dictionary lacks it, lists it as a verb, and lists it as an adjective.
        self.is_unlisted: Flags = facts["is_unlisted"]
        self.could_be_verb: Flags = facts["could_be_verb"]
        self.could_be_adjective: Flags = facts["could_be_adjective"]
        # Whether it is on the grammar's lists of that name.
        self.is_vague: Flags = facts["is_vague"]
        self.is_general: Flags = facts["is_general"]
        # Whether it could end an idiom, open a phrasal noun or be the particle of a name.
        self.is_in_expression: Flags = facts["is_in_expression"]
        # The rows of its first three word pieces in the table of word vectors. A missing one is 0.
        self.word_pieces: NDArray[np.uint16] = facts["word_pieces"]

    def __len__(self) -> int:
        return len(self.document_bounds) - 1

    @property
    def language(self) -> str:
        return self.grammar.language

    @cached_property
    def stems(self) -> Indices:
        """Each token's stem, as the number of the first token in its document that has the stem."""
        stems = list(map(self.lexicon.stems.__getitem__, self.tokens.words))
        return first_seen(stems, self.tokens.document_bounds)

    @cached_property
    def is_joiner(self) -> Flags:
        """Whether each token only joins others, as the prepositions inside a phrase do."""
        is_joiner: Flags = _JOINERS[self.kinds, self.tokens.pos]
        return is_joiner

    def document(self, number: int) -> "DocumentGroup":
        """Returns a group of one of these documents."""
        return DocumentGroup(self.tokens.document(number), self.lexicon)
