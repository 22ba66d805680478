"""An engine's hit as callers get it: with labels, and if asked the text that the tagger read."""

import re
from collections.abc import Sequence

from enricher.search.tag_fields import of_hit
from enricher.search.tags import tags_of
from enricher.search.view import View
from enricher.text.clean.markup import has_markup
from enricher.text.clean.notation import GAP
from enricher.text.clean.passages import TITLE_CHARACTERS
from enricher.text.documents import MAX_CHARACTERS, clean_texts
from enricher.text.fields import prose_values
from enricher.types import Json

_TITLE_FIELD = re.compile("title|headline|name$", re.IGNORECASE)
# How many characters of each value are read to find a title, which markup may put far in.
_OPENING = 20_000


def shown(view: View, hit: Json, added: bool, with_text: bool) -> Json:
    """Returns a hit as callers get it. `added` says that only expansion found it."""
    profile, source = view.profile, hit.get("_source", {})
    tags = tags_of(profile, source)
    return (
        {
            "id": hit["_id"],
            "index": hit["_index"],
            "score": hit["_score"],
            "added": added,
            "keyphrases": tags.keys,
            "labels": [
                view.labels(k) or stored for k, stored in zip(tags.keys, tags.labels, strict=True)
            ],
            "source": {
                name: value for name, value in source.items() if name != profile.output.meta
            },
        }
        | of_hit(view, source)
        | (text_of(view, source) if with_text else {})
    )


def title_of(text: Json) -> str:
    """Returns the `title` of a clean text, or else the start of its `passages`."""
    return str(text["title"] or "".join(text["passages"][:1]))[:TITLE_CHARACTERS]


def example(view: View, hit: Json) -> Json:
    """Returns a hit's `id`, `index` and `title`. An address that cleaning cut from it is kept."""
    source = hit.get("_source", {})
    text, values = text_of(view, source, _OPENING), prose_values(source, view.profile.fields)
    if GAP in text["title"] and len(values[0]) < TITLE_CHARACTERS and not has_markup(values[0]):
        text["title"] = " ".join(values[0].split())
    return {"id": hit["_id"], "index": hit["_index"], "title": title_of(text)}


def text_of(view: View, source: Json, most: int | None = None) -> Json:
    """Returns a source's `title` and `passages`, cleaned as they were for tagging.

    Only the first `most` characters of each value are read.
    """
    fields = view.profile.fields
    values = prose_values(source, fields)
    titles = prose_values(source, list(filter(_TITLE_FIELD.search, fields)))
    return clean_text(view, [value[:most] for value in values], may_be_title=values == titles)


def clean_text(view: View, values: Sequence[str], may_be_title: bool = False) -> Json:
    """Returns the `title` and `passages` of some values. One short passage `may_be_title`."""
    (clean,) = clean_texts([values], None, MAX_CHARACTERS)
    passages = clean.without(view.learnt.boilerplate).passages
    is_alone = may_be_title and len(passages) == 1 and len(passages[0]) < TITLE_CHARACTERS
    titled = bool(passages) and (clean.titled or is_alone)
    return {"title": passages[0] if titled else "", "passages": passages[titled:]}
