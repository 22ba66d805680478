"""`KeyphraseIndex`: everything that can be done with a tagged index."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from enricher.engine.cluster import Cluster, connect
from enricher.engine.text_fields import semantic_notice
from enricher.enrichment.enrich import enrich, extract_isolated, extractor_for
from enricher.enrichment.output_fields import THEME
from enricher.errors import UsageError
from enricher.ingest.actions import enriched
from enricher.pipeline.state.profiles import Scope
from enricher.search import expansion, facets, tag_fields, themes
from enricher.search.completion import completions, fields_to_complete
from enricher.search.expanding import USUAL, Expanding
from enricher.search.expansion import Expansion
from enricher.search.period_names import AUTO_PERIOD
from enricher.search.results import FACETS, Page, clusters_and_hits, results
from enricher.search.selection import Selection, checked_keys, checked_number, checked_text, select
from enricher.search.similar import like_document, like_text, pasted
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.trends import Counting, trends
from enricher.search.typed import AUTO
from enricher.search.view import View, load_view
from enricher.settings import load_settings
from enricher.types import Json

log = logging.getLogger(__name__)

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

    def _settled(self, view: View, selection: Selection) -> Selection:
        if selection.text and view.fields.semantic and not self._has_warned:
            self._has_warned = True
            log.warning("%s", semantic_notice(view.fields.semantic))
        return selection.settled(view)

    def _run(
        self, view: View, selection: Selection, how: Expanding | None, ask: Callable[[Json], T]
    ) -> tuple[Expansion, T]:
        """The expansion that was used, and what `ask` makes of its query."""
        return expansion.run(view, self._settled(view, selection), how, lambda query, _: ask(query))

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
        match: str = AUTO,
        text: bool = False,
        highlight: bool = True,
        reach: str = USUAL.reach,
        terms: int = USUAL.terms,
        weight: float = USUAL.weight,
    ) -> Json:
        """Finds `total`, `hits` and `facets`; `expansion`, `clusters` and clean `text` if asked."""
        selection, how = (
            select(q, keyphrases, query, filters, match),
            Expanding(reach, terms, weight),
        )
        checked_number("size", size, 0)
        view = self._view()
        page = Page(size, offset, clusters, text, highlight)
        return results(view, self._settled(view, selection), how if expand else None, page)

    def facets(
        self,
        q: str = "",
        *,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        match: str = AUTO,
        size: int = FACETS,
        distinctive: bool = False,
        field: str = KEYPHRASES,
        expand: bool = False,
        reach: str = USUAL.reach,
        terms: int = USUAL.terms,
        weight: float = USUAL.weight,
    ) -> list[Json]:
        """The matches' commonest values of a `field`, or those that set them apart."""
        selection, how = (
            select(q, keyphrases, query, filters, match),
            Expanding(reach, terms, weight),
        )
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
        match: str = AUTO,
        examples: int = EXAMPLES,
    ) -> list[Json]:
        """The matches' themes, each with its `count`, chief `subjects` and some `examples`."""
        selection = select(q, keyphrases, query, filters, match)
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
        match: str = AUTO,
    ) -> list[Json]:
        """The keyphrases that are distinctive of the matches that are tagged with `key`."""
        keys = [*checked_keys(KEYPHRASES, keyphrases), key]
        return self.facets(
            q,
            keyphrases=keys,
            filters=filters,
            query=query,
            match=match,
            size=size,
            distinctive=True,
        )

    def complete(
        self,
        prefix: str,
        *,
        fields: Sequence[str] | None = None,
        size: int = 10,
        q: str = "",
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        match: str = AUTO,
    ) -> list[Json]:
        """The matches' commonest tags that `prefix` could become, each with its `field`."""
        start = checked_text("prefix", prefix)
        selection = select(q, keyphrases, query, filters, match)
        checked_number("size", size, 1)
        view = self._view()
        among = fields_to_complete(view, fields)
        return completions(view, self._settled(view, selection), start, among, size)

    def similar(
        self,
        id: str | None = None,
        *,
        text: str | None = None,
        index: str | None = None,
        size: int = 10,
        q: str = "",
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        match: str = AUTO,
        _tags: Json | None = None,
    ) -> list[Json]:
        """The matches that are most like a document or a `text`, each with what it `shares`.

        `index` is a hit's, where several indices use one id. Our service passes the text's `_tags`.
        """
        if (id is None) == (text is None):
            raise UsageError("Give either a document's id or a text, to find what is like it.")
        selection = select(q, keyphrases, query, filters, match)
        checked_number("size", size, 1)
        view = self._view()
        within = self._settled(view, selection).as_query(view)
        if text is None:
            index = index and checked_text("index", index)
            return like_document(view, checked_text("id", id), index, within, size)
        values = pasted(text)
        tags = _tags or extract_isolated(extractor_for(view.tagging.options), [values])[0].to_json()
        return like_text(view, values, tags, within, size)

    def trends(
        self,
        q: str = "",
        *,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        match: str = AUTO,
        field: str = KEYPHRASES,
        date_field: str | None = None,
        period: str = AUTO_PERIOD,
        size: int = 10,
    ) -> Json:
        """The matches' `values` of a `field` by period, and those that `rose` or `fell`."""
        selection = select(q, keyphrases, query, filters, match)
        asked = Counting(field, date_field, period, checked_number("size", size, 1))
        view = self._view()
        return trends(view, self._settled(view, selection), asked)

    def expand(
        self,
        q: str = "",
        *,
        query: Query | None = None,
        match: str = AUTO,
        reach: str = USUAL.reach,
        terms: int = USUAL.terms,
        weight: float = USUAL.weight,
    ) -> Json:
        """The `terms` that expansion adds, and the whole `query` as Query DSL."""
        selection, how = select(q, (), query, None, match), Expanding(reach, terms, weight)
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
        match: str = AUTO,
        size: int = 100,
    ) -> list[Json]:
        """Groups the best `size` matches; with nothing to rank them by, a sample of that size."""
        return self.clusters_and_hits(
            q, keyphrases=keyphrases, filters=filters, query=query, match=match, size=size
        )[0]

    def clusters_and_hits(
        self,
        q: str,
        *,
        keyphrases: Sequence[str] = (),
        filters: Filters | None = None,
        query: Query | None = None,
        match: str = AUTO,
        size: int,
    ) -> tuple[list[Json], list[Json]]:
        """For our own command, which takes the labels of the clusters' keys from their hits."""
        selection = select(q, keyphrases, query, filters, match)
        checked_number("size", size, 1)
        view = self._view()
        return clusters_and_hits(view, self._settled(view, selection), size)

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
