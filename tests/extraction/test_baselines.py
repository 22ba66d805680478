"""TF-IDF, TextRank and SingleRank."""

import json

import numpy as np
import pytest

from enricher import Extractor, Vocabulary
from enricher.errors import UsageError
from enricher.extraction import word_counts
from enricher.extraction.methods import singlerank, textrank, tfidf
from enricher.extraction.ranking import Context
from enricher.extraction.topicrank.graph import rank
from enricher.extraction.word_counts import Frequencies, read_counts, tally
from enricher.extraction.word_graph import rank_undirected, window_graph
from enricher.keys.group import DocumentGroup
from enricher.keys.rules import KeyRules
from enricher.options import Options
from tests.extraction.built import lexicon_of, tokens_of

LEXICON = lexicon_of("en")
PLAIN = KeyRules(Vocabulary(), LEXICON)
METHODS = ("tfidf", "textrank", "singlerank")


def ranked(method, tokens, top=10, **context):
    return method.rank(DocumentGroup(tokens, LEXICON), Context(Options(top=top), PLAIN, **context))


def scored(ranking):
    keys = [ranking.phrases.keys[each] for each in ranking.chosen]
    return dict(zip(keys, ranking.scores, strict=True))


def test_tfidf_sums_counts_times_rarity():
    tokens = tokens_of("heat/N pump/N , pump/N , grid/N")
    found = scored(ranked(tfidf, tokens, frequencies=Frequencies(7, {"pump": 4, "heat": 2})))
    # In bits: heat 1 × 2, pump 2 × 1, and the unlisted grid 1 × 3.
    assert list(found) == ["heat pump", "grid", "pump"]
    assert list(found.values()) == pytest.approx([4 / 7, 3 / 7, 2 / 7])
    uncounted = scored(ranked(tfidf, tokens, frequencies=Frequencies()))
    assert uncounted == pytest.approx({"heat pump": 3 / 4, "pump": 2 / 4, "grid": 1 / 4})


def test_a_window_counts_meetings_and_ends_where_it_should():
    positions, nodes = np.array([0, 1, 2, 11, 21]), np.array([0, 1, 0, 2, 1])
    assert window_graph(positions, nodes, 3, 10).toarray().tolist() == [
        [0, 2, 1],
        [2, 0, 0],
        [1, 0, 0],
    ]


def test_a_large_graph_ranks_as_a_dense_one_does():
    random = np.random.default_rng(0)
    positions = random.integers(1, 9, 1500).cumsum()
    graph = window_graph(positions, random.integers(0, 500, 1500), 500, 5)
    assert (graph.sum(axis=1) == 0).any()
    assert rank_undirected(graph) == pytest.approx(rank(graph.toarray()), abs=1e-8)


def test_singlerank_sums_the_ranks_of_a_weighted_graph():
    tokens = tokens_of("heat/N pump/N , heat/N" + " so" * 8 + " grid/N")
    heat, pump, grid = rank(np.array([[0, 2, 1], [2, 0, 0], [1, 0, 0]], float))
    assert scored(ranked(singlerank, tokens)) == pytest.approx(
        {"heat pump": heat + pump, "heat": heat, "grid": grid}
    )


def test_textrank_joins_only_the_best_words(monkeypatch):
    monkeypatch.setattr(textrank, "BEST_WORDS", 2)
    tokens = tokens_of("cheap/A heat/N pump/N fault/N , waste/N heat/N , pump/N room/N")
    ranking = ranked(textrank, tokens, top=1)
    keyphrases, further = next(ranking.results(10))
    assert [each.key for each in keyphrases] == ["heat pump", "heat", "pump"]
    assert "waste heat" in further


@pytest.mark.parametrize("method", METHODS)
def test_vocabulary_further_keys_and_text_with_no_noun(method):
    vocabulary = Vocabulary(["gas boiler"], ["winter"], {"electric vehicle": ["electric car"]})
    extractor = Extractor(method=method, top=2, language="en", vocabulary=vocabulary)
    text = (
        "Electric cars and heat pumps replace gas boilers in winter, say owners of electric cars."
    )
    found, nothing = extractor.extract_many([text, "and so on"])
    keys = [each.key for each in found.keyphrases] + list(found.further)
    assert (len(found.keyphrases), keys[0]) == (2, "winter")
    assert sorted(keys) == ["electric vehicle", "heat pump", "owner", "winter"]
    assert (nothing.status, nothing.keyphrases) == ("ok", ())


def test_counts_are_bounded_json_by_language(monkeypatch):
    monkeypatch.setattr(word_counts, "MAX_STEMS", 2)
    monkeypatch.setattr(word_counts, "_MAX_TALLIED", 10)
    english = [("en", {"pump", ".net", "zinc", f"new{n}"}) for n in range(30)]
    stored = json.loads(json.dumps(tally([*english, ("fr", {"pomp"})])))
    assert read_counts(stored) == {
        "en": Frequencies(30, {".net": 30, "pump": 30}),
        "fr": Frequencies(1, {}),
    }


@pytest.mark.parametrize("stored", [{}, {"format": 2}, {"format": 1, "languages": {"en": 3}}])
def test_damaged_counts_name_the_remedy(stored):
    with pytest.raises(UsageError, match="--recount"):
        read_counts(stored)
