"""Finds one language's themes: the communities among its documents, and their centres."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from enricher.arrays import Floats, Indices, runs_of
from enricher.learning.communities.louvain import communities, membership
from enricher.learning.communities.neighbours import neighbour_graph
from enricher.subjects.themes.centres import NO_THEME, Centres, Middles, Vectors, view_weights
from enricher.subjects.themes.stored import as_stored
from enricher.subjects.themes.terms import Terms
from enricher.subjects.themes.vectors import TermTable, apart_from, term_vectors, unit
from enricher.text.vectors import WordVectors

# The fewest documents that make a theme.
LEAST_MEMBERS = 5
# A term is in the table if this many documents hold it, so that none gives one document away.
_LEAST_HOLDERS = 2
# A theme's centre keeps this many terms.
_TERMS_PER_THEME = 400
# The terms are reduced to this many dimensions, which is usual for latent semantic analysis.
_DIMENSIONS = 100
# How many neighbours a short text has, and a long one. The nearest to a long text tell the same
# story, so it must reach further to find its theme. Chosen from a few on the labelled sets.
_NEIGHBOURS_OF_SHORT, _NEIGHBOURS_OF_LONG = 12, 35
# A small sample gets one neighbour for this many documents, or it would be one community.
_DOCUMENTS_PER_NEIGHBOUR = 25
# A link counts this many times if earlier learning gave both its documents one theme.
_LOYALTY = 2
# The resolutions that are tried in turn, until there are as many communities as a user wants.
_RESOLUTIONS = (1, 1.5, 2.5, 4, 8, 16, 32)
# Two centres that are this alike are one theme's. Football's and rugby's reach 0.5.
_TWINS = 0.6
# A document needs this share of the evidence that the median document has for its theme, but never
# more than this. Then a few in a hundred have no theme, as have most texts on another matter.
_LEAST_SHARE_OF_USUAL, _AMPLE = 0.3, 0.2
# The word vectors of this many documents are held at once.
_BLOCK = 200


def term_table(terms: Terms, most: int) -> TermTable:
    """Returns the table of the commonest terms, at `most` so many."""
    checksums, holders = np.unique(terms.checksums, return_counts=True)
    kept = np.argsort(-holders, kind="stable")[: min(most, (holders >= _LEAST_HOLDERS).sum())]
    kept.sort()
    return TermTable(len(terms.bounds) - 1, checksums[kept], holders[kept].astype(np.uint16))


def sample_vectors(
    terms: Terms, table: TermTable, word_vectors: WordVectors | None, encoded: Floats
) -> Vectors:
    """Returns the vectors of many documents, as they would be when each is tagged."""
    blocks = [
        term_vectors(terms.documents(start, start + _BLOCK), table, word_vectors)
        for start in range(0, len(encoded), _BLOCK)
    ]
    of_terms, of_words = zip(*blocks, strict=True)
    return Vectors(csr_array(vstack(of_terms)), np.vstack(of_words), encoded)


def links_of(points: Floats, earlier: Indices, is_short: bool, least: int) -> csr_array:
    """Returns the links between neighbours, for at `least` so many communities.

    `earlier` has each document's theme by earlier learning, which decides where the case is close.
    """
    size = len(points)
    room = max(LEAST_MEMBERS - 1, size // max(least, _DOCUMENTS_PER_NEIGHBOUR))
    neighbours = min(room, _NEIGHBOURS_OF_SHORT if is_short else _NEIGHBOURS_OF_LONG)
    links = neighbour_graph(lambda rows: points[rows] @ points.T, size, neighbours)
    own, other = earlier[runs_of(links.indptr)], earlier[links.indices]
    links.data[(own == other) & (own != NO_THEME)] *= _LOYALTY
    return links


def divide(links: csr_array, points: Floats, least: int, most: int) -> Indices:
    """Returns each document's community, or `NO_THEME`. It seeks from `least` to `most`."""
    tried = []
    for resolution in _RESOLUTIONS:
        tried.append(without_small(communities(links, resolution)))
        if tried[-1].max() + 1 >= least:
            break
    owners = max(tried, key=np.max)
    while owners.max() >= most:
        owners = _with_one_merged(owners, points)
    return owners


def without_twins(owners: Indices, vectors: Vectors, table: TermTable) -> Indices:
    """Returns the owners, with the communities joined that are one theme.

    A graph of neighbours divides even a group of like documents, where chance has left it thin.
    """
    while owners.max() > 0:
        centres = centres_of(owners, vectors, table)
        views = (centres.terms.T, centres.words.themes, centres.encoded.themes)
        weighted = zip(views, view_weights(vectors), strict=True)
        alike = np.triu(np.sum([weight * view @ view.T for view, weight in weighted], axis=0), 1)
        if alike.max() < _TWINS:
            break
        kept, merged = np.unravel_index(alike.argmax(), alike.shape)
        owners = without_small(np.where(owners == merged, kept, owners))
    return owners


def without_small(owners: Indices) -> Indices:
    """Returns the communities that are large enough, numbered from the largest."""
    sizes = np.bincount(owners + 1)
    sizes[0] = 0
    numbers = np.argsort(-sizes, kind="stable").argsort()
    return np.where(sizes >= LEAST_MEMBERS, numbers, NO_THEME)[owners + 1]


def centres_of(owners: Indices, vectors: Vectors, table: TermTable) -> Centres:
    """Returns the centres of the communities, as a profile will hold them."""
    members = membership(owners)
    terms: Floats = (members @ vectors.terms).toarray()
    np.put_along_axis(terms, np.argsort(-terms, kind="stable")[:, _TERMS_PER_THEME:], 0, axis=1)
    words, encoded = (
        Middles(view.mean(axis=0), unit(members @ apart_from(view.mean(axis=0), view)))
        for view in (vectors.words, vectors.encoded)
    )
    centres = as_stored(Centres(table, unit(terms).T, words, encoded))
    usual = (
        np.median(centres.nearest(each)[2])
        for each in (vectors._replace(encoded=vectors.encoded[:, :0]), vectors)
    )
    floors = np.clip([_LEAST_SHARE_OF_USUAL * float(each) for each in usual], 0, _AMPLE).round(4)
    return replace(centres, floors=tuple(floors.tolist()))


def points_of(vectors: Vectors) -> Floats:
    """Returns one dense vector for each document, of all the views that count."""
    dense = (apart_from(view.mean(axis=0), view) for view in (vectors.words, vectors.encoded))
    views = zip((unit(_latent(vectors.terms)), *dense), view_weights(vectors), strict=True)
    return np.hstack([view * weight**0.5 for view, weight in views if weight], dtype=np.float32)


def _latent(terms: csr_array) -> Floats:
    """Returns the rows in their chief dimensions, by a randomised SVD (Halko et al. 2011).

    Unlike SciPy's solvers, it takes a matrix of any shape and rank, and always ends.
    """
    basis = np.random.default_rng(0).standard_normal((terms.shape[0], _DIMENSIONS + 20), np.float32)
    for _ in range(6):
        basis = np.linalg.qr(terms @ (terms.T @ basis)).Q
    reduced = terms.T @ basis
    _, directions = np.linalg.eigh(reduced.T @ reduced)
    latent: Floats = terms @ unit((reduced @ directions[:, -_DIMENSIONS:]).T).T
    return latent


def _with_one_merged(owners: Indices, points: Floats) -> Indices:
    """Returns the owners with the two closest communities joined, by Ward's measure."""
    members = membership(owners)
    sizes = members.sum(axis=1)
    means = (members @ points) / sizes[:, None]
    products = means @ means.T
    distances = products.diagonal() + products.diagonal()[:, None] - 2 * products
    costs = distances / (1 / sizes + 1 / sizes[:, None])
    np.fill_diagonal(costs, np.inf)
    kept, merged = np.unravel_index(costs.argmin(), costs.shape)
    return without_small(np.where(owners == merged, kept, owners))
