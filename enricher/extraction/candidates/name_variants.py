"""Finds the capitalised candidates of each document, and asks `keys/` which are one thing."""

import re
from collections.abc import Iterator

import numpy as np

from enricher.arrays import Flags
from enricher.keys.group import DocumentGroup
from enricher.keys.number import with_singular_end
from enricher.keys.spans import Spans
from enricher.keys.surnames import FullName, are_full_names, surnames_in_document
from enricher.keys.variants import DocumentVariants
from enricher.name_types import NameType
from enricher.text.tokens import Pos

_LONE_NAME_AFTER_TITLE = re.compile("(?<=t)[PC](?![PC])")
_FORENAME_AND_SURNAME = re.compile("[PC]S?[PC]")
_NAME = re.compile("[PC]+")


def name_variants(group: DocumentGroup, classes: str, spans: Spans) -> DocumentVariants:
    """Returns "tony blair" for a document's "blair", and "heat pump" for its "Heat Pumps"."""
    # One word is a name already if it has a capital, unless it opens a passage.
    opens_passage = group.tokens.pos[spans.starts - 1] == Pos.SPACE
    is_name = group.is_capitalised | (group.tokens.name_type == NameType.PERSON)
    names = spans.where(is_name[spans.ends - 1] & ((spans.ends - spans.starts > 1) | opens_passage))
    return dict(_plurals(group, names, spans)) | dict(_surnames(group, classes, names))


def _plurals(
    group: DocumentGroup, names: Spans, spans: Spans
) -> Iterator[tuple[tuple[int, str], str]]:
    """Yields each plural name whose document has the singular too, with that singular."""
    in_documents = zip(group.documents[names.starts].tolist(), names.keys, strict=True)
    if plurals := [(document, key) for document, key in in_documents if key.endswith("s")]:
        present = set(zip(group.documents[spans.starts].tolist(), spans.keys, strict=True))
        for document, key in plurals:
            singular = with_singular_end(key, group.lexicon.singulars)
            if (document, singular) in present:
                yield (document, key), singular


def _are_speakers(group: DocumentGroup, classes: str, names: Spans) -> Flags:
    """Whether each is a full name whose last word its document has beside a verb of speaking."""
    words, verbs = group.tokens.words, group.grammar.speaking
    speakers = {
        group.stems.item(name.end() - 1)
        for name in _NAME.finditer(classes)
        if words[name.start() - 1] in verbs or words[name.end()] in verbs
    }
    flags = (
        group.stems.item(end - 1) in speakers
        and end - start > 1
        and bool(_NAME.fullmatch(classes, start, end))
        for start, end in zip(names.starts.tolist(), names.ends.tolist(), strict=True)
    )
    return np.fromiter(flags, np.bool_, len(names.keys))


def _surnames(
    group: DocumentGroup, classes: str, names: Spans
) -> Iterator[tuple[tuple[int, str], str]]:
    """Yields each surname that has one bearer in its document, with the full name."""
    tokens = group.tokens
    are_people = are_full_names(tokens, names.starts, names.ends)
    if group.grammar.speaking:
        are_people |= _are_speakers(group, classes, names)
    by_document: dict[int, list[FullName]] = {}
    for start, end, key, is_person in zip(
        names.starts.tolist(), names.ends.tolist(), names.keys, are_people.tolist(), strict=True
    ):
        if is_person or _FORENAME_AND_SURNAME.fullmatch(classes, start, end):
            full_name = FullName(start, key, is_person)
            by_document.setdefault(group.documents.item(start), []).append(full_name)
    for document, full_names in by_document.items():
        bounds = tokens.document_bounds[document : document + 2]
        after_titles = _LONE_NAME_AFTER_TITLE.finditer(classes, *bounds)
        titled = {tokens.words[match.start()].lower() for match in after_titles}
        bearers = surnames_in_document(
            tokens, full_names, titled, group.lexicon.is_unlisted, group.grammar
        )
        yield from (((document, surname), name) for surname, name in bearers.items())
