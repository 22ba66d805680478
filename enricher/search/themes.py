"""Each theme of a result set, with its chief subjects and some of its documents."""

from enricher.engine.documents import all_of
from enricher.engine.sampling import shuffled
from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.options import MAX_THEMES
from enricher.search import facets, tag_fields
from enricher.search.hits import example
from enricher.search.view import View
from enricher.types import Json

# How many subjects are listed for a theme.
_CHIEF_SUBJECTS = 5
# The examples are the surest members among this many times as many, drawn at random.
_DRAWN_FOR_EACH = 5


def described(view: View, query: Json, examples: int) -> list[Json]:
    """Returns the matches' themes, the largest first."""
    counted = facets.commonest(view, query, {THEME: MAX_THEMES})[THEME]
    return [
        {"id": each["key"], "label": each["label"], "count": each["count"]}
        | _members(view, all_of(query, tag_fields.filter_for(view, THEME, each["key"])), examples)
        for each in counted
    ]


def _members(view: View, members: Json, examples: int) -> Json:
    """Returns the `subjects` and the `examples` of one theme's documents."""
    subjects = []
    if SUBJECTS in tag_fields.in_use(view):
        subjects = facets.commonest(view, members, {SUBJECTS: _CHIEF_SUBJECTS})[SUBJECTS]
    output = view.profile.output
    answer = view.search(
        shuffled(members, view.indices),
        size=min(examples * _DRAWN_FOR_EACH, view.result_window),
        track_total_hits=False,
        _source=[*view.profile.fields, output.meta],
    )

    def sureness(hit: Json) -> float:
        theme = output.stored_meta(hit.get("_source", {})).get(THEME)
        score = theme.get("score") if isinstance(theme, dict) else None
        return score if isinstance(score, int | float) else 0

    return {
        "subjects": [{"id": e["key"], "label": e["label"], "count": e["count"]} for e in subjects],
        "examples": [
            example(view, hit)
            for hit in sorted(answer["hits"]["hits"], key=sureness, reverse=True)[:examples]
        ],
    }
