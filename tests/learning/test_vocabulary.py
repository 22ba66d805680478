"""What an entry does, and which texts a change of entries reaches."""

import random
import tracemalloc
from dataclasses import replace

import pytest

from enricher import Extractor, UsageError, Vocabulary
from enricher.extraction.methods import topicrank
from enricher.extraction.ranking import Context
from enricher.keys.group import DocumentGroup
from enricher.keys.rules import KeyRules
from enricher.keys.vocabulary.changes import ChangedEntries
from enricher.keys.vocabulary.edits import Edit, Entry, difference
from enricher.learning.key_counts import count_keys
from enricher.learning.survey import learnt_keys
from enricher.learnt import Learnt
from enricher.options import Options
from tests.extraction.built import lexicon_of, tokens_of
from tests.learning.stories import texts


def keys(text, **vocabulary):
    found = Extractor(language="en", top=30, vocabulary=Vocabulary(**vocabulary)).extract(text)
    return [each.key for each in found.keyphrases]


def test_a_synonym_does_not_fire_inside_a_longer_name():
    synonyms = {"labour party": ["Labour"]}
    assert keys("The International Labour Organisation met.", synonyms=synonyms) == [
        "international labour organisation"
    ]
    assert "labour party" in keys("They met a Labour candidate.", synonyms=synonyms)


def test_an_entry_can_require_its_capitals():
    text = "We ate an apple. The shares of Apple rose."
    merged = keys(text, synonyms={"apple inc": ["Apple"]}, capitals=["Apple"])
    assert {"apple", "apple inc"} <= set(merged)
    assert keys("We live in Bath.", block=["Bath"], capitals=["Bath"]) == []
    assert keys("We ran a bath.", block=["Bath"], capitals=["Bath"]) == ["bath"]


def test_a_block_can_be_a_pattern():
    text = "A police spokesman and army spokesmen met the police chief."
    assert keys(text, block=["* spokesman"]) == ["police chief"]
    assert "police chief" not in keys(text, block=["police *"])


def test_a_boost_lifts_a_phrase_without_putting_a_passing_mention_first():
    text = [
        "Heat pumps",
        f"A heat pump is cheap, and heat pumps are clean. {texts(1)[0][1]} It has a valve.",
    ]
    assert 0 < keys(text, boost=["valve"]).index("valve") < keys(text).index("valve")
    assert keys(text, prefer=["valve"])[0] == "valve"


def test_an_edit_replaces_a_phrases_entry_and_its_inverse_undoes_it():
    before = Vocabulary(["tax"], synonyms={"car": ["auto"]}, labels={"car": "Car"})
    edit = Edit((Entry("merge", "Car", "vehicle"), Entry("label", "car", "Cars")))
    after = edit.applied(before)
    assert (after.synonyms, after.labels) == ({"vehicle": ("auto", "Car")}, {"car": "Cars"})
    assert difference(after, before).applied(after) == before
    with pytest.raises(UsageError, match="no kind of entry"):
        Edit((Entry("ban", "tax"),)).applied(before)


PHRASES = [
    "mouse",
    "woman",
    "United States",
    "heat-pump",
    "treatment",
    "GPU",
    "Maria Okafor",
    "World Trade Organization",
    "battery",
]
TEXTS = [
    *(
        "Two mice ran.",
        "The women left.",
        "The U.S. voted.",
        "<b>Heat</b>&nbsp;pumps hum.",
        "The treat- ment works.",
    ),
    *(
        "GPUs are hot.",
        "Ms Okafor spoke.",
        "The WTO met.",
        "Bat\xadteries leak.",
        "A heat_pump is near the old mouse.",
    ),
]


def test_a_text_whose_tags_a_change_alters_is_always_reached():
    sentence = "Maria Okafor of the World Trade Organization (WTO) saw"
    learnt = Extractor(language="en").learn(
        [[t, f"{sentence} {t.lower()}. {x}"] for t, x in texts(6)]
    )
    draw, altered = random.Random(0), set()

    def drawn():
        a, b, c, d, e, f = draw.sample(PHRASES, 6)
        entries = [
            Entry("block", a),
            Entry("block", f"* {b}"),
            Entry("prefer", c),
            Entry("merge", d, e),
            Entry("label", f, "X"),
            Entry("boost", e),
        ]
        vocabulary = Edit(tuple(draw.sample(entries, draw.randint(0, 4)))).applied(Vocabulary())
        return Options(language="en", languages=("en",), vocabulary=vocabulary, learnt=learnt)

    def tags(options):
        found = Extractor.from_options(options).extract_many(TEXTS)
        return [[(k.key, k.score, k.label) for k in each.keyphrases] for each in found]

    for _ in range(25):
        basis, one, other = drawn().vocabulary, drawn(), drawn()
        reaches = ChangedEntries(basis, one), ChangedEntries(basis, other)
        for text, before, after in zip(TEXTS, tags(one), tags(other), strict=True):
            if before != after:
                altered.add(text)
                assert reaches[0]([text]) != reaches[1]([text]), (
                    text,
                    one.vocabulary,
                    other.vocabulary,
                )
        assert reaches[0](["The pump is in the state of Ohio."]) == []
    assert altered == set(TEXTS)


def test_what_an_entry_reaches_stays_the_same_as_it_is_part_of_stored_fingerprints():
    blocked = Vocabulary(block=["ferry", "US", "mouse", "heat pump", "treatment"])
    reach = ChangedEntries(
        Vocabulary(), Options(language="en", languages=("en",), vocabulary=blocked)
    )
    reached = {
        "Two <b>Ferries</b> left.": ["ferry"],
        "The U.S. agreed.": ["US"],
        "Mice like the heat of pumps.": ["heat pump", "mouse"],
        "The treat- ment of a ferryman.": ["treatment"],
        '<a href="/ferry">Boats</a>': [],
    }
    for text, phrases in reached.items():
        assert reach([text]) == [f"+block\t{each}\t" for each in phrases], text


def test_the_memory_for_merges_grows_with_their_number():
    def peak(count):
        merged = Vocabulary(synonyms={"pump": [f"model x{number}" for number in range(count)]})
        options = Options(language="en", languages=("en",), vocabulary=merged)
        tracemalloc.start()
        try:
            assert len(ChangedEntries(Vocabulary(), options)(["The model X7 leaks."])) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # The word lists take the same memory at any size.
    base = peak(10)
    assert peak(600) - base < 600 * 5000


def test_a_text_reaches_an_entry_through_a_chain_of_merges():
    before = Vocabulary(synonyms={"car": ["auto", "motor cars"], "Motor Car": ["banger"]})
    after = Edit((Entry("label", "autos", "X"), Entry("block", "* motor"))).applied(before)
    reach = ChangedEntries(before, Options(language="en", languages=("en",), vocabulary=after))
    assert reach(["An old banger."]) == ["+block\t* motor\t", "+label\tautos\tX"]
    assert reach(["A motor."]) == ["+block\t* motor\t"]
    assert reach(["A bus."]) == []


def test_an_irregular_plural_that_only_a_model_knows_is_reached_once_it_is_learnt():
    tokens = replace(tokens_of("die Museen/N schließen"), lemma=lambda at: "Museum")
    group = DocumentGroup(tokens, lexicon_of("de"))
    context = Context(Options(), KeyRules(Vocabulary(), group.lexicon))
    counts = count_keys(topicrank.rank(group, context), tokens, has_chances=False)
    learnt = Learnt(1, 1, set(), {"de": learnt_keys(counts, group.lexicon, ())}).to_json()
    options = Options(languages=("de",), vocabulary=Vocabulary(block=["Museum"]))
    assert ChangedEntries(Vocabulary(), options)(["Die Museen schließen."]) == []
    reach = ChangedEntries(Vocabulary(), replace(options, learnt=learnt))
    assert reach(["Die Museen schließen."]) == ["+block\tMuseum\t"]
    assert reach(["Die Theater schließen."]) == []
