import json

import pytest

from enricher import Extractor, UsageError, Vocabulary
from enricher.learnt import read_learnt
from tests.learning.stories import texts


def tagger(*collections, **options):
    learnt = Extractor(language="en").learn([text for each in collections for text in each])
    return Extractor(language="en", learnt=json.loads(json.dumps(learnt)), **options)


def labels(extractor, text):
    return {each.key: each.label for each in extractor.extract(text).keyphrases}


@pytest.mark.parametrize(
    "footer",
    [
        "\n\nCookie settings\n\nPrivacy policy",
        "Our privacy policy was last changed on {n} March, for reader {n}.",
        "\n\nHome | Privacy policy | Page {n}",
    ],
)
def test_boilerplate_is_left_out_whatever_its_numbers(footer):
    (new,) = texts(1, footer.replace("March", "June"), start=700)
    assert "privacy policy" in labels(Extractor(language="en", top=30), new)
    own = tagger(texts(60, footer), top=30)
    assert labels(own, new).keys() == labels(own, texts(1, start=700)[0]).keys()
    assert "privacy policy" in labels(own, ["Privacy policy", "We keep no cookies."])


def test_copies_of_a_story_are_no_boilerplate():
    story = (
        "The dam burst in the night. Flood water covered the vineyard. "
        "Rescue boats saved every farmer."
    )
    copies = [["Flood", f"{story} {text[0]}."] for text in texts(30, start=100)]
    own = tagger(texts(70), copies)
    assert read_learnt(own.options.learnt).boilerplate == set()
    assert "flood water" in labels(own, copies[0])


def test_a_shared_subject_overtakes_a_word_that_is_everywhere():
    def rank(extractor):
        found = extractor.extract("The kettle is near the lantern, and the anvil is near the drum.")
        return [*(each.key for each in found.keyphrases), *found.further].index

    shared = [
        [f"The drum in {title}", f"{text} The drum {n}."]
        for n, (title, text) in enumerate(texts(8))
    ]
    everywhere = [
        [t, text.replace("is near", "has a kettle near")] for t, text in texts(90, start=10)
    ]
    before, after = rank(Extractor(language="en")), rank(tagger(shared, everywhere))
    assert before("kettle") < before("drum") and after("drum") < after("kettle") == 3


def test_a_subject_is_found_inside_longer_phrases():
    known = [[f"The iPod in {title}", text] for title, text in texts(5)]
    text = [
        "Gadgets",
        texts(1, start=50)[0][1]
        + " "
        + texts(1, start=51)[0][1]
        + " iPod owners like the iPod Shuffle, an iPod case, the iPod dock and iPod cables.",
    ]
    assert "ipod" not in labels(Extractor(language="en", top=5), text)
    assert labels(tagger(known, texts(40, start=5), top=5), text)["ipod"] == "iPod"


def mentioning(count, sentence, start):
    return [
        [title, f"{sentence} {text[0].lower()}{text[1:]}"]
        for title, text in texts(count, start=start)
    ]


def test_an_acronym_takes_its_long_form_by_the_documents_own_use():
    own = tagger(
        mentioning(6, "The World Trade Organization (WTO) says that", 0),
        mentioning(4, "The Automobile Association (AA) says that", 10),
        mentioning(4, "Alcoholics Anonymous (AA) says that", 20),
    )
    assert labels(own, "The WTO met.") == {"world trade organization": "World Trade Organization"}
    assert "wto" in labels(own, "The toilet office (WTO) met.")
    assert list(labels(own, "The AA met.")) == ["aa"]
    assert list(labels(own, "The AA met. Alcoholics Anonymous agreed.")) == ["alcoholics anonymous"]


def test_a_surname_takes_the_full_name_unless_it_has_another_bearer():
    own = tagger(
        mentioning(6, "Maria Okafor said that", 0),
        mentioning(4, "John Carver said that", 10),
        mentioning(4, "Susan Carver said that", 20),
    )
    assert labels(own, "Ms Okafor spoke.") == {"maria okafor": "Maria Okafor"}
    assert "maria okafor" not in labels(own, "David Okafor spoke, and Mr Okafor left.")
    assert list(labels(own, "Mr Carver spoke.")) == ["carver"]


def test_spellings_take_the_commonest():
    own = tagger(
        mentioning(5, "An email and a colour chart say that", 0),
        mentioning(2, "An e-mail and a color chart say that", 10),
    )
    assert labels(own, "The e-mail has a color chart.").keys() == {"email", "colour chart"}


def test_the_vocabulary_reaches_a_phrases_variants():
    collection = mentioning(6, "The World Trade Organization (WTO) says that", 0)
    blocking = tagger(collection, vocabulary=Vocabulary(["World Trade Organization"]))
    merging = tagger(
        collection, vocabulary=Vocabulary(synonyms={"Trade Body": ["World Trade Organization"]})
    )
    assert labels(blocking, "The WTO met.") == {}
    assert labels(merging, "The WTO met.") == {"trade body": "Trade Body"}


def test_tags_depend_on_the_text_alone_and_learning_on_no_order():
    collection = [
        *mentioning(6, "Maria Okafor of the World Trade Organization (WTO) says that", 0),
        *texts(20, "Subscribe today.", 10),
    ]
    own, others = (
        tagger(collection),
        ["Ms Okafor spoke.", "David Okafor left the WTO.", *collection],
    )
    assert own.extract_many(others) == list(map(own.extract, others))
    assert tagger(collection[::-1]).options.learnt == own.options.learnt


@pytest.mark.parametrize("stored", [{}, {"format": 2}, {"format": 1, "languages": {"en": 3}}])
def test_damage_names_the_remedy(stored):
    with pytest.raises(UsageError, match="enricher learn"):
        Extractor(learnt=stored)


def test_a_stray_capital_in_a_label_gives_way_to_the_plain_spelling():
    own = tagger(
        mentioning(4, "A dead Link says that", 0), mentioning(1, "A dead link says that", 10)
    )
    assert labels(own, "It has a dead link.") == {"dead link": "dead link"}
