"""`KeyphraseIndex`: everything that can be done with a tagged index."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from enricher.engine.cluster import Cluster, connect
from enricher.engine.sampling import shuffled
from enricher.engine.text_fields import semantic_notice
from enricher.enrichment.enrich import enrich
from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.errors import UsageError
from enricher.ingest.actions import enriched
from enricher.options import MAX_THEMES
from enricher.pipeline.state.profiles import Scope
from enricher.search import counts, expansion, facets, tag_fields, themes
from enricher.search.expanding import USUAL, Expanding
from enricher.search.expansion import Expansion
from enricher.search.hits import shown
from enricher.search.selection import Selection, checked_keys, checked_number, checked_text, select
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.tags import tags_of
from enricher.search.view import View, load_view
from enricher.settings import load_settings
from enricher.types import Json

log = logging.getLogger(__name__)

# How many values a facet lists by default.
FACETS = 20
# Subjects come with their ancestors, so a tree needs more.
_TREE = 200
# How many documents of each theme are shown by default, and at most.
EXAMPLES, MAX_EXAMPLES = 3, 20
# The seconds for which the profile and the list of indices are used before being read again.
_VIEW_SECONDS = 5

Query = Mapping[str, Any]
Filters = Mapping[str, Sequence[str]]
T = TypeVar("T")


class KeyphraseIndex:
    """An index, alias, pattern or data stream that has a profile. Safe to share between threads.

    `settings` are those of the command line, which the environment and `enricher.toml` also set.
    Raises `NoProfileError` if `init` has not been run, and its subclass `NoIndexError` if nothing
    has the name; so does any method, once that becomes true.
    """

    def __init__(self, name: str, *, url: str | None = None, **settings: Any) -> None:
        self._open(connect(load_settings(url=url, **settings)), name)

    @classmethod
    def on(cls, cluster: Cluster, name: str) -> "KeyphraseIndex":
        """Opens an index on a connection that our own services share."""
        index = cls.__new__(cls)
        index._open(cluster, name)
        return index

    def _open(self, cluster: Cluster, name: str) -> None:
        self.name = checked_text("The index's name", name)
        self._cluster = cluster
        self._lock = Lock()
        self._loaded = (time.monotonic(), load_view(cluster, name))
        self._has_warned = False

    def _view(self) -> View:
        with self._lock:
            if time.monotonic() - self._loaded[0] > _VIEW_SECONDS:
                self._loaded = (time.monotonic(), load_view(self._cluster, self.name))
            return self._loaded[1]

    def _run(
        self, view: View, selection: Selection, how: Expanding | None, ask: Callable[[Json], T]
    ) -> tuple[Expansion, T]:
        """The expansion that was used, and what `ask` makes of its query."""
        if selection.text and view.fields.semantic and not self._has_warned:
            self._has_warned = True
            log.warning("%s", semantic_notice(view.fields.semantic))
        return expansion.run(view, selection, how, ask)

    @property
    def source_fields(self) -> tuple[str, ...]:
        """The fields that the profile reads its text from."""
        return self._view().profile.fields

    def search(
        self,
        q: str = "",
        *,
        size: int = 10,
        offset: int = 0,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        expand: bool = False,
        clusters: bool = False,
        query: Query | None = None,
        text: bool = False,
        reach: str = USUAL.reach,
        terms: int = USUAL.terms,
        weight: float = USUAL.weight,
    ) -> Json:
        """Finds `total`, `hits` and `facets`; `expansion`, `clusters` and clean `text` if asked."""
        selection, how = select(q, keyphrases, query, filters), Expanding(reach, terms, weight)
        checked_number("size", size, 0)
        view = self._view()
        _check_page(view, size, offset)
        sizes = {
            field: {SUBJECTS: _TREE, THEME: MAX_THEMES}.get(field, FACETS)
            for field in (KEYPHRASES, *tag_fields.in_use(view))
        }
        page: Json = {"size": size, "from": offset, "aggs": {}}
        for field, most in sizes.items():
            page["aggs"] |= counts.listing(view, field, most)

        def ask(wanted: Json) -> tuple[Json, dict[str, list[Json]]]:
            order = _fairly(view, selection, wanted) if clusters else wanted
            answer = view.search(order, track_total_hits=True, **page)
            return answer, facets.commonest(view, wanted, sizes, answer=answer)

        widened, (answer, counted) = self._run(view, selection, how if expand else None, ask)
        hits = answer["hits"]["hits"]
        shown_hits = [shown(view, hit, widened.has_added(hit), text) for hit in hits]
        return {
            "total": answer["hits"]["total"]["value"],
            "hits": shown_hits,
            "facets": tag_fields.labelled_as(shown_hits, counted.pop(KEYPHRASES)),
            "expansion": widened.listed(),
            "clusters": _clustered(view, hits, shown_hits) if clusters else [],
        } | counted

    def facets(
        self,
        q: str = "",
        *,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        size: int = FACETS,
        distinctive: bool = False,
        field: str = KEYPHRASES,
        expand: bool = False,
        reach: str = USUAL.reach,
        terms: int = USUAL.terms,
        weight: float = USUAL.weight,
    ) -> list[Json]:
        """The matches' commonest values of a `field`, or those that set them apart."""
        selection, how = select(q, keyphrases, query, filters), Expanding(reach, terms, weight)
        checked_number("size", size, 1)
        view = self._view()
        tag_fields.path(view, field)  # It refuses a field that the profile lacks.

        def ask(wanted: Json) -> list[Json]:
            if distinctive:
                return facets.distinctive(view, wanted, size, field, selection.keys)
            return facets.commonest(view, wanted, {field: size})[field]

        return self._run(view, selection, how if expand else None, ask)[1]

    def themes(
        self,
        q: str = "",
        *,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        examples: int = EXAMPLES,
    ) -> list[Json]:
        """The matches' themes, each with its `count`, chief `subjects` and some `examples`."""
        selection = select(q, keyphrases, query, filters)
        checked_number("examples", examples, 0, MAX_EXAMPLES)
        view = self._view()
        tag_fields.path(view, THEME)  # It refuses a profile that has no themes.
        describe = partial(themes.described, view, examples=examples)
        return self._run(view, selection, None, describe)[1]

    def related(
        self,
        key: str,
        *,
        size: int = FACETS,
        q: str = "",
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
    ) -> list[Json]:
        """The keyphrases that are distinctive of the matches that are tagged with `key`."""
        keys = [*checked_keys(KEYPHRASES, keyphrases), key]
        return self.facets(
            q, keyphrases=keys, filters=filters, query=query, size=size, distinctive=True
        )

    def complete(
        self,
        prefix: str,
        *,
        size: int = 10,
        q: str = "",
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
    ) -> list[Json]:
        """The matches' commonest keyphrases that have `prefix` at the start of a word."""
        start, selection = checked_text("prefix", prefix), select(q, keyphrases, query, filters)
        checked_number("size", size, 1)
        view = self._view()
        return facets.completions(view, selection.as_query(view), start, size)

    def expand(
        self,
        q: str = "",
        *,
        query: Query | None = None,
        reach: str = USUAL.reach,
        terms: int = USUAL.terms,
        weight: float = USUAL.weight,
    ) -> Json:
        """The `terms` that expansion adds, and the whole `query` as Query DSL."""
        selection, how = select(q, (), query), Expanding(reach, terms, weight)
        view = self._view()
        widened, expanded = self._run(view, selection, how, dict)
        # The caller may send it under any name.
        bounded = {"bool": {"must": expanded, "filter": view.alias_filter}}
        return {"terms": widened.listed(), "query": bounded if view.alias_filter else expanded}

    def clusters(
        self,
        q: str = "",
        *,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        size: int = 100,
    ) -> list[Json]:
        """Groups the best `size` matches; with nothing to rank them by, a sample of that size."""
        return self.clusters_and_hits(
            q, keyphrases=keyphrases, filters=filters, query=query, size=size
        )[0]

    def clusters_and_hits(
        self,
        q: str,
        *,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        size: int,
    ) -> tuple[list[Json], list[Json]]:
        """For our own command, which takes the labels of the clusters' keys from their hits."""
        selection = select(q, keyphrases, query, filters)
        checked_number("size", size, 1)
        view = self._view()
        _, wanted = self._run(view, selection, None, partial(_fairly, view, selection))
        answer = view.search(
            wanted,
            size=min(size, view.result_window),
            track_total_hits=False,
            _source=view.profile.read_fields,
        )
        hits = answer["hits"]["hits"]
        shown_hits = [shown(view, hit, False, False) for hit in hits]
        return _clustered(view, hits, shown_hits), shown_hits

    def enrich(self, source: Mapping[str, Any]) -> Json:
        """Our fields, to add to a document before it is indexed."""
        if not isinstance(source, Mapping):
            raise UsageError(f"A document's source is a JSON object, not {source!r:.60}.")
        return enrich(self._view().storing, source)

    def enrich_actions(self, actions: Iterable[Any]) -> Iterator[Any]:
        """The same bulk actions in the same order, with our fields in each whole document."""
        if isinstance(actions, str | bytes | Mapping):
            raise UsageError("enrich_actions takes a stream of actions. Put this in a list.")
        return enriched(self._cluster, actions, self._storing_scope)

    def _storing_scope(self) -> Scope:
        view = self._view()
        return Scope(view.name, view.storing, view.indices)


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
