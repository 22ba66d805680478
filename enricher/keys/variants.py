"""Gives a variant, such as a surname or an acronym, the key of what it stands for."""

from collections.abc import Mapping, Sequence
from itertools import compress, count

from enricher.keys import acronyms, surnames
from enricher.keys.group import DocumentGroup
from enricher.keys.spans import Spans
from enricher.keys.spelling import without_hyphens
from enricher.learnt import Variant, VariantKind

# The variants that documents show by themselves: the key for a document's number and a form.
DocumentVariants = Mapping[tuple[int, str], str]


class Renaming:
    """Renames spans in a group: by each document's variants first, and then by the learnt ones.

    `candidates` show which full names each document has, and `learnt` is filed by form.
    """

    def __init__(
        self,
        group: DocumentGroup,
        candidates: Spans,
        in_documents: DocumentVariants,
        learnt: Mapping[str, Sequence[Variant]],
    ) -> None:
        self._group, self._candidates = group, candidates
        self._in_documents, self._learnt = in_documents, learnt
        self._forms_in_documents = {form for _, form in in_documents}
        # A cached method would be a cycle, which keeps the group until a rare full collection.
        self._meanings: dict[tuple[int, str], str] = {}
        self._texts: dict[int, str] = {}

    def __call__(self, spans: Spans) -> Spans:
        keys, tokens, documents = list(spans.keys), self._group.tokens, self._group.documents
        for span in compress(count(), map(self._forms_in_documents.__contains__, keys)):
            start, form = spans.starts.item(span), keys[span]
            # One word needs its capital or the tagger's mark to be a name: not "the park".
            word = tokens.words[start]
            is_name = word[0].isupper() or surnames.is_used_as_surname(tokens, start)
            # Where "Wagners" can be a genitive, it is no sign of a family.
            is_family = not self._group.grammar.genitive and surnames.is_plural_of(word, form)
            if " " in form or (is_name and not is_family):
                keys[span] = self._in_documents.get((documents.item(start), form), form)
        for span in compress(count(), map(self._learnt.__contains__, keys)):
            keys[span] = self._learnt_key(keys[span], spans.starts.item(span))
        return spans._replace(keys=keys)

    def _learnt_key(self, form: str, start: int) -> str:
        """Returns the key of a form that was learnt, where it stands at this token."""
        variant, tokens = self._learnt[form][0], self._group.tokens
        if variant.kind == VariantKind.SPELLING:
            return variant.key
        is_surname = variant.kind == VariantKind.SURNAME
        is_used_so = surnames.is_used_as_surname if is_surname else acronyms.is_used_as_acronym
        is_plural = is_surname and surnames.is_plural_of(tokens.words[start], form)
        if is_plural or not is_used_so(tokens, start):
            return form
        document = self._group.documents.item(start)
        if (document, form) not in self._meanings:
            self._meanings[document, form] = (
                surnames.bearer_in_document(variant, self._keys_in(document), self._group.grammar)
                if is_surname
                else acronyms.meaning_in_document(self._learnt[form], self._text_of(document))
            )
        return self._meanings[document, form]

    def _keys_in(self, document: int) -> list[str]:
        is_inside = self._group.documents[self._candidates.starts] == document
        return self._candidates.where(is_inside).keys

    def _text_of(self, document: int) -> str:
        if document not in self._texts:
            text = self._group.tokens.document_text(document)
            self._texts[document] = without_hyphens(text.lower())
        return self._texts[document]
