"""The graph of nearest neighbours, and its communities."""

import numpy as np
from scipy.sparse import csr_array

from enricher.learning.communities import neighbours
from enricher.learning.communities.louvain import communities
from enricher.learning.communities.neighbours import neighbour_graph


def ring_of_triangles(count):
    ring = np.kron(np.eye(count), np.ones((3, 3))) - np.eye(3 * count)
    for at in range(0, 3 * count, 3):
        ring[at, at - 1] = ring[at - 1, at] = 1
    return csr_array(ring)


def groups(owners):
    return sorted((owners == each).nonzero()[0].tolist() for each in set(owners))


def test_communities_join_what_is_densely_linked():
    found = communities(ring_of_triangles(4))
    assert groups(found) == [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]
    assert groups(communities(csr_array((2, 2)))) == [[0], [1]]


def test_a_higher_resolution_finds_smaller_communities():
    ring = ring_of_triangles(30)
    assert len(groups(communities(ring))) < len(groups(communities(ring, 4))) == 30


def test_a_document_is_linked_to_the_nearest_others_in_any_block(monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK", 2)
    places = np.array([0, 1, 3, 10, 12])
    similar = 1 / (1 + abs(places - places[:, None]))
    links = neighbour_graph(lambda rows: similar[rows].copy(), 5, 1).todok()
    one_way = {pair: weight for pair, weight in links.items() if pair[0] < pair[1]}
    assert one_way == {(0, 1): 2 / 2, (1, 2): 1 / 3, (3, 4): 2 / 3}
