"""Hits in groups: the communities of their nearest-neighbour graph, labelled by keyphrases."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import networkx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from enricher.enrichment.profile import TaggingConfig
from enricher.extraction.lexicon.grammar import grammar_for
from enricher.search.labels import labels
from enricher.search.tags import Tags, stemmed, stems
from enricher.text.fields import prose_values
from enricher.types import Json

NEIGHBOURS = 15
OPENING_CHARACTERS = 3000
REST_LABEL = "other"

# With more neighbours than a subject has hits, a short page would be one community.
_HITS_PER_NEIGHBOUR = 6
_FEWEST_NEIGHBOURS = 2
_MARKUP = re.compile(r"<[^<>]*>|&#?\w+;")
_WORD = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    tags: Tags
    opening: str


def member(config: TaggingConfig, id: str, source: Json, tags: Tags) -> Member:
    values = (value[:OPENING_CHARACTERS] for value in prose_values(source, config.fields))
    return Member(id, tags, " ".join(values)[:OPENING_CHARACTERS])


def cluster(members: Sequence[Member]) -> list[Json]:
    """The clusters, largest first, with ids in the order given; then the rest, if any."""
    groups = [group for group in _communities(members) if len(group) > 1]
    groups.sort(key=lambda group: (-len(group), group))
    named = labels(groups, [each.tags for each in members])
    kept = [(group, keys) for group, keys in zip(groups, named, strict=True) if keys]
    found: list[Json] = [
        {"label": keys[0], "keyphrases": keys, "ids": [members[at].id for at in group]}
        for group, keys in kept
    ]
    placed = {at for group, _ in kept for at in group}
    if rest := [each.id for at, each in enumerate(members) if at not in placed]:
        found.append({"label": REST_LABEL, "keyphrases": [], "ids": rest, "rest": True})
    return found


def _communities(members: Sequence[Member]) -> list[list[int]]:
    counts = list(map(_stem_counts, members))
    if not any(counts):
        return []
    similar = _similarities(counts)
    most = min(NEIGHBOURS, max(_FEWEST_NEIGHBOURS, len(members) // _HITS_PER_NEIGHBOUR))
    nearest = np.argsort(-similar, axis=1, kind="stable")[:, :most]
    links = np.zeros_like(similar)
    np.put_along_axis(links, nearest, np.take_along_axis(similar, nearest, axis=1), axis=1)
    # Neighbours of each other count twice.
    links = np.triu(links + links.T)
    rows, columns = links.nonzero()
    if not len(rows):
        return []
    graph = networkx.Graph()
    edges = zip(rows.tolist(), columns.tolist(), links[rows, columns].tolist(), strict=True)
    graph.add_weighted_edges_from(edges)
    return [sorted(group) for group in networkx.community.louvain_communities(graph, seed=0)]


def _stem_counts(member: Member) -> Counter[str]:
    """The stems of the tags and of the opening: tags alone share too few to link documents."""
    tags = member.tags
    never = grammar_for(tags.language).never
    written = _WORD.findall(_MARKUP.sub(" ", member.opening).lower())
    counts = Counter(stems([word for word in written if word not in never], tags.language))
    keys = (*tags.keys, *tags.further)
    counts.update(stem for key in keys for _, stem in stemmed(key, tags.language))
    return counts


def _similarities(counts: Sequence[Counter[str]]) -> NDArray[np.float64]:
    """Cosines of sublinear TF-IDF vectors, with document frequencies from these hits alone."""
    numbers: dict[str, int] = {}
    columns = np.array([numbers.setdefault(s, len(numbers)) for each in counts for s in each])
    rows = np.repeat(np.arange(len(counts)), [len(each) for each in counts])
    weights = 1 + np.log([count for each in counts for count in each.values()])
    weights *= np.log((1 + len(counts)) / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    vectors = sparse.csr_array((weights, (rows, columns)), shape=(len(counts), len(numbers)))
    similar: NDArray[np.float64] = (vectors @ vectors.T).toarray()
    np.fill_diagonal(similar, 0)
    return similar
