"""Names for clusters: keyphrases that are common inside one and rare outside it."""

from collections import Counter
from collections.abc import Sequence

from enricher.search.tags import Tags, stemmed

PER_CLUSTER = 3

# "gas boiler" tells a reader more than "gas".
_PHRASE_BONUS = 1.3
# A key beyond the indexed ones is less of what its document is about.
_FURTHER_WEIGHT = 0.5


def labels(groups: Sequence[Sequence[int]], tags: Sequence[Tags]) -> list[list[str]]:
    """Each group's best keys, of which no first is another's; none for a group without tags."""
    held = [dict.fromkeys(t.further, _FURTHER_WEIGHT) | dict.fromkeys(t.keys, 1.0) for t in tags]
    everywhere = _summed(held)
    taken: set[str] = set()
    found = []
    for group in groups:
        inside = _summed([held[at] for at in group])
        # Only an indexed key works as a filter when the label is clicked.
        languages = {key: tags[at].language for at in group for key in tags[at].keys}
        merit = {
            key: inside[key] ** 2 / everywhere[key] * (_PHRASE_BONUS if " " in key else 1)
            for key in languages
            if key not in taken
        }
        # The sort is stable, so a tie goes to the better hit's better key.
        ranked = sorted(merit, key=merit.__getitem__, reverse=True)
        found.append(_varied(ranked, languages))
        taken.update(found[-1][:1])
    return found


def _summed(held: Sequence[dict[str, float]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for each in held:
        total.update(each)
    return total


def _varied(ranked: Sequence[str], languages: dict[str, str]) -> list[str]:
    chosen: list[str] = []
    seen: set[str] = set()
    for key in ranked:
        own = {stem for _, stem in stemmed(key, languages[key])}
        if seen.isdisjoint(own):
            chosen.append(key)
            seen |= own
        if len(chosen) == PER_CLUSTER:
            break
    return chosen
