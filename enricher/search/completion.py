"""The tags that what has been typed so far could become.

It sends no query that `search.allow_expensive_queries` forbids: each pattern only chooses among an
aggregation's values. Lucene and Python must read a pattern alike.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

from enricher.engine.documents import all_of
from enricher.engine.errors import EngineError
from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.errors import UsageError
from enricher.keys.roots import Roots
from enricher.options import MAX_KEY
from enricher.search import counts, facets, tag_fields
from enricher.search.common_keys import common_keys
from enricher.search.selection import Selection, checked_keys
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.typed import ALL
from enricher.search.view import View
from enricher.types import Json

# The most words of a tag that are matched, which is as many as a phrase has.
_MOST_WORDS = 8
# Where the whole text completes to nothing, up to so many of its last words are tried.
_LAST_WORDS = 3
# A typo is forgiven in a word of this length. In a shorter one, any word would do.
_TYPO_LENGTHS = range(4, 21)
# The engines' default limit on the length of a pattern.
_LONGEST_PATTERN = 1000
# The most of a large index's common keys that are counted among a search's matches.
_MOST_COUNTED = 1000
# The most documents of a shard whose keys are read one by one, which takes about a keystroke.
_MOST_READ = 10_000
# The most subjects that are counted, well within the engines' limit on buckets.
_MOST_LABELS = 20_000
# Not `.*`: OpenSearch 2.19 has a shortcut for that, which fails past a shard's last key.
_EARLIER_WORDS, _GAP, _REST = r"(.+[ '\-])?", r"[^ \-]*[ \-](.*[ '\-])?", ".{0,}"
_ANY_LETTER = r"[^ \-]"
_TOO_COMPLEX = re.compile("determiniz", re.IGNORECASE)
_roots = cache(Roots)


def completions(
    view: View, selection: Selection, prefix: str, fields: Sequence[str], size: int
) -> list[Json]:
    """Returns the matches' commonest tags in which words start as those of `prefix` do.

    If there are none it forgives a typo, and then completes only the last words. The words before
    those narrow the search, and each completion has them as its `q`.
    """
    typed = re.sub(r"\s+", " ", prefix.lower().replace("’", "'")).lstrip()
    if len(typed) > MAX_KEY:
        return []
    matches, words = selection.as_query(view), typed.split(" ")
    count = len(typed.split())
    for start in dict.fromkeys([0, *range(max(count - _LAST_WORDS, 1), count)]):
        before = " ".join(words[:start])
        narrowing = replace(selection, text=before, keys=(), query=None, rule=ALL)
        query = all_of(matches, narrowing.as_query(view))
        if start and not view.count_up_to(1, query):
            continue
        is_narrowed = bool(start or selection.keys or selection.is_ranked)
        if found := _first_found(view, query, " ".join(words[start:]), fields, size, is_narrowed):
            return [each | {"q": before} for each in found]
    return []


def _first_found(
    view: View, query: Json, typed: str, fields: Sequence[str], size: int, is_narrowed: bool
) -> list[Json]:
    """Returns the completions of some words, or else those of the words with a typo.

    To read all of a large index's keys is slow. It is done only for the words as they were typed,
    and for several words only when nothing else is left.
    """
    if not (patterns := list(_patterns(view, typed))):
        return []
    exact, *typos = patterns
    among_common = partial(_among_common, view, query, fields, size, is_narrowed)
    among_all = partial(_among_all, view, query, fields, size)
    if (found := among_common(exact)) is None:
        return next(filter(None, map(among_all, patterns)), [])
    if len(found) >= (size if is_narrowed else 1):
        return found
    mistyped = filter(None, map(among_common, typos))
    if is_narrowed or " " not in typed:
        return among_all(exact) or next(mistyped, [])
    likely = _among_likely(view, query, fields, size, exact, typed.split(" ")[:-1])
    return likely or next(mistyped, []) or among_all(exact)


def _patterns(view: View, typed: str) -> Iterator[str]:
    """Yields a pattern for the typed words in their order, and then one for a typo in each."""
    words, roots = re.split("[ -]", typed), _roots(view.profile.options.languages)
    if len(words) > _MOST_WORDS:
        return
    exact = [f"({'|'.join(map(_literal, sorted(roots[word])))})" if word else "" for word in words]
    yield _EARLIER_WORDS + _GAP.join(exact) + _REST
    for at, word in reversed(list(enumerate(words))):
        if len(word) in _TYPO_LENGTHS and word.isalpha():
            mistyped = [*exact[:at], _with_typo(word), *exact[at + 1 :]]
            yield _EARLIER_WORDS + _GAP.join(mistyped) + _REST


def _with_typo(word: str) -> str:
    """Returns a pattern for the word with one letter wrong, extra or missing, or two swapped."""
    if len(word) == 1:
        return ""  # Whatever follows the other letters will do.
    first, second, rest = word[0], word[1], word[2:]
    here = f"({_ANY_LETTER}{first}?)?{second}{rest}|{second}{first}{rest}"
    return f"({first}{_with_typo(word[1:])}|{here})"


def _literal(text: str) -> str:
    """Returns a pattern that matches the text, with "oe" also matching "œ".

    Only signs are escaped, as a backslash before a letter would make it a class.
    """
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text).replace("oe", "(oe|œ)")


def _among_common(
    view: View, query: Json, fields: Sequence[str], size: int, is_narrowed: bool, pattern: str
) -> list[Json] | None:
    """Returns `_among_all` for a large index's commonest keys alone, or None for a small index."""
    matches, most = re.compile(pattern).fullmatch, _MOST_COUNTED if is_narrowed else 2 * size
    values = {}
    for field in fields:
        if field in (SUBJECTS, THEME):
            values[field] = _labelled_so(view, field, pattern)
        elif (keys := common_keys(view, field)) is not None:
            values[field] = list(islice(filter(matches, keys), most))
        else:
            return None
    return _commonest_of(view, query, values, size)


def _among_likely(
    view: View, query: Json, fields: Sequence[str], size: int, pattern: str, words: list[str]
) -> list[Json]:
    """Returns `_among_all` for the keys that the engine finds without reading every key.

    Those start with the first typed word, or belong to documents whose text has the whole `words`.
    """
    keyed = [field for field in fields if field not in (SUBJECTS, THEME)]
    if len(pattern) > _LONGEST_PATTERN or not (keyed and view.fields.count):
        return []

    def listing(include: str, **options: str) -> Json:
        terms = {"include": include, "size": 2 * size, **options}
        return {f: {"terms": terms | {"field": tag_fields.path(view, f)}} for f in keyed}

    in_text = all_of(query, *map(view.fields.has_word, words))
    by_document = listing(pattern, execution_hint="map")
    answers = [
        _unless_too_complex(view, query, aggs=listing(pattern.removeprefix(_EARLIER_WORDS))),
        _unless_too_complex(view, in_text, aggs=by_document, terminate_after=_MOST_READ),
    ]
    values = {
        field: {
            *counts.stand_ins(view, field, pattern),
            *(
                bucket["key"]
                for answer in answers
                for bucket in tag_fields.buckets(answer, field)
                if tag_fields.is_shown(view, field, bucket["key"])
            ),
        }
        for field in keyed
    }
    return _commonest_of(view, query, values, size)


def _commonest_of(
    view: View, query: Json, values: Mapping[str, Collection[str]], size: int
) -> list[Json]:
    """Returns those of some fields' values that the most matches have."""
    counted = {}
    for field, listed in values.items():
        by_key = counts.of_keys(view, query, field, listed)
        best = sorted(by_key, key=lambda key: (-by_key[key], key))[:size]
        counted[field] = {key: {"count": by_key[key]} for key in best}
    return _merged(tag_fields.labelled(view, query, counted), list(values), size)


def _unless_too_complex(view: View, query: Json, **body: Any) -> Json:
    """Returns the answer to some aggregations, which is empty if the engine refuses a pattern."""
    try:
        return view.search(query, size=0, **body)
    except (EngineError, UsageError) as error:
        if not _TOO_COMPLEX.search(f"{getattr(error, 'kind', '')} {error}"):
            raise
        return {}


def _among_all(
    view: View, query: Json, fields: Sequence[str], size: int, pattern: str
) -> list[Json]:
    """Returns the matches' commonest tags that match a pattern."""
    if len(pattern) > _LONGEST_PATTERN:
        return []
    keyed = {field: size for field in fields if field not in (SUBJECTS, THEME)}
    aggs: Json = {}
    for field in keyed:
        aggs |= counts.listing(view, field, size, pattern)
    for field in set(fields) - keyed.keys():
        if values := _labelled_so(view, field, pattern):
            aggs[field] = tag_fields.over_keys(view, field, values)
    answer = aggs and _unless_too_complex(view, query, track_total_hits=True, aggs=aggs)
    if not answer:
        return []
    assigned = {
        field: {e["key"]: {"count": e["doc_count"]} for e in tag_fields.buckets(answer, field)}
        for field in aggs.keys() - keyed.keys()
    }
    found = facets.commonest(view, query, keyed, pattern, answer)
    return _merged(found | tag_fields.labelled(view, query, assigned), fields, size)


def _merged(found: Mapping[str, list[Json]], fields: Sequence[str], size: int) -> list[Json]:
    """Returns the commonest of all the fields' tags. Of those with one label, it keeps one."""
    listed: list[Json] = [
        each | {"field": field} for field in fields for each in found.get(field, ())
    ]
    firsts: dict[str, Json] = {}
    for each in sorted(listed, key=lambda each: -each["count"]):
        firsts.setdefault(each["label"].casefold(), each)
    return list(firsts.values())[:size]


def _labelled_so(view: View, field: str, pattern: str) -> list[str]:
    """Returns what documents store for the subjects, or themes, whose labels match a pattern."""
    edits, matches = view.shown.edits, re.compile(pattern).fullmatch
    edited, ids = edits.themes, list(edits.theme_labels)
    if field == SUBJECTS:
        edited, ids = edits.subjects, list(edits.taxonomy.numbers if edits.taxonomy else ())
    ids = [id for id in ids if edited.target(id) == id and matches(edited.label(id).lower())]
    return ids[:_MOST_LABELS] if field == SUBJECTS else view.shown.theme_values(ids)


def fields_to_complete(view: View, named: Sequence[str] | None) -> list[str]:
    """Returns the fields that a caller named, or all. Raises UsageError for one that is lacking."""
    if not named:
        return [KEYPHRASES, *tag_fields.in_use(view)]
    for field in (fields := list(dict.fromkeys(checked_keys("fields", named)))):
        tag_fields.path(view, field)
    return fields
