"""Blocked phrases in which a star stands for one word or more: "* spokesman"."""

import re
from collections import Counter
from collections.abc import Iterable

from enricher.options import WILDCARD
from enricher.text.memo import Memo

# A phrase as the vocabulary compares it: the singular of each run of letters, and each mark.
Pieces = tuple[str, ...]


class BlockedPatterns:
    """Tells whether a key matches any of many patterns, while trying only a few of them."""

    def __init__(self, patterns: Iterable[Pieces]) -> None:
        distinct = set(patterns)
        uses = Counter(piece for pattern in distinct for piece in pattern)
        self._by_rarest_piece: dict[str, list[Pieces]] = {}
        for pattern in distinct:
            rarest = min(set(pattern) - {WILDCARD}, key=uses.__getitem__, default=WILDCARD)
            self._by_rarest_piece.setdefault(rarest, []).append(pattern)
        self._compiled = Memo(self._compile)

    def match(self, pieces: Pieces) -> bool:
        filed = self._by_rarest_piece.keys() & {*pieces, WILDCARD}
        spaced = "".join(f"{piece} " for piece in pieces)
        return any(self._compiled[piece].fullmatch(spaced) for piece in filed)

    def _compile(self, rarest: str) -> re.Pattern[str]:
        """Returns one expression for the patterns filed under a piece. A space ends each piece."""
        return re.compile(
            "|".join(
                "".join("(?:.+ )" if p == WILDCARD else re.escape(f"{p} ") for p in pattern)
                for pattern in self._by_rarest_piece[rarest]
            )
        )
