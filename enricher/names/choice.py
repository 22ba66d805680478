"""Lists each document's most important people, organisations and places, as a facet shows them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from enricher.keys.group import DocumentGroup
from enricher.keys.labels import Labels, label_in_text
from enricher.keys.rules import KeyRules
from enricher.keys.spans import Spans, starts_and_ends
from enricher.keys.vocabulary.listed import BOOST, Listed
from enricher.name_types import NameType
from enricher.names.gathering import find_names
from enricher.names.mentions import Clue
from enricher.names.name import Name, Names
from enricher.options import MAX_KEY
from enricher.results import Entity
from enricher.text.tokens import Pos, Tokens

# A name's weight is its number of mentions, and this many more if it opens the document.
_HEAD_START = 2.0
# It gets half of that head start if it first occurs this many tokens in.
_HALF_HEAD_START = 25
# The weight that gives a score of 0.5. These three are set by judgement.
_WEIGHT_OF_HALF_SCORE = 3
# The vocabulary's factors on the weight. A preferred name comes before any other.
_FAVOUR = {Listed.BOOSTED: BOOST, Listed.PREFERRED: 1000}
_DIGIT = re.compile(r"\d")
_ENTITY_TYPES = {each.value: each.name.lower() for each in NameType if each != NameType.OTHER}


@dataclass(frozen=True)
class EntityChooser:
    """Chooses the `top` entities of each type. `usual_types` were learnt from the collection."""

    top: int
    key_rules: KeyRules
    labels: Labels
    usual_types: Mapping[str, NameType]

    def __call__(self, group: DocumentGroup, recognised: Tokens) -> list[tuple[Entity, ...]]:
        """Returns each document's entities, the most important first."""
        by_document = find_names(group, recognised, self.usual_types)
        starts, ends = starts_and_ends(
            (name.start, name.end) for names in by_document for name in names.values()
        )
        spans = Spans(starts, ends, [key for names in by_document for key in names])
        # Each document takes as many of the keys as it has names.
        keys = iter(self.key_rules.name_keys(group, spans))
        merged = [self._merged(zip(names.values(), keys, strict=False)) for names in by_document]
        return [self._best(group, document, names) for document, names in enumerate(merged)]

    def _merged(self, keyed: Iterable[tuple[Name, str]]) -> Names:
        """Returns a document's names, under the keys that variants and the vocabulary gave them."""
        merged: Names = {}
        for name, key in keyed:
            if 1 < len(key) <= MAX_KEY:
                if (whole := merged.setdefault(key, name)) is not name:
                    whole.merge(name)
                whole.take_usual_type(self.usual_types.get(key))
        return merged

    def _best(self, group: DocumentGroup, document: int, names: Names) -> tuple[Entity, ...]:
        document_start = group.document_bounds.item(document)
        weights = {
            key: self._weight(key, name.count, name.first - document_start)
            for key, name in names.items()
            if name.type in _ENTITY_TYPES and not name.is_doubtful
        }
        entities, taken = [], Counter[int]()
        for key in sorted(weights, key=weights.__getitem__, reverse=True):
            name, weight = names[key], weights[key]
            written = group.tokens.written(name.start, name.end)
            if taken[name.type] < self.top and _is_a_name(written, key, name, group):
                taken[name.type] += 1
                spells_key = written.lower() == key and written.istitle()
                span = name.start, name.end
                in_text = written if spells_key else label_in_text(group, *span, key, name.type)
                score = round(weight / (weight + _WEIGHT_OF_HALF_SCORE), 4)
                label = self.labels.of_name(key, in_text)
                entities.append(Entity(written, key, _ENTITY_TYPES[name.type], score, label))
        return tuple(entities)

    def _weight(self, key: str, mentions: int, first_place: int) -> float:
        head_start = _HEAD_START / (1 + first_place / _HALF_HEAD_START)
        return (mentions + head_start) * _FAVOUR.get(self.key_rules.vocabulary.listing(key), 1)


def _is_a_name(written: str, key: str, name: Name, group: DocumentGroup) -> bool:
    """Whether it is a real name. Taggers also mark "coast", "Brussels-based" and "the Briton"."""
    lexicon, grammar = group.lexicon, group.grammar
    # A company may have digits, as "3M" does, but neither a person nor a place of one word.
    is_code = name.type == NameType.PERSON or (name.type == NameType.PLACE and " " not in key)
    if key in grammar.generations or (is_code and _DIGIT.search(key)):
        return False
    if name.end - name.start == 1 and name.clue < Clue.TITLE:
        is_common = key in grammar.roles or key in grammar.bodies or key in grammar.vague
        # "Tories" are no person, but may be an organisation.
        word = lexicon.singulars[key] if name.type == NameType.PERSON else key
        is_common = is_common or word in grammar.proper
        if key in grammar.nameless or (is_common and not written.isupper()):
            return False
    head, _, tail = written.rpartition("-")
    if head and tail.islower() and tail.endswith(grammar.compound_endings):
        return False
    # "Ban Ki-moon" is a name.
    tail = written if name.type == NameType.PERSON else tail
    if not tail.islower() or any(map(lexicon.is_unlisted, tail.split())):
        return True
    # The dictionary has "dublin" as it has "park", but as no verb.
    is_proper = group.tokens.pos.item(name.end - 1) == Pos.PROPN and written.islower()
    return is_proper and (name.type == NameType.PERSON or not group.could_be_verb[name.end - 1])
