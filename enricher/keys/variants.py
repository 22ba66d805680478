"""Gives a variant its key, by what its own document and the collection show."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress, count

from enricher.extraction.candidates.spans import Spans
from enricher.keys.group import DocumentGroup
from enricher.learnt import Variant, VariantKind
from enricher.text.tokens import NameType

_PERSON = (2 * NameType.PERSON - 1, 2 * NameType.PERSON)


class Renaming:
    """Renames a batch's spans. `own` holds the variants that each document shows by itself.

    `meanings` holds those that were learnt, by their form.
    """

    def __init__(
        self,
        batch: DocumentGroup,
        whole: Spans,
        own: Mapping[tuple[int, str], str],
        meanings: Mapping[str, Sequence[Variant]],
    ) -> None:
        self._batch, self._whole, self._own = batch, whole, own
        self._meanings = meanings
        self._forms = {form for _, form in own}
        # A cached method would be a cycle, which keeps the batch until a rare full collection.
        self._meant: dict[tuple[int, str], str] = {}
        self._text = cache(
            lambda number: batch.tokens.document(number).text.lower().replace("-", " ")
        )

    def __call__(self, spans: Spans) -> Spans:
        keys, batch = list(spans.keys), self._batch
        for at in compress(count(), map(self._forms.__contains__, keys)):
            start = spans.starts.item(at)
            # A surname has its capital: "Park", and not "the park".
            if " " in keys[at] or batch.tokens.words[start][0].isupper():
                keys[at] = self._own.get((batch.documents.item(start), keys[at]), keys[at])
        for at in compress(count(), map(self._meanings.__contains__, keys)):
            start, first = spans.starts.item(at), self._meanings[keys[at]][0]
            if first.kind == VariantKind.SPELLING:
                keys[at] = first.key
            elif self._is_written_so(first, start):
                if (use := (batch.documents.item(start), keys[at])) not in self._meant:
                    self._meant[use] = self._meaning(*use)
                keys[at] = self._meant[use]
        return spans._replace(keys=keys)

    def _is_written_so(self, variant: Variant, start: int) -> bool:
        tokens = self._batch.tokens
        if variant.kind == VariantKind.SURNAME:
            return tokens.names.item(start) in _PERSON
        return not tokens.words[start][1:].islower()

    def _meaning(self, document: int, form: str) -> str:
        """The key that a short form has in one document."""
        meanings, text = self._meanings[form], self._text(document)
        if meanings[0].kind == VariantKind.SURNAME:
            own = self._whole.where(self._batch.documents[self._whole.starts] == document)
            bearers = {key for key in own.keys if key.endswith(f" {form}")}
            return meanings[0].key if bearers <= {meanings[0].key} else form
        # Without its last letter, a singular is found in its plural too.
        spelt_out = [each.key for each in meanings if each.key[:-1].replace("-", " ") in text]
        if spelt_out or f"({form})" in text or f"({form}s)" in text:
            return spelt_out[0] if len(spelt_out) == 1 else form
        return next((each.key for each in meanings if each.kind == VariantKind.ACRONYM), form)
