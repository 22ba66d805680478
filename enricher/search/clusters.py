"""Hits in groups: the communities of their nearest-neighbour graph, labelled by keyphrases."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from scipy import sparse

from enricher.arrays import Floats
from enricher.enrichment.tagging_config import TaggingConfig
from enricher.errors import MissingModelError
from enricher.learning.communities.louvain import communities
from enricher.learning.communities.neighbours import neighbour_graph
from enricher.options import NO_ENCODER
from enricher.search.labels import Describing, labels
from enricher.search.tags import Tags, prose_stems
from enricher.subjects.encoders.choice import available_folder
from enricher.subjects.encoders.openings import are_short, opening_vectors
from enricher.subjects.themes.centres import ENCODER_WEIGHT
from enricher.subjects.themes.vectors import apart_from, tf_idf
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
# A page with more characters than this is not encoded, as a search must answer at once.
# It is room for 100 one-line texts, and takes a third of a second.
_MOST_ENCODED = 8000
# Texts whose encoded vectors have a lower cosine are unrelated, so a stray hit joins no cluster.
_LEAST_RELATED = 0.35
# A hit is nearly as close to another cluster if it has this share of its likeness to its own.
_NEARLY = 0.8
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


def cluster(members: Sequence[Member], encoder: str = NO_ENCODER) -> list[Json]:
    """The clusters, largest first, with ids in the order given; then the rest, if any.

    `encoder` is the profile's option. Short hits are compared by it too, if it is installed.
    """
    # Tags alone share too few stems to link documents.
    texts = [
        prose_stems(
            " ".join([_MARKUP.sub(" ", each.opening), *each.tags.keys, *each.tags.further]),
            each.tags.language,
        )
        for each in members
    ]
    counts = list(map(Counter, texts))
    similar = _alike(counts, _encoded(members, encoder))
    describing = Describing([each.tags for each in members], texts)
    groups = _largest_first(_communities(similar))
    groups = _largest_first(_true_to_labels(groups, describing, similar))
    named = labels(groups, describing)
    labelled = [(group, keys) for group, keys in zip(groups, named, strict=True) if keys]
    clusters: list[Json] = [
        {"label": keys[0], "keyphrases": keys, "ids": [members[at].id for at in group]}
        for group, keys in labelled
    ]
    placed = {at for group, _ in labelled for at in group}
    if rest := [each.id for at, each in enumerate(members) if at not in placed]:
        clusters.append({"label": REST_LABEL, "keyphrases": [], "ids": rest, "rest": True})
    return clusters


def _encoded(members: Sequence[Member], encoder: str) -> Floats:
    """Returns each hit's vector from the encoder, or no columns where that would not pay."""
    openings, folder = [_MARKUP.sub(" ", each.opening) for each in members], None
    if 0 < sum(map(len, openings)) <= _MOST_ENCODED and are_short(list(map(len, openings))):
        # The encoder of any other language reads English too.
        language = min({each.tags.language or "en" for each in members} - {"en"}, default="en")
        with suppress(MissingModelError):  # A machine that only searches need not have the folder.
            folder = available_folder(encoder, language)
    return opening_vectors(folder, openings)


def _alike(counts: Sequence[Counter[str]], encoded: Floats) -> Floats:
    """Returns how alike each two hits are. It is empty if no hit has a word."""
    if not any(counts):
        return np.zeros((0, 0), np.float32)
    similar = _similarities(counts)
    if encoded.shape[1]:
        apart = apart_from(encoded.mean(axis=0), encoded)
        in_meaning = np.where(encoded @ encoded.T < _LEAST_RELATED, 0, apart @ apart.T)
        similar = (1 - ENCODER_WEIGHT) * similar + ENCODER_WEIGHT * in_meaning
    return similar


def _communities(similar: Floats) -> list[list[int]]:
    if not len(similar):
        return []
    most = min(NEIGHBOURS, max(_FEWEST_NEIGHBOURS, len(similar) // _HITS_PER_NEIGHBOUR))
    owners = communities(neighbour_graph(lambda rows: similar[rows].copy(), len(similar), most))
    return [(owners == each).nonzero()[0].tolist() for each in np.unique(owners)]


def _largest_first(groups: Sequence[list[int]]) -> list[list[int]]:
    """Returns the groups of two hits or more."""
    return sorted((g for g in groups if len(g) > 1), key=lambda group: (-len(group), group))


def _true_to_labels(
    groups: Sequence[list[int]], describing: Describing, similar: Floats
) -> list[list[int]]:
    """Moves a hit that lacks its group's label to one nearly as close, whose label it has."""
    if not groups:
        return []
    lacks = np.zeros(len(similar))
    has = (
        np.array([describing(keys[0]) if keys else lacks for keys in labels(groups, describing)])
        > 0
    )
    apart = similar - np.diag(similar.diagonal())
    sizes = np.array(
        [[len(group) - (at in group) for at in range(len(similar))] for group in groups]
    )
    closeness = np.array([apart[group].sum(axis=0) for group in groups]) / sizes
    moved: list[list[int]] = [[] for _ in groups]
    for at, own in sorted((at, own) for own, group in enumerate(groups) for at in group):
        other = int((closeness[:, at] * has[:, at]).argmax())
        is_close = has[other, at] and closeness[other, at] >= _NEARLY * closeness[own, at]
        moved[other if is_close and not has[own, at] else own].append(at)
    return moved


def _similarities(counts: Sequence[Counter[str]]) -> Floats:
    """Cosines of sublinear TF-IDF vectors, with document frequencies from these hits alone."""
    every = list(chain.from_iterable(counts))
    # A stem's column is the place where it first stands.
    firsts: dict[str, int] = {}
    columns = np.fromiter(map(firsts.setdefault, every, count()), np.intp, len(every))
    rows = np.repeat(np.arange(len(counts)), [len(each) for each in counts])
    holders = np.bincount(columns)[columns]
    uses = np.fromiter(chain.from_iterable(each.values() for each in counts), np.intp)
    weights = tf_idf(uses, holders, rows, len(counts))
    shared = holders > 1
    vectors = sparse.csr_array(
        (weights[shared], (rows[shared], columns[shared])), shape=(len(counts), len(every))
    )
    similar: Floats = (vectors @ vectors.T).toarray()
    return similar
