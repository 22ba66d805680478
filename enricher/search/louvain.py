"""Louvain's communities (Blondel et al. 2008), for the small dense graphs of a page of hits."""

import numpy as np
from numpy.typing import NDArray

_LEAST_GAIN = 1e-12


def communities(links: NDArray[np.float64]) -> list[list[int]]:
    """The nodes of each community. `links` holds the edges' weights, and is symmetric."""
    owners = np.arange(len(links))
    while links.any():
        distinct, moved = np.unique(_moved(links), return_inverse=True)
        if len(distinct) == len(links):
            break
        members = np.eye(len(distinct))[moved]
        links, owners = members.T @ links @ members, moved[owners]
    return [(owners == each).nonzero()[0].tolist() for each in np.unique(owners)]


def _moved(links: NDArray[np.float64]) -> NDArray[np.intp]:
    """Each node's community, once no move of one node raises the modularity."""
    degrees = links.sum(axis=1)
    shares, totals = degrees / degrees.sum(), degrees.copy()
    others = links - np.diag(links.diagonal())
    owners, is_settled = np.arange(len(links)), False
    while not is_settled:
        is_settled = True
        for node, row in enumerate(others):
            current = owners[node]
            totals[current] -= degrees[node]
            gains = np.bincount(owners, row, len(links)) - shares[node] * totals
            best = gains.argmax()
            if gains[best] > gains[current] + _LEAST_GAIN:
                owners[node], is_settled = best, False
            totals[owners[node]] += degrees[node]
    return owners
