"""Blocked phrases in which a star stands for one word or more: "* spokesman"."""

import re
from collections import Counter
from collections.abc import Iterable

from enricher.options import WILDCARD
from enricher.text.memo import Memo

# A phrase as the vocabulary compares it: the singular of each run of letters, and each mark.
Segments = tuple[str, ...]


class BlockedPatterns:
    """Tells whether a key matches any of many patterns, while trying only a few of them."""

    def __init__(self, patterns: Iterable[Segments]) -> None:
        distinct = set(patterns)
        uses = Counter(segment for pattern in distinct for segment in pattern)
        self._by_rarest_segment: dict[str, list[Segments]] = {}
        for pattern in distinct:
            rarest = min(set(pattern) - {WILDCARD}, key=uses.__getitem__, default=WILDCARD)
            self._by_rarest_segment.setdefault(rarest, []).append(pattern)
        self._compiled = Memo(self._compile)

    def match(self, segments: Segments) -> bool:
        filed = self._by_rarest_segment.keys() & {*segments, WILDCARD}
        spaced = "".join(f"{segment} " for segment in segments)
        return any(self._compiled[segment].fullmatch(spaced) for segment in filed)

    def _compile(self, rarest: str) -> re.Pattern[str]:
        """Returns one expression for the patterns filed under a segment. A space ends each."""
        return re.compile(
            "|".join(
                "".join("(?:.+ )" if p == WILDCARD else re.escape(f"{p} ") for p in pattern)
                for pattern in self._by_rarest_segment[rarest]
            )
        )
