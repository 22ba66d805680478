"""Walks a range of sequence numbers in pages of bounded size and bounded cost."""

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, ShardQuery

# A page holds from the first to the largest number of documents, and about this many characters at
# most.
_FIRST_PAGE = 25
_LARGEST_PAGE = 1000
_PAGE_CHARACTERS = 8_000_000


class Pager:
    """Reads one shard's documents in order, and adapts the size of its pages to theirs."""

    def __init__(self, cluster: Cluster, query: ShardQuery) -> None:
        self._cluster = cluster
        self._query = query
        self._size = _FIRST_PAGE
        # The engine visits all of a range to sort it, so asking for all that is left each time
        # would make the walk quadratic.
        self._span = _LARGEST_PAGE

    def read(self, after: int, end: int) -> tuple[list[Document], int]:
        """Returns a page of documents past `after`, and the sequence number it is complete to."""
        through = min(end, after + self._span)
        size, self._size = self._size, _FIRST_PAGE  # The next is small, should this one fail.
        page, complete_to = documents.page(self._cluster, self._query, after, through, size)
        self._size = size
        if complete_to < through:
            self._span = max(2 * (complete_to - after), _LARGEST_PAGE)
        elif through < end:
            self._span *= 2
        return page, complete_to

    def fit(self, count: int, characters: int) -> None:
        """Sizes the next page by the last one's documents."""
        if count:
            affordable = _PAGE_CHARACTERS * count // max(characters, 1)
            self._size = max(2, min(affordable, 4 * self._size, _LARGEST_PAGE))
