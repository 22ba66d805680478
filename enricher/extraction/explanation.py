"""Says why a document got its keyphrases, as plain JSON. Each group here is one document."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from enricher.arrays import Floats, Indices
from enricher.extraction.ranking import Context, Ranking, Reason
from enricher.extraction.scoring.choice import Choice
from enricher.extraction.scoring.features.declaring import Family
from enricher.extraction.scoring.features.table import COLUMNS, FEATURES
from enricher.extraction.scoring.pool import PART, WHOLE, Pool
from enricher.extraction.scoring.scorer import Scorer
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.extraction.topicrank.graph import best_first
from enricher.keys.vocabulary.listed import Listed
from enricher.types import Json

MAX_TOPICS = 40
MAX_MEMBERS = 12
MAX_EDGES = 150

# A row for each feature, with 1 under its family.
_FAMILIES = np.array([[f.family == family for family in Family] for f in FEATURES], np.float32)
# A family is worth naming if it adds this much to a phrase's log odds.
_NOTABLE_EFFECT = 0.1
# A phrase that first occurs within this share of the text is early.
_EARLY = 1 / 3
_LISTED = {
    Listed.PREFERRED: "Your vocabulary prefers it.",
    Listed.BOOSTED: "Your vocabulary boosts it.",
    Listed.NAMED: "Your vocabulary names it.",
}
_SELECTIONS = {"first": "first", "frequent": "most frequent", "centroid": "most central"}


def explained(result: Json, ranking: Ranking | None) -> Json:
    """Returns a document's result, with each keyphrase's `topic` and `why`, and with the graph."""
    reasons = ranking.reasons() if ranking else ()
    keyphrases = [
        keyphrase | {"topic": topic, "why": why}
        for keyphrase, (topic, why) in zip(result["keyphrases"], reasons, strict=False)
    ]
    graph: Json = {"topics": [], "edges": []}
    if ranking and ranking.topics and keyphrases:
        graph = _graph(ranking.topics, [keyphrase["topic"] for keyphrase in keyphrases])
    return result | {"keyphrases": keyphrases} | graph


def topicrank_reasons(ranked: RankedTopics, chosen: Indices, selection: str) -> Iterator[Reason]:
    """Yields why each candidate was chosen, where no scorer had a say."""
    ranks = _ranks(ranked)
    for candidate in chosen.tolist():
        topic = int(ranked.topics[candidate])
        rule = _LISTED.get(ranked.candidates.listed[candidate])
        rule = rule or f"The {_SELECTIONS[selection]} phrase of its topic."
        yield topic, f"{rule} The topic ranks {ranks[topic]} of {len(ranks)}."


def scorer_reasons(
    pool: Pool, features: Floats, choices: Sequence[Choice], scorer: Scorer, context: Context
) -> Iterator[Reason]:
    """Yields why each phrase was chosen by a scorer."""
    phrases, selection = pool.phrases, context.options.selection
    ranks, effects = _ranks(pool.ranked), scorer.effects(features) @ _FAMILIES
    rule = "" if selection == "first" else f"The {_SELECTIONS[selection]} phrase of its topic."
    for phrase, _, rival in choices:
        topic, key, count = int(pool.topics[phrase]), phrases.keys[phrase], phrases.counts[phrase]
        values = dict(zip(COLUMNS, features[phrase], strict=True))
        # Features overlap, so a family can weigh in its favour although the plain fact does not.
        is_true = {
            Family.FREQUENCY: count > 1,
            Family.TOPIC: ranks[topic] <= (len(ranks) + 1) / 2,
            Family.PLACE: values["in_title"] or values["relative_first"] < _EARLY,
            Family.ACRONYM: values["has_acronym"] or values["is_acronym"],
        }
        times = "once" if count == 1 else f"{count} times"
        sentences = (
            _LISTED.get(phrases.listed[phrase], rule),
            _origin(pool, phrase),
            f"It occurs {times}{', at the head of the text' if values['in_title'] else ''}.",
            f"Its topic ranks {ranks[topic]} of {len(ranks)}.",
            _merits(effects[phrase], is_true),
            "Other documents are about it too." if _is_shared(key, context) else "",
            ""
            if rival is None
            else f"Its score is lowered for resembling “{phrases.keys[rival]}”.",
        )
        yield topic, " ".join(filter(None, sentences))


def _is_shared(key: str, context: Context) -> bool:
    shared = context.key_weights and context.key_weights.learnt.shared.get(key)
    return bool(shared and shared.about > 1)


def _origin(pool: Pool, phrase: int) -> str:
    """Returns a sentence on the candidate that a phrase comes from, unless it is one itself."""
    shown = pool.phrases.shown[phrase]
    if pool.origins[shown] == WHOLE:
        return ""
    relation = "A part" if pool.origins[shown] == PART else "A longer form"
    return f"{relation} of “{pool.phrases.keys[pool.sources[shown]]}”."


def _merits(effects: Floats, is_true: Mapping[Family, object]) -> str:
    """Returns a sentence on the two families of features that lift a phrase the most."""
    ranked = sorted(zip(effects.tolist(), Family, strict=True), reverse=True)
    best = [
        family
        for effect, family in ranked
        if effect > _NOTABLE_EFFECT and is_true.get(family, True)
    ]
    return f"The scorer favours {' and '.join(best[:2])}." if best else ""


def _ranks(ranked: RankedTopics) -> list[int]:
    """Returns each topic's rank, from 1."""
    ranks: list[int] = (np.argsort(best_first(ranked.scores)) + 1).tolist()
    return ranks


def _graph(ranked: RankedTopics, wanted: Sequence[int]) -> Json:
    """Returns the `wanted` topics and the best others, and the heaviest edges between them."""
    order, ranks = best_first(ranked.scores).tolist(), _ranks(ranked)
    kept = list(dict.fromkeys([*wanted, *order]))[: max(MAX_TOPICS, len(set(wanted)))]
    kept.sort(key=ranks.__getitem__)
    topics = [
        {
            "id": topic,
            "rank": ranks[topic],
            "score": round(float(ranked.scores[topic]), 6),
            "members": _members(ranked, topic),
        }
        for topic in kept
    ]
    rows, columns = np.array(kept)[np.array(np.triu_indices(len(kept), 1))]
    weights = ranked.graphs[0][rows, columns].round(6)
    edges = [
        {"source": int(rows[edge]), "target": int(columns[edge]), "weight": float(weights[edge])}
        for edge in best_first(weights)[:MAX_EDGES]
        if weights[edge] > 0
    ]
    return {"topics": topics, "edges": edges}


def _members(ranked: RankedTopics, topic: int) -> list[Json]:
    """Returns a topic's most frequent candidates."""
    candidates, counts = ranked.candidates, ranked.candidates.counts
    members = sorted(np.flatnonzero(ranked.topics == topic).tolist(), key=lambda m: -counts[m])
    return [
        {"key": candidates.keys[m], "phrase": candidates.written(m), "count": int(counts[m])}
        for m in members[:MAX_MEMBERS]
    ]
