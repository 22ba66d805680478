"""The indices that the service shows: those with a profile, and no others."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from enricher.app import status
from enricher.engine.cluster import Cluster
from enricher.engine.documents import all_of
from enricher.engine.errors import EngineError
from enricher.enrichment.profile import Profile
from enricher.errors import OutageError, UsageError
from enricher.index import KeyphraseIndex
from enricher.pipeline.state.profiles import NoProfileError, Scope
from enricher.search.view import View, load_view
from enricher.types import Json
from enricher.web.errors import RefusedError, public

# How many names are cached, and for how many seconds a name's profile is.
_MOST_KEPT = 256
_PROFILE_SECONDS = 2


class ServedIndices:
    """The served indices, by name. Every method waits for the engine, so call it from a thread."""

    def __init__(self, connect: Callable[[], Cluster] | None) -> None:
        self._connect = connect
        self._index = lru_cache(_MOST_KEPT)(self._open)
        self._view = lru_cache(_MOST_KEPT)(self._load)
        self._digests: dict[str, str] = {}

    @property
    def cluster(self) -> Cluster:
        if self._connect is None:
            raise RefusedError(
                503,
                "no_cluster",
                "This server only extracts. To search, start it with --url or ENRICHER_URL.",
            )
        return self._connect()

    def _open(self, name: str) -> KeyphraseIndex:
        return KeyphraseIndex.on(self.cluster, name)

    def _load(self, name: str, period: int) -> View:
        return self.latest(name)

    def latest(self, name: str) -> View:
        """A served name's view as it is now. No answer after it comes from an older profile."""
        view = load_view(self.cluster, name)
        profile = view.profile
        if self._digests.setdefault(profile.name, profile.digest) != profile.digest:
            self._digests[profile.name] = profile.digest
            self.forget()
        return view

    def index(self, name: str) -> KeyphraseIndex:
        with _hiding(name):
            return self._index(name)

    def view(self, name: str) -> View:
        with _hiding(name):
            return self._view(name, int(time.monotonic() / _PROFILE_SECONDS))

    def tagging(self, name: str) -> Profile:
        """The profile to try on a caller's text."""
        return self.view(name).tagging

    def storing(self, name: str) -> Profile:
        """The profile for the documents that the name has, or is about to get."""
        return self.view(name).storing

    def document(self, name: str, id: str, index: str | None) -> Json:
        """A document as a hit with its text. A search finds it, so an alias's filter holds."""
        query = all_of({"ids": {"values": [id]}}, {"term": {"_index": index}} if index else None)
        hits: list[Json] = (
            self.index(name).search(query=query, size=1, text=True)["hits"] if id else []
        )
        if not hits:
            raise RefusedError(
                404,
                "no_document",
                f"{name!r} has no document {id[:200]!r}. It may have been deleted.",
            )
        return hits[0]

    def forget(self) -> None:
        """Makes the next requests read their profiles anew."""
        self._index.cache_clear()
        self._view.cache_clear()

    def scopes(self) -> list[Scope]:
        return [s for s in status.scopes(self.cluster) if s.indices and not s.profile.retired]

    def statuses(self, name: str | None = None) -> list[Json]:
        if name:
            with _hiding(name):
                scopes: list[Scope] = [load_view(self.cluster, name)]
        else:
            scopes = [each for each in status.scopes(self.cluster) if not each.profile.retired]
        rows = status.rows(self.cluster, scopes)
        return [row | {"problem": row["problem"] and public(row["problem"])} for row in rows]


def described(name: str, profile: Profile) -> Json:
    return {
        "name": name,
        "fields": profile.fields,
        "target": profile.output.target,
        "written": profile.output.names,
        "method": profile.options.method,
        "languages": profile.options.languages,
    }


@contextmanager
def _hiding(name: str) -> Iterator[None]:
    """Turns every failure to find a name into one 404, which tells nobody what exists."""
    try:
        yield
    except (NoProfileError, UsageError, EngineError) as error:
        # A name too long for the engine, or outside our privileges, is not served either.
        if isinstance(error, EngineError) and not _is_about_the_name(error):
            raise
        raise RefusedError(
            404,
            "no_index",
            f"No index, alias or data stream with a profile is named {name[:200]!r}. "
            "GET /v1/indices lists those that are served; `enricher init INDEX` adds one.",
        ) from None


def _is_about_the_name(error: EngineError) -> bool:
    return not isinstance(error, OutageError) and error.status in (400, 403, 404, 414)
