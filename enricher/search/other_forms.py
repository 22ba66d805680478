"""The other ways to write what a query names: variants, merged phrases, and a subject."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from enricher.engine.documents import all_of, any_of
from enricher.enrichment.output_fields import ENTITY_FIELDS, SUBJECTS
from enricher.keys.spelling import skeleton
from enricher.keys.typed import as_key
from enricher.languages.grammar import grammar_for
from enricher.learnt import VariantKind, read_learnt
from enricher.search import matching, tag_fields
from enricher.search.selection import Selection
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.typed import ALL
from enricher.search.view import View
from enricher.types import Json

# The most forms that are tried.
_MOST_FORMS = 8
# A short form can be an ordinary word too, as "WHO" and "Brown" are. It is sought in the text only
# if this share of the documents that have it also have its key, as a tag or written out.
_SURE_SHARE = {VariantKind.ACRONYM: 1 / 3, VariantKind.DEFINED: 2 / 3, VariantKind.SURNAME: 2 / 3}

# The ways to write one key, each with that key and the share that makes it sure.
Family = dict[str, tuple[str, float]]


class Form(NamedTuple):
    """Another form's `text`, and the query with that form in the place of the typed one."""

    text: str
    query: Json


class _Candidate(NamedTuple):
    """A `form` of a `key` that the query names, and the `rest` of the query's words."""

    form: str
    key: str
    rest: list[str]
    sure_share: float


def other_forms(view: View, selection: Selection) -> list[Form]:
    """Returns the forms that find documents which the query does not.

    A description has none, and nor has a query with quotes.
    """
    typed = selection.typed
    if typed.phrases or typed.is_description or not typed.words:
        return []
    candidates = list(_candidates(view, typed.words))[:_MOST_FORMS]
    subjects = matching.subjects_named(view, typed.text)
    if not (candidates or subjects):
        return []
    words = replace(selection, query=None)
    in_text = [view.fields.match_phrase(each.form) for each in candidates]
    with_key = [
        all_of(form, any_of([view.fields.match_phrase(each.key), _tagged(view, each.key)]))
        for each, form in zip(candidates, in_text, strict=True)
    ]
    counts = _counts(view, [*in_text, *with_key])
    forms = []
    for at, each in enumerate(candidates):
        if counts[at] and counts[len(candidates) + at] >= each.sure_share * counts[at]:
            rest = replace(words, text=" ".join(each.rest), rule=ALL)
            must = [in_text[at], *([rest.as_query(view)] if each.rest else [])]
            forms.append(Form(each.form, {"bool": {"must": must}}))
    for id in subjects:
        label = view.shown.edits.subjects.label(id)
        forms.append(Form(label, tag_fields.having_any(view, {SUBJECTS: [id]})))
    new = [{"bool": {"must": each.query, "must_not": words.as_query(view)}} for each in forms]
    return [each for each, count in zip(forms, _counts(view, new), strict=True) if count]


def _candidates(view: View, words: list[str]) -> Iterator[_Candidate]:
    """Yields the other forms of each run of the words. A longer run hides the runs inside it."""
    families, language, taken = _families(view), view.language, set[int]()
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length + 1):
            places, run = range(start, start + length), " ".join(words[start : start + length])
            rest = [word for at, word in enumerate(words) if at not in places]
            if taken.intersection(places) or (rest and not matching.telling_words(view, [run])):
                continue
            meant = (families.get(_letters(key, language), {}) for key in view.keys_in_query(run))
            forms = {form: of for family in meant for form, of in family.items()}
            forms.pop(as_key(run), None)
            taken.update(places if forms else ())
            yield from (_Candidate(form, key, rest, sure) for form, (key, sure) in forms.items())


def _families(view: View) -> dict[str, Family]:
    """Returns all the ways to write a key, under the letters of each. A tenant has only its own."""
    options, language = view.tagging.options, view.language
    by_key: dict[str, Family] = {}
    for form, key, kind in read_learnt(options.learnt).variants:
        sure_share = 0 if " " in form else _SURE_SHARE.get(kind, 0)
        by_key.setdefault(key, {key: (key, 0)})[form] = key, sure_share
    for written, phrases in options.vocabulary.synonyms.items():
        key = as_key(written)
        by_key.setdefault(key, {}).update(dict.fromkeys([key, *map(as_key, phrases)], (key, 0)))
    # A form that is not sure stands for its key only where `keys_in_query` says so.
    return {
        _letters(form, language): family
        for family in by_key.values()
        for form, (_, sure_share) in family.items()
        if not sure_share
    }


@lru_cache(100_000)
def _letters(key: str, language: str) -> str:
    """Returns what the spellings of a key share, such as "organise" and "organize"."""
    return skeleton(key, grammar_for(language))


def _tagged(view: View, key: str) -> Json:
    names = [field for field in tag_fields.in_use(view) if field in ENTITY_FIELDS]
    return tag_fields.having_any(view, {field: [key] for field in (KEYPHRASES, *names)})


def _counts(view: View, queries: list[Json]) -> list[int]:
    if not queries:
        return []
    answer = view.search(any_of(queries), size=0, aggs={"each": {"filters": {"filters": queries}}})
    return [bucket["doc_count"] for bucket in tag_fields.buckets(answer, "each")]
