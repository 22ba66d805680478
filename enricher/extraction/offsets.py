"""Where a document's keyphrases stand in the text that it was given as."""

import re
from collections.abc import Iterable, Sequence

from enricher.extraction.ranking import Ranking
from enricher.results import Offset
from enricher.text.offsets import offsets_in


def offsets_of(
    ranking: Ranking, keys: Iterable[str], values: Sequence[str]
) -> dict[str, list[Offset]]:
    """Returns the places of each key, in order and in any form. The ranking is of one document."""
    phrases, tokens = ranking.phrases, ranking.phrases.group.tokens
    places: dict[str, list[Offset]] = {key: [] for key in keys}
    occurrences = zip(
        phrases.starts.tolist(), phrases.ends.tolist(), phrases.phrase_of, strict=True
    )
    found = {
        (tokens.offsets.item(start), -len(tokens.written(start, end)), phrases.keys[phrase])
        for start, end, phrase in occurrences
        if phrases.keys[phrase] in places
    }
    # Several words together are the phrase even where the tagger took one of them for a verb.
    for key in places:
        if len(words := re.split("[ -]", key)) > 1:
            spelt = re.compile(rf"(?<!\w){'[ -]'.join(map(re.escape, words))}(?!\w)", re.IGNORECASE)
            found |= {(each.start(), -len(each[0]), key) for each in spelt.finditer(tokens.text)}
    wanted = sorted(found)
    stretches = [(start, start - minus_length) for start, minus_length, _ in wanted]
    for (*_, key), place in zip(wanted, offsets_in(values, tokens.text, stretches), strict=True):
        last = places[key][-1] if places[key] else None
        # A surname inside its full name has the same key, and is no further occurrence.
        if place and not (
            last and last.value == place.value and last.start <= place.start < last.end
        ):
            places[key].append(place)
    return places
