"""Why a document got its keyphrases, as plain JSON. Each batch here is one document."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from enricher.arrays import Floats, Indices
from enricher.extraction.candidates.phrases import Listed
from enricher.extraction.ranking import Reason
from enricher.extraction.scoring.choice import Choice
from enricher.extraction.scoring.features import FEATURES, FeaturedPhrases
from enricher.extraction.scoring.pool import PART, WHOLE, Pool
from enricher.extraction.scoring.scorer import Scorer
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.extraction.topicrank.graph import best_first
from enricher.types import Json

MAX_TOPICS = 40
MAX_MEMBERS = 12
MAX_EDGES = 150

# A feature belongs to the first family whose pattern its name holds.
_FAMILIES = {
    "its meaning": "^like_|^meaning_",
    "its topic": "topic|source_score",
    "the words around it": "^after_|^before_",
    "its acronym": "acronym",
    "its place in the text": "(?:^|_)first$|^first_alone|^relative|place|title|opening|sentence",
    "its frequency": "count|repeated|sources|longer|cohesion",
    "its length": "words$|^one_word|whole|part$|wider",
    "its kind of words": "_word_|^names_|pieces",
}
_FAMILY_OF = [
    next((family for family, held in _FAMILIES.items() if re.search(held, name)), None)
    for name in FEATURES
]
_MEMBERS = np.array([[own == family for family in _FAMILIES] for own in _FAMILY_OF], np.float32)
_NOTABLE = 0.1
_EARLY = 1 / 3
_LISTED = {
    Listed.PREFERRED: "Your vocabulary prefers it.",
    Listed.BOOSTED: "Your vocabulary boosts it.",
    Listed.NAMED: "Your vocabulary names it.",
}
_RULES = {"first": "first", "frequent": "most frequent", "centroid": "most central"}


def topicrank_reasons(ranked: RankedTopics, chosen: Indices, selection: str) -> Iterator[Reason]:
    ranks = _ranks(ranked)
    for candidate in chosen.tolist():
        topic = int(ranked.topics[candidate])
        rule = _LISTED.get(ranked.candidates.listed[candidate])
        rule = rule or f"The {_RULES[selection]} phrase of its topic."
        yield topic, f"{rule} The topic ranks {ranks[topic]} of {len(ranks)}."


def scorer_reasons(
    featured: FeaturedPhrases,
    scorer: Scorer,
    chosen: Sequence[Choice],
    selection: str,
    weights: Mapping[str, float],
) -> Iterator[Reason]:
    pool, phrases = featured.pool, featured.pool.phrases
    ranks, counts = _ranks(pool.ranked), phrases.counts
    effects = scorer.effects(featured.features) @ _MEMBERS
    columns = [
        FEATURES.index(each) for each in ("in_title", "relative_first", "has_acronym", "is_acronym")
    ]
    for phrase, _, like in chosen:
        topic, key = int(pool.topics[phrase]), phrases.keys[phrase]
        in_title, place, *acronym = featured.features[phrase, columns]
        # Features overlap, so a family can weigh in its favour although the plain fact does not.
        facts = {
            "its frequency": counts[phrase] > 1,
            "its topic": ranks[topic] <= (len(ranks) + 1) / 2,
            "its place in the text": in_title or place < _EARLY,
            "its acronym": any(acronym),
        }
        times = "once" if counts[phrase] == 1 else f"{counts[phrase]} times"
        rule = "" if selection == "first" else f"The {_RULES[selection]} phrase of its topic."
        sentences = (
            _LISTED.get(phrases.listed[phrase], rule),
            _origin(pool, phrase),
            f"It occurs {times}{', at the head of the text' if in_title else ''}.",
            f"Its topic ranks {ranks[topic]} of {len(ranks)}.",
            _merits(effects[phrase], facts),
            "Other documents are about it too." if weights.get(key, 0) > 1 else "",
            "" if like is None else f"Its score is lowered for resembling “{phrases.keys[like]}”.",
        )
        yield topic, " ".join(filter(None, sentences))


def _origin(pool: Pool, phrase: int) -> str:
    at = pool.phrases.shown[phrase]
    if pool.origins[at] == WHOLE:
        return ""
    relation = "A part" if pool.origins[at] == PART else "A longer form"
    return f"{relation} of “{pool.phrases.keys[pool.sources[at]]}”."


def _merits(effects: Floats, facts: Mapping[str, object]) -> str:
    ranked = sorted(zip(effects.tolist(), _FAMILIES, strict=True), reverse=True)
    best = [name for effect, name in ranked if effect > _NOTABLE and facts.get(name, True)][:2]
    return f"The scorer favours {' and '.join(best)}." if best else ""


def _ranks(ranked: RankedTopics) -> list[int]:
    ranks: list[int] = (np.argsort(best_first(ranked.scores)) + 1).tolist()
    return ranks


def graph_of(ranked: RankedTopics, wanted: Sequence[int]) -> Json:
    """The `wanted` topics, then the best others up to `MAX_TOPICS`, and their heaviest edges."""
    order, ranks = best_first(ranked.scores).tolist(), _ranks(ranked)
    kept = list(dict.fromkeys([*wanted, *order]))[: max(MAX_TOPICS, len(set(wanted)))]
    kept.sort(key=ranks.__getitem__)
    candidates, counts = ranked.candidates, ranked.candidates.counts

    def members(topic: int) -> list[Json]:
        own = sorted((ranked.topics == topic).nonzero()[0].tolist(), key=lambda at: -counts[at])
        return [
            {
                "key": candidates.keys[at],
                "phrase": candidates.phrase(at),
                "count": int(counts[at]),
            }
            for at in own[:MAX_MEMBERS]
        ]

    topics = [
        {
            "id": topic,
            "rank": ranks[topic],
            "score": round(float(ranked.scores[topic]), 6),
            "members": members(topic),
        }
        for topic in kept
    ]
    rows, columns = np.array(kept)[np.array(np.triu_indices(len(kept), 1))]
    weights = ranked.weights[0][rows, columns].round(6)
    edges = [
        {"source": int(rows[at]), "target": int(columns[at]), "weight": float(weights[at])}
        for at in best_first(weights)[:MAX_EDGES]
        if weights[at] > 0
    ]
    return {"topics": topics, "edges": edges}
