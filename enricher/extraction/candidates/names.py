"""The forms of a name that one document uses for the same thing."""

import re

from enricher.extraction.candidates.spans import Spans
from enricher.keys.group import DocumentGroup
from enricher.text.tokens import NameType, Pos

_TITLED_SURNAME = re.compile("(?<=t)[PC](?![PC])")
_FULL_NAME = re.compile("[PC]S?[PC]")


def name_variants(batch: DocumentGroup, classes: str, spans: Spans) -> dict[tuple[int, str], str]:
    """By document and key: "tony blair" for "blair", and "heat pump" for "heat pumps"."""
    is_name = batch.has("capital")[spans.ends - 1]
    # One word owes its capital to itself, unless it opens a passage.
    is_name &= (spans.ends - spans.starts > 1) | (batch.tokens.pos[spans.starts - 1] == Pos.SPACE)
    starts, ends, keys = spans.where(is_name)
    names: dict[int, list[tuple[int, int, str]]] = {}
    for start, end, key in zip(starts.tolist(), ends.tolist(), keys, strict=True):
        names.setdefault(batch.documents.item(start), []).append((start, end, key))
    present = (
        set(zip(batch.documents[spans.starts].tolist(), spans.keys, strict=True))
        if names
        else set()
    )
    found = {}
    for number, own in names.items():
        plurals = ((key, *key.rpartition(" ")) for _, _, key in own if key.endswith("s"))
        for key, rest, gap, last in plurals:
            if (number, singular := rest + gap + batch.lexicon.singulars[last]) in present:
                found[number, key] = singular
        found |= {(number, k): name for k, name in _full_names(batch, classes, number, own).items()}
    return found


def _full_names(
    batch: DocumentGroup, classes: str, document: int, names: list[tuple[int, int, str]]
) -> dict[str, str]:
    """Maps a surname to the full name, if the document has one bearer, who is a person.

    The tagger may say so. So does a title, as in "Mr Blair", and two names that no dictionary has.
    """
    tokens, lexicon = batch.tokens, batch.lexicon
    after_titles = _TITLED_SURNAME.finditer(classes, *tokens.bounds[document : document + 2])
    people = {tokens.words[each.start()].lower() for each in after_titles}
    bearers: dict[str, set[str]] = {}
    for start, end, key in names:
        is_person = end - start > 1 and (
            tokens.names.item(start) + 1 == tokens.names.item(end - 1) == 2 * NameType.PERSON
        )
        if is_person or _FULL_NAME.fullmatch(classes, start, end):
            forename, surname = tokens.words[start], key.rpartition(" ")[2]
            bearers.setdefault(surname, set()).add(key)
            is_unknown = not tokens.names.item(start) and forename.istitle()
            if is_person or (is_unknown and all(map(lexicon.is_unlisted, (forename, surname)))):
                people.add(surname)
    return {name: keys.pop() for name, keys in bearers.items() if name in people and len(keys) == 1}
