"""The write that adds our fields to a document, and leaves every other value as it was."""

from functools import cached_property

from enricher.engine import exact, indices, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document
from enricher.engine.indices import Index
from enricher.pipeline.scan.checkpoints import present
from enricher.pipeline.setup import harms, preflight
from enricher.pipeline.state.profiles import UnfitIndexError
from enricher.types import Json


class TagWrites:
    """Makes one batch's writes. It asks about the index only when a document must go whole."""

    def __init__(self, cluster: Cluster, name: str, uuid: str) -> None:
        self._cluster = cluster
        self._named = Index(name, uuid)

    @cached_property
    def index(self) -> Index:
        return present(self._cluster, [self._named])[0]

    @cached_property
    def _mapping(self) -> Json:
        return indices.mapping(self._cluster, self._named.name)

    @cached_property
    def _mapped(self) -> dict[str, Json]:
        return dict(indices.mapped_fields(self._mapping))

    @cached_property
    def harm(self) -> str | None:
        """Why no document of this index may be written whole, if none may."""
        try:
            preflight.check_rewritable(self._cluster, self.index, self._mapping)
        except UnfitIndexError as error:
            return str(error)
        return None

    def of(self, document: Document, fields: Json) -> writes.Write | str:
        """A partial update where that respells no number, or else the whole document.

        Where neither is safe, the reason why the document must be left alone.
        """
        theirs = {name: value for name, value in document.source.items() if name not in fields}
        if not any(exact.respelled(theirs)):
            return writes.update(document, fields)
        # We read no hidden vectors here, and only an update keeps those.
        hidden = harms.hidden_vectors(self.index, self._mapping)
        harm = f"It would lose the vectors of {hidden[0]!r}." if hidden else self.harm
        if not harm:
            return writes.replace(document, document.source | fields)
        for path, number in exact.respelled(theirs):
            if harms.respelling_matters(self._mapped, path, number):
                return (
                    f"An update would respell a number in {path!r}: send it as a string, or tag "
                    f"before indexing. Nor can the document be written whole. {harm}"
                )
        return writes.update(document, fields)
