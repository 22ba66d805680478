"""The engine's highlighted fragments of a hit, as HTML that is safe to put on a page."""

import html
import re
from dataclasses import replace

from enricher.engine.documents import any_of
from enricher.engine.text_fields import TextFields
from enricher.search import matching
from enricher.search.typed import Typed
from enricher.search.view import View
from enricher.text.clean.markup import has_markup, without_markup
from enricher.text.fields import field_values
from enricher.types import Json

# The most fragments of a field, and about how many characters each has.
_FRAGMENTS, _FRAGMENT_CHARACTERS = 3, 160
# The engine reads each hit's text again, so it is told to stop after this many characters.
_READ_CHARACTERS = 100_000
# The engine puts these around a match. They are for private use, so no escaping changes them.
_OPENING, _CLOSING = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPENING}([^{_OPENING}{_CLOSING}]*){_CLOSING}")
_UNPAIRED = dict.fromkeys(map(ord, (_OPENING, _CLOSING)))
# A fragment can begin or end inside a tag. A ">" after a space, as in "Edit > Copy", ends none.
_CUT_TAG = re.compile(r"""\A(?:[^<>]*["'/]|[^<>\s]*|[^<>]*=[^<>\s]*)>|</?[A-Za-z][^<>]*\Z""")
_TAG = re.compile(r"<[^<>]*>")


def highlighting(view: View, typed: Typed, added: list[str]) -> Json:
    """Returns the `highlight` of a search for the typed text, and the terms that were added."""
    # The engine highlights a whole source, and would match nothing inside a `nested` query.
    fields: TextFields = replace(view.fields, by_path={"": view.fields.names})
    words = matching.telling_words(view, typed.words) or typed.words
    phrases = [*typed.phrases, *(term for term in added if " " in term)]
    phrases += [typed.text] if len(typed.words) > len(words) else []
    words += [term for term in added if " " not in term]
    limit = "max_analyzer_offset" if view.cluster.product == "OpenSearch" else "max_analyzed_offset"
    return {
        "fields": {name: {} for name in fields.names},
        "highlight_query": any_of(
            [fields.match(" ".join(words)), *map(fields.match_phrase, phrases)]
        ),
        "pre_tags": [_OPENING],
        "post_tags": [_CLOSING],
        "number_of_fragments": _FRAGMENTS,
        "fragment_size": _FRAGMENT_CHARACTERS,
        "order": "score",
        limit: _READ_CHARACTERS,
    }


def highlights_of(hit: Json) -> dict[str, list[str]]:
    """Returns a hit's fragments by field. Their only markup is `<mark>` around each match."""
    found = {}
    for name, fragments in hit.get("highlight", {}).items():
        # A multi-field, such as `title.english`, has its parent's text.
        source = hit.get("_source", {})
        values = field_values(source, [name]) or field_values(source, [name.rpartition(".")[0]])
        is_html = any(has_markup(value[:_READ_CHARACTERS]) for value in values)
        texts = map(_as_read, fragments) if is_html else fragments
        if marked := [_escaped(text) for text in texts if _MARKED.search(text)]:
            found[name] = marked
    return found


def _as_read(fragment: str) -> str:
    """Returns a fragment of HTML as a reader would see it."""
    unmarked = _TAG.sub(lambda tag: tag[0].translate(_UNPAIRED), _CUT_TAG.sub("", fragment))
    return without_markup(unmarked, is_shown_html=True)


def _escaped(text: str) -> str:
    marked = _MARKED.sub(r"<mark>\1</mark>", html.escape(" ".join(text.split())))
    return marked.translate(_UNPAIRED)
