"""Hits in groups: the communities of their nearest-neighbour graph, labelled by keyphrases."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from enricher.enrichment.tagging_config import TaggingConfig
from enricher.search.labels import labels
from enricher.search.louvain import communities
from enricher.search.tags import Tags, prose_stems
from enricher.text.fields import prose_values
from enricher.types import Json

# The most neighbours that a hit is linked to.
NEIGHBOURS = 15
# How much of the start of a hit's text is compared, beside its tags.
OPENING_CHARACTERS = 3000
REST_LABEL = "other"

# A page gets one neighbour for this many hits. With more neighbours than a cluster has hits, a
# short page would be one community.
_HITS_PER_NEIGHBOUR = 6
_FEWEST_NEIGHBOURS = 2
_MARKUP = re.compile(r"<[^<>]*>|&#?\w+;")


@dataclass(frozen=True, slots=True)
class Member:
    """A hit to be clustered: its id, its tags and the opening of its text."""

    id: str
    tags: Tags
    opening: str


def member(config: TaggingConfig, id: str, source: Json, tags: Tags) -> Member:
    values = (value[:OPENING_CHARACTERS] for value in prose_values(source, config.fields))
    return Member(id, tags, " ".join(values)[:OPENING_CHARACTERS])


def cluster(members: Sequence[Member]) -> list[Json]:
    """The clusters, largest first, with ids in the order given; then the rest, if any."""
    # Tags alone share too few stems to link documents.
    texts = [
        prose_stems(
            " ".join([_MARKUP.sub(" ", each.opening), *each.tags.keys, *each.tags.further]),
            each.tags.language,
        )
        for each in members
    ]
    counts = list(map(Counter, texts))
    groups = [group for group in _communities(counts) if len(group) > 1]
    groups.sort(key=lambda group: (-len(group), group))
    named = labels(groups, [each.tags for each in members], texts)
    labelled = [(group, keys) for group, keys in zip(groups, named, strict=True) if keys]
    clusters: list[Json] = [
        {"label": keys[0], "keyphrases": keys, "ids": [members[at].id for at in group]}
        for group, keys in labelled
    ]
    placed = {at for group, _ in labelled for at in group}
    if rest := [each.id for at, each in enumerate(members) if at not in placed]:
        clusters.append({"label": REST_LABEL, "keyphrases": [], "ids": rest, "rest": True})
    return clusters


def _communities(counts: Sequence[Counter[str]]) -> list[list[int]]:
    if not any(counts):
        return []
    similar = _similarities(counts)
    most = min(NEIGHBOURS, max(_FEWEST_NEIGHBOURS, len(counts) // _HITS_PER_NEIGHBOUR))
    nearest = np.argsort(-similar, axis=1, kind="stable")[:, :most]
    links = np.zeros_like(similar)
    np.put_along_axis(links, nearest, np.take_along_axis(similar, nearest, axis=1), axis=1)
    # Neighbours of each other count twice.
    return communities(links + links.T)


def _similarities(counts: Sequence[Counter[str]]) -> NDArray[np.float64]:
    """Cosines of sublinear TF-IDF vectors, with document frequencies from these hits alone."""
    every = list(chain.from_iterable(counts))
    # A stem's column is the place where it first stands.
    firsts: dict[str, int] = {}
    columns = np.fromiter(map(firsts.setdefault, every, count()), np.intp, len(every))
    rows = np.repeat(np.arange(len(counts)), [len(each) for each in counts])
    holders = np.bincount(columns)[columns]
    weights = 1 + np.log(np.fromiter(chain.from_iterable(c.values() for c in counts), float))
    weights *= np.log((1 + len(counts)) / holders)
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    shared = holders > 1
    vectors = sparse.csr_array(
        (weights[shared], (rows[shared], columns[shared])), shape=(len(counts), len(every))
    )
    similar: NDArray[np.float64] = (vectors @ vectors.T).toarray()
    np.fill_diagonal(similar, 0)
    return similar
