"""A corpus's word counts for TF-IDF: in how many documents each stem occurs, by language.

They travel as plain JSON, so that a profile can hold them:

    {"format": 1, "languages": {"en": {"documents": 3, "stems": ["pump"], "frequencies": [2]}}}

Stems are values and not keys, since an engine would read the dots in ".net" as a path.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from enricher.arrays import Doubles
from enricher.errors import UsageError
from enricher.types import Json

FORMAT = 1
MAX_STEMS = 20_000
# While counting, the rarer half is forgotten whenever a language reaches this many.
_MAX_TALLIED = 400_000


@dataclass(frozen=True)
class Frequencies:
    """One language's counts. A stem that is not listed is taken to be in one document."""

    documents: int = 0
    of_stem: Mapping[str, int] = field(default_factory=dict)

    def idf(self, stems: Sequence[str]) -> Doubles:
        """Returns inverse document frequencies: always positive, and all alike with no corpus."""
        counts = np.array([self.of_stem.get(stem, 1) for stem in stems], np.float64)
        return np.log((max(self.documents, 1) + 1) / counts)


def tally(documents: Iterable[tuple[str, Set[str]]]) -> Json:
    """Returns the counts of documents, each given as its language and its stems."""
    sizes: Counter[str] = Counter()
    tallies: dict[str, Counter[str]] = {}
    for language, stems in documents:
        sizes[language] += 1
        seen = tallies.setdefault(language, Counter())
        seen.update(stems)
        if len(seen) >= _MAX_TALLIED:
            tallies[language] = Counter(dict(_commonest(seen, _MAX_TALLIED // 2)))
    languages = {}
    for language, seen in sorted(tallies.items()):
        kept = [(stem, count) for stem, count in _commonest(seen, MAX_STEMS) if count > 1]
        languages[language] = {
            "documents": sizes[language],
            "stems": [stem for stem, _ in kept],
            "frequencies": [count for _, count in kept],
        }
    return {"format": FORMAT, "languages": languages}


def _commonest(seen: Counter[str], most: int) -> list[tuple[str, int]]:
    # Ties go by spelling, as the order of a set changes with the hash seed.
    return sorted(seen.items(), key=lambda item: (-item[1], item[0]))[:most]


def read_counts(stored: Mapping[str, Any] | None) -> dict[str, Frequencies]:
    """Reads stored counts, by language."""
    if stored is None:
        return {}
    try:
        if stored["format"] == FORMAT:
            return {code: _frequencies(each) for code, each in stored["languages"].items()}
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise UsageError(
        f"The word counts are damaged, or not in format {FORMAT}. Make them again, with "
        "Extractor.count_words or with: enricher init INDEX --recount"
    )


def _frequencies(stored: Mapping[str, Any]) -> Frequencies:
    frequencies = Frequencies(
        int(stored["documents"]), dict(zip(stored["stems"], stored["frequencies"], strict=True))
    )
    if not all(0 < count <= frequencies.documents for count in frequencies.of_stem.values()):
        raise ValueError("a frequency is out of range")
    return frequencies
