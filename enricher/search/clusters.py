"""Hits in groups, found as communities of a nearest-neighbour graph."""

from collections import Counter
from collections.abc import Sequence

import networkx
import numpy as np

from enricher.engine.cluster import Json
from enricher.search.tags import Tags, stemmed


def cluster(ids: Sequence[str], tags: Sequence[Tags]) -> list[Json]:
    counts = [
        Counter(s for key in (*t.keys, *t.further) for _, s in stemmed(key, t.language))
        for t in tags
    ]
    columns = {stem: at for at, stem in enumerate(sorted({s for each in counts for s in each}))}
    vectors = np.zeros((len(ids), len(columns)), np.float32)
    for row, each in enumerate(counts):
        vectors[row, [columns[s] for s in each]] = 1 + np.log(list(each.values()))
    vectors *= np.log((1 + len(ids)) / (vectors > 0).sum(axis=0))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    similar = vectors @ vectors.T
    np.fill_diagonal(similar, 0)
    graph = networkx.Graph()
    for row, near in enumerate(np.argsort(-similar, axis=1)[:, :10].tolist()):
        graph.add_weighted_edges_from((row, n, similar[row, n]) for n in near if similar[row, n])
    groups = networkx.community.louvain_communities(graph, seed=0) if graph else []
    found: list[Json] = []
    for group in sorted(map(sorted, groups), key=len, reverse=True):
        common = Counter(key for at in group for key in tags[at].keys).most_common()
        keys = [key for key, _ in common if all(key != each["label"] for each in found)]
        if len(group) > 1 and keys:
            found.append({"label": keys[0], "keyphrases": keys[:3], "ids": [ids[n] for n in group]})
    placed = {id for each in found for id in each["ids"]}
    rest = [id for id in ids if id not in placed]
    return found + [{"label": "other", "keyphrases": [], "ids": rest, "rest": True}] * bool(rest)
