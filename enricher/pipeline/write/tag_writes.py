"""The write that changes our fields in a document, and leaves every other value as it was."""

from functools import cached_property

from enricher.engine import exact, rewrites, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document
from enricher.engine.indices import Index
from enricher.engine.mappings import mapped_fields, read_mapping
from enricher.enrichment.profile import Profile
from enricher.pipeline.setup import harms, preflight
from enricher.pipeline.state.profiles import UnfitIndexError
from enricher.pipeline.write.retry import AnyWrite
from enricher.types import Json


class TagWrites:
    """Makes the writes for documents that were just read. Raises UnfitIndexError if none is safe.

    It reads the mapping after them, so that it knows every field that they have.
    """

    def __init__(self, cluster: Cluster, profile: Profile, index: Index) -> None:
        self._cluster = cluster
        self._index = index
        self._mapping = read_mapping(cluster, index.name)
        preflight.check(profile, index, self._mapping)
        self._keeps_versions = preflight.keeps_versions(profile, index, self._mapping)
        if self._keeps_versions and preflight.must_delete(profile, index):
            writes.probe(cluster, index.name, deletes=True)

    def of(self, document: Document, fields: Json) -> AnyWrite | str:
        """Returns the write that stores the fields, or the reason why none would be safe."""
        if self._keeps_versions:
            return rewrites.rewrite(document, document.source | fields)
        theirs = {name: value for name, value in document.source.items() if name not in fields}
        respelled = list(exact.respelled(exact.dumps(theirs, document.source)))
        if respelled and not self._harm:
            return writes.replace(document, document.source | fields)
        for path, number in respelled:
            if harms.respelling_matters(self._mapped, path, number):
                return (
                    f"An update would respell a number in {path!r}: send it as a string, or tag "
                    f"before indexing. Nor can the document be written whole. {self._harm}"
                )
        return writes.update(document, fields)

    @cached_property
    def _mapped(self) -> dict[str, Json]:
        return dict(mapped_fields(self._mapping))

    @cached_property
    def _harm(self) -> str | None:
        """Why no document of this index may be written whole, if none may."""
        # We read no hidden vectors here, and only an update keeps those.
        if hidden := harms.hidden_vectors(self._index, self._mapping):
            return f"It would lose the vectors of {hidden[0]!r}."
        return harm_of_rewrites(self._cluster, self._index, self._mapping)


def harm_of_rewrites(cluster: Cluster, index: Index, mapping: Json) -> str | None:
    """Returns why no document of the index may be written whole, or None if they may."""
    try:
        preflight.check_rewritable(cluster, index, mapping)
    except UnfitIndexError as error:
        return str(error)
    return None
