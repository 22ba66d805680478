"""Louvain's communities (Blondel et al. 2008) of a sparse graph."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Indices

# A move must gain more than this, or rounding could move a node to and fro for ever.
_LEAST_GAIN = 1e-12


def communities(links: csr_array, resolution: float = 1) -> Indices:
    """Returns the number of each node's community. `links` holds symmetric weights.

    A higher `resolution` gives more communities.
    """
    owners = np.arange(links.shape[0])
    while links.count_nonzero():
        distinct, moved = np.unique(_moved(links, resolution), return_inverse=True)
        if len(distinct) == len(moved):
            break
        members = membership(moved)
        links, owners = csr_array(members @ links @ members.T), moved[owners]
    return owners


def membership(owners: Indices) -> csr_array:
    """Returns a row for each community, with 1 for each of its nodes. An owner of -1 is none."""
    (nodes,) = (owners >= 0).nonzero()
    ones = np.ones(len(nodes), np.float32)
    return csr_array((ones, (owners[nodes], nodes)), (owners.max() + 1, len(owners)))


def _moved(links: csr_array, resolution: float) -> list[int]:
    """Returns each node's community, once no move of one node raises the modularity."""
    degrees: list[float] = links.sum(axis=1).tolist()
    scale, totals = resolution / sum(degrees), degrees.copy()
    others, weights = links.indices.tolist(), links.data.tolist()
    bounds = list(pairwise(links.indptr.tolist()))
    owners, is_settled = list(range(len(degrees))), False
    while not is_settled:
        is_settled = True
        for node, (start, end) in enumerate(bounds):
            current, share = owners[node], degrees[node] * scale
            totals[current] -= degrees[node]
            linked = {current: _LEAST_GAIN}
            for other, weight in zip(others[start:end], weights[start:end], strict=True):
                if other != node:
                    linked[owners[other]] = linked.get(owners[other], 0) + weight
            gains = {owner: weight - share * totals[owner] for owner, weight in linked.items()}
            owners[node] = best = max(gains, key=gains.__getitem__)
            totals[best] += degrees[node]
            is_settled &= best == current
    return owners
