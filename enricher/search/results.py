"""A page of results: the hits with their facets, and if asked their clusters."""

from typing import NamedTuple

from enricher.engine.sampling import shuffled
from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.errors import UsageError
from enricher.options import MAX_THEMES
from enricher.search import counts, expansion, facets, tag_fields
from enricher.search.expanding import Expanding
from enricher.search.highlights import highlighting, highlights_of
from enricher.search.hits import shown
from enricher.search.selection import Selection, checked_number
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.tags import tags_of
from enricher.search.view import View
from enricher.types import Json

# How many values a facet lists by default.
FACETS = 20
# Subjects come with their ancestors, so a tree needs more.
_TREE = 200


class Page(NamedTuple):
    """Which hits to give, and whether with their `clusters`, clean `text` and `highlights`."""

    size: int
    offset: int
    clusters: bool
    text: bool
    highlights: bool


def results(view: View, selection: Selection, how: Expanding | None, page: Page) -> Json:
    """Returns the answer to a search for a selection that is `settled`."""
    _check_page(view, page.size, page.offset)
    sizes = {
        field: {SUBJECTS: _TREE, THEME: MAX_THEMES}.get(field, FACETS)
        for field in (KEYPHRASES, *tag_fields.in_use(view))
    }
    body: Json = {"size": page.size, "from": page.offset, "track_total_hits": True, "aggs": {}}
    for field, most in sizes.items():
        body["aggs"] |= counts.listing(view, field, most)

    def ask(wanted: Json, added: list[str]) -> tuple[Json, dict[str, list[Json]]]:
        order = _fairly(view, selection, wanted) if page.clusters else wanted
        is_marked = page.highlights and page.size and selection.text
        marks = {"highlight": highlighting(view, selection.typed, added)} if is_marked else {}
        answer = view.search(order, None, **body, **marks)
        return answer, facets.commonest(view, wanted, sizes, answer=answer)

    widened, (answer, counted) = expansion.run(view, selection, how, ask)
    hits = answer["hits"]["hits"]
    shown_hits = [
        shown(view, hit, widened.has_added(hit), page.text)
        | ({"highlights": highlights_of(hit)} if page.highlights else {})
        for hit in hits
    ]
    return {
        "total": answer["hits"]["total"]["value"],
        "match": selection.rule,
        "fell_back": selection.fell_back,
        "hits": shown_hits,
        "facets": tag_fields.labelled_as(shown_hits, counted.pop(KEYPHRASES)),
        "expansion": widened.listed(),
        "clusters": _clustered(view, hits, shown_hits) if page.clusters else [],
    } | counted


def clusters_and_hits(view: View, selection: Selection, size: int) -> tuple[list[Json], list[Json]]:
    """Returns the clusters of the best `size` matches, and those hits."""
    answer = view.search(
        _fairly(view, selection, selection.best_first(view, selection.as_query(view))),
        size=min(size, view.result_window),
        track_total_hits=False,
        _source=view.profile.read_fields,
    )
    hits = answer["hits"]["hits"]
    shown_hits = [shown(view, hit, False, False) for hit in hits]
    return _clustered(view, hits, shown_hits), shown_hits


def _check_page(view: View, size: int, offset: int) -> None:
    checked_number("The offset", offset, 0, view.result_window)
    if offset + size > view.result_window:
        raise UsageError(
            f"The index shows only the first {view.result_window:,} hits "
            "(index.max_result_window). Ask for earlier ones, or narrow the search."
        )


def _fairly(view: View, selection: Selection, query: Json) -> Json:
    """Returns the query, in random order if it has nothing to rank by.

    The first hits would otherwise be the oldest, and only a sample speaks for all.
    """
    return query if selection.is_ranked else shuffled(query, view.indices)


def _clustered(view: View, hits: list[Json], shown_hits: list[Json]) -> list[Json]:
    """Returns the hits' clusters, and gives each shown hit the number of its `cluster`.

    Hits are told apart by their places, as two indices can use one id.
    """
    from enricher.search.clusters import cluster, member

    profile, labels = view.profile, tag_fields.hits_labels(shown_hits)
    sources = enumerate(hit.get("_source", {}) for hit in hits)
    groups = cluster(
        [member(profile, str(at), group, tags_of(profile, group)) for at, group in sources],
        profile.options.encoder,
    )
    for number, group in enumerate(groups):
        members = [shown_hits[int(at)] for at in group["ids"]]
        for hit in members:
            hit["cluster"] = number
        group["ids"] = [hit["id"] for hit in members]
        group["label"] = labels[group["label"]] if group["keyphrases"] else group["label"]
    return groups
