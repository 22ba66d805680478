"""`KeyphraseIndex`: everything that can be done with a tagged index."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from threading import Lock
from typing import Any

from enricher.engine.cluster import Cluster, connect
from enricher.engine.sampling import shuffled
from enricher.enrichment.enrich import enrich
from enricher.errors import UsageError
from enricher.ingest.actions import enriched
from enricher.search import expansion, facets
from enricher.search.fields import semantic_notice
from enricher.search.selection import Selection, checked_number, checked_text, select
from enricher.search.tags import tags_of
from enricher.search.view import View, load_view
from enricher.settings import load_settings
from enricher.types import Json

log = logging.getLogger(__name__)

FACETS = 20
_VIEW_SECONDS = 5

Query = Mapping[str, Any]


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

    def _as_query(self, view: View, selection: Selection) -> Json:
        query = selection.as_query(view)
        if selection.text and view.fields.semantic and not self._has_warned:
            self._has_warned = True
            log.warning("%s", semantic_notice(view.fields.semantic))
        return query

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
        expand: bool = False,
        clusters: bool = False,
        query: Query | None = None,
    ) -> Json:
        """Finds `total`, `hits` and `facets`; `expansion` and `clusters` only if asked for."""
        selection = select(q, keyphrases, query)
        checked_number("size", size, 0)
        view = self._view()
        _check_page(view, size, offset)
        page = {"size": size, "from": offset, "aggs": facets.counting(view, FACETS)}
        widened, answer = expansion.search(
            view, self._as_query(view, selection), expand, track_total_hits=True, **page
        )
        meta = view.profile.output.meta
        hits = answer["hits"]["hits"]
        return {
            "total": answer["hits"]["total"]["value"],
            "hits": [
                {
                    "id": hit["_id"],
                    "score": hit["_score"],
                    "keyphrases": tags.keys,
                    "labels": [
                        view.labels(k) or own for k, own in zip(tags.keys, tags.labels, strict=True)
                    ],
                    "source": {k: v for k, v in hit.get("_source", {}).items() if k != meta},
                }
                for hit in hits
                for tags in [tags_of(view.profile, hit.get("_source", {}))]
            ],
            "facets": facets.counted(view, answer),
            "expansion": widened.listed(),
            "clusters": _clustered(view, hits) if clusters else [],
        }

    def facets(
        self,
        q: str = "",
        *,
        keyphrases: Sequence[str] = (),
        query: Query | None = None,
        size: int = FACETS,
        distinctive: bool = False,
    ) -> list[Json]:
        """The matches' commonest keyphrases, or those that set them apart from the whole."""
        selection = select(q, keyphrases, query)
        checked_number("size", size, 1)
        view = self._view()
        if distinctive:
            return facets.distinctive(view, self._as_query(view, selection), size, selection.keys)
        return facets.commonest(view, self._as_query(view, selection), size)

    def related(self, key: str, *, size: int = FACETS) -> list[Json]:
        """The keyphrases that are distinctive of the documents tagged with `key`."""
        return self.facets(keyphrases=[key], size=size, distinctive=True)

    def complete(self, prefix: str, *, size: int = 10) -> list[Json]:
        """The commonest keyphrases that start with `prefix`."""
        start = checked_text("prefix", prefix)
        return facets.completions(self._view(), start, checked_number("size", size, 1))

    def expand(self, q: str = "", *, query: Query | None = None) -> Json:
        """The `terms` that expansion adds, and the whole `query` as Query DSL."""
        selection = select(q, (), query)
        view = self._view()
        widened = expansion.expand(view, self._as_query(view, selection))
        # The caller may send it under any name.
        bounded = {"bool": {"must": widened.query, "filter": view.alias_filter}}
        return {"terms": widened.listed(), "query": bounded if view.alias_filter else widened.query}

    def clusters(
        self,
        q: str = "",
        *,
        keyphrases: Sequence[str] = (),
        query: Query | None = None,
        size: int = 100,
    ) -> list[Json]:
        """Groups the best `size` matches; with nothing to rank them by, a sample of that size."""
        selection = select(q, keyphrases, query)
        checked_number("size", size, 1)
        view = self._view()
        wanted = self._as_query(view, selection)
        if not (selection.text or selection.query):
            wanted = shuffled(wanted, view.indices)
        answer = view.search(
            wanted,
            size=min(size, view.result_window),
            track_total_hits=False,
            _source=view.profile.read_fields,
        )
        return _clustered(view, answer["hits"]["hits"])

    def enrich(self, source: Mapping[str, Any]) -> Json:
        """The two fields to add to a document before it is indexed."""
        if not isinstance(source, Mapping):
            raise UsageError(f"A document's source is a JSON object, not {source!r:.60}.")
        return enrich(self._view().profile, source)

    def enrich_actions(self, actions: Iterable[Any]) -> Iterator[Any]:
        """The same bulk actions in the same order, with our fields in each whole document."""
        if isinstance(actions, str | bytes | Mapping):
            raise UsageError("enrich_actions takes a stream of actions. Put this in a list.")
        return enriched(self._cluster, actions, self._view)


def _check_page(view: View, size: int, offset: int) -> None:
    checked_number("The offset", offset, 0, view.result_window)
    if offset + size > view.result_window:
        raise UsageError(
            f"The index shows only the first {view.result_window:,} hits "
            "(index.max_result_window). Ask for earlier ones, or narrow the search."
        )


def _clustered(view: View, hits: list[Json]) -> list[Json]:
    from enricher.search.clusters import cluster, member

    profile, sources = view.profile, [(hit["_id"], hit.get("_source", {})) for hit in hits]
    found = cluster(
        [member(profile, id, source, tags_of(profile, source)) for id, source in sources]
    )
    return [
        c | {"label": (c["keyphrases"] and view.labels(c["label"])) or c["label"]} for c in found
    ]
