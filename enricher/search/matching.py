"""Query DSL for a typed query: which documents match it, and in which order they come."""

from functools import cache
from itertools import pairwise
from string import punctuation

from enricher.engine.documents import all_of, any_of
from enricher.enrichment.output_fields import ENTITY_FIELDS, SUBJECTS
from enricher.keys.roots import has_word_lists
from enricher.languages.grammar import grammar_for
from enricher.options import MAX_KEY
from enricher.search import tag_fields
from enricher.search.typed import ANY, MOST, Typed
from enricher.search.view import View
from enricher.text.models import SHIPPED_MODELS, read_word_lists
from enricher.types import Json

# A score is the sum of three, with these weights: each word in every field, each telling word in
# its best field, and each two successive telling words where the text has them `_NEAR` each other.
# They were chosen on half of the judged queries.
_EVERY_FIELD, _BEST_FIELD, _NEIGHBOURS = 0.35, 0.65, 0.2
_NEAR = 6
# A score is multiplied by this for the query as a phrase, and again for the query as a tag. The
# scores of documents that have the same words differ by less, so these documents come first.
_FIRST = 10
# A word takes a clause in each field for each of the three scores, and one more to be required.
_CLAUSES_A_WORD = 4
# A query that would take more clauses than this is scored by every field alone. The engines'
# default limit is 1,024, and expansion and filters need room too.
_MOST_CLAUSES = 600


def words_query(view: View, typed: Typed, rule: str, needs_phrases: bool) -> Json:
    """Returns a query for the documents that have all, most or any of the words, as `rule` says.

    Unless it `needs_phrases`, a quoted phrase counts as one more word. A query without quotes also
    finds the documents that have the whole of it as a key, however their text spells that.
    """
    fields = view.fields
    needed = [fields.match_phrase(phrase) for phrase in typed.phrases]
    if needed and not needs_phrases:
        needed = [any_of([*needed, fields.match(" ".join(typed.words))])]
    if rule != ANY and typed.words:
        needed.append(_enough_words(view, typed, rule))
    some = scored(view, typed)
    matching = {"bool": {"must": some, "filter": needed}} if needed else some
    if typed.phrases or len(typed.text) > MAX_KEY:
        return matching
    tagged = {"terms": {view.profile.output.target: view.keys_in_query(typed.text)}}
    return any_of([matching, tagged])


def with_telling_word(view: View, typed: Typed, query: Json) -> Json:
    """Returns the query, less the matches that have only its stop words."""
    words = typed.text.split()
    telling = _without_stop_words(view, words)
    if typed.is_description or len(telling) == len(words):
        return query
    return {"bool": {"must": query, "filter": view.fields.match(" ".join(telling))}}


def best_first(view: View, typed: Typed, query: Json) -> Json:
    """Returns the query, with those matches first that have the typed text as a phrase or a tag."""
    if len(typed.text) > MAX_KEY:
        return query
    keys = view.keys_in_query(typed.text)
    names = [field for field in tag_fields.in_use(view) if field in ENTITY_FIELDS]
    tags = dict.fromkeys([tag_fields.KEYPHRASES, *names], keys)
    tags |= {SUBJECTS: ids} if (ids := subjects_named(view, typed.text)) else {}
    favoured = [tag_fields.having_any(view, tags)]
    if len(typed.text.split()) > 1:
        favoured.append(view.fields.match_phrase(typed.text))
    for each in favoured:
        others = {"negative": {"bool": {"must_not": each}}, "negative_boost": 1 / _FIRST}
        query = {"boosting": {"positive": query, "boost": _FIRST, **others}}
    return query


def subjects_named(view: View, text: str) -> list[str]:
    """Returns the ids of the subjects that have the text, or its key, as a label."""
    if SUBJECTS not in tag_fields.in_use(view) or not any(map(str.isalpha, text)):
        return []
    named = map(view.shown.edits.subjects_for, [text, *view.keys_in_query(text)])
    return list(dict.fromkeys(id for ids in named for id in ids))


def telling_words(view: View, words: list[str]) -> list[str]:
    """Returns the words that are no stop words in the collection's chief language, each once."""
    stop = stop_words(view.language)
    return [each for each in dict.fromkeys(map(_bare, words)) if each not in stop]


def is_too_long(view: View, typed: Typed) -> bool:
    """Whether the query has too many words for each to be required, and scored in three ways."""
    return len(_scored_words(view, typed)) * view.fields.count * _CLAUSES_A_WORD > _MOST_CLAUSES


def clauses_of(view: View, typed: Typed) -> int:
    """Returns about how many clauses `words_query` takes."""
    for_a_word = 1 if is_too_long(view, typed) else _CLAUSES_A_WORD
    return len(_scored_words(view, typed)) * view.fields.count * for_a_word


def _enough_words(view: View, typed: Typed, rule: str) -> Json:
    fields = view.fields
    if rule == MOST and (telling := telling_words(view, typed.words)):
        wanted = [fields.has_word(word) for word in telling]
        return {"bool": {"should": wanted, "minimum_should_match": len(wanted) // 2 + 1}}
    # Taken together, the words can be a synonym in an analyzer, or the whole of a keyword.
    together = fields.has_all(" ".join(typed.words))
    return any_of([all_of(*map(fields.has_word, typed.words)), together])


def _scored_words(view: View, typed: Typed) -> list[str]:
    """Returns the query's words, but of a description only those that tell."""
    words = typed.text.split()
    return _without_stop_words(view, words) if typed.is_description else words


def _without_stop_words(view: View, words: list[str]) -> list[str]:
    stop = stop_words(view.language)
    return [word for word in words if _bare(word) not in stop] or words


def scored(view: View, typed: Typed) -> Json:
    """Returns a query for any of the words, which scores a document by all that it has."""
    fields, words = view.fields, _scored_words(view, typed)
    if len(words) == 1 or is_too_long(view, typed):
        return fields.match(" ".join(words))
    telling = _without_stop_words(view, words)
    further = [
        fields.match_best(" ".join(telling), _BEST_FIELD),
        *(fields.match_near(" ".join(pair), _NEAR, _NEIGHBOURS) for pair in pairwise(telling)),
    ]
    return {"bool": {"must": fields.match(" ".join(words), _EVERY_FIELD), "should": further}}


def _bare(word: str) -> str:
    return word.strip(punctuation).lower()


@cache
def stop_words(language: str) -> frozenset[str]:
    """Returns the words that tell nothing, and the empty one that is left of mere signs."""
    if has_word_lists(language):
        return frozenset(["", *read_word_lists(SHIPPED_MODELS / language)["stop_words"]])
    grammar = grammar_for(language)
    return frozenset(["", *grammar.never, *grammar.links, *grammar.name_links])
