"""Finding a collection's themes, labelling them, keeping their ids, and assigning them."""

import json
import random
import shutil

import numpy as np
import pytest

from enricher import Extractor, UsageError
from enricher.errors import MissingModelError
from enricher.languages.grammar import grammar_for
from enricher.learning.themes import sample, survey
from enricher.learning.themes.identity import Found, heirs, named
from enricher.subjects.encoders import choice
from enricher.subjects.encoders.folders import MODEL, SENTENCE_SETTINGS, TOKENIZER
from enricher.subjects.themes.stored import theme_labels
from tests.learning.boards import BOARDS, ENGLISH, FRENCH, post, posts

PLAIN = {"language": "en", "encoder": "none"}


def learn(texts, earlier=None, themes="auto", **options):
    extractor = Extractor(learnt=earlier, **PLAIN | options)
    return json.loads(json.dumps(extractor.learn(texts, subjects=False, themes=themes)))


def labels(learnt):
    return theme_labels(learnt["themes"])


def assigned(learnt, texts, **options):
    results = Extractor(learnt=learnt, **PLAIN | options).extract_many(texts)
    return [result.theme and result.theme.id for result in results]


@pytest.fixture(scope="module")
def learnt():
    return learn(posts())


def test_each_board_is_a_theme_that_its_titles_name(learnt):
    assert all(label.startswith(id.partition("-")[0]) for id, label in labels(learnt).items())
    found = assigned(learnt, posts(start=100))
    assert [id.partition("-")[0] for id in found] == ENGLISH * 25


@pytest.mark.parametrize(
    "text", ["The senate debated the tariff on steel.", "", "the of and", "42"]
)
def test_a_text_on_another_matter_has_no_theme(learnt, text):
    result = Extractor(learnt=learnt, **PLAIN).extract(text)
    assert result.to_json()["theme"] is None


def test_a_theme_does_not_depend_on_the_documents_beside_it(learnt):
    extractor, texts = Extractor(learnt=learnt, **PLAIN), [*posts(each=3, start=50), ["?"]]
    assert extractor.extract_many(texts) == list(map(extractor.extract, texts))


def test_the_order_of_the_documents_changes_nothing(monkeypatch):
    monkeypatch.setattr(sample, "MOST_DOCUMENTS", 70)
    shuffled = random.Random(1).sample(posts(), 100)
    assert learn(shuffled)["themes"] == learn(posts())["themes"]


@pytest.mark.parametrize("wanted", [2, 3, 6])
def test_a_user_chooses_how_many(wanted):
    found = labels(learn(posts(), themes=wanted))
    assert len(set(found.values())) == wanted


@pytest.mark.parametrize("wanted", [0, 1, 201, "many", 2.5, True])
def test_another_number_is_refused(wanted):
    with pytest.raises(UsageError, match="from 2 to 200"):
        learn([], themes=wanted)


@pytest.mark.parametrize(
    "texts",
    [[], posts(each=5), [post("bread", 1)] * 80, [f"Item{n} {n}" for n in range(80)]],
    ids=["none", "few", "copies", "nothing shared"],
)
def test_a_collection_with_too_little_has_no_themes(texts):
    assert assigned(learn(texts), posts(each=1)) == [None] * 4


def test_each_language_has_its_own_themes():
    both = {"language": "auto", "languages": ["en", "fr"]}
    learnt = learn([*posts(), *posts(FRENCH, 30)], **both)
    found = assigned(learnt, posts([*ENGLISH, *FRENCH], 1, 99), **both)
    assert [id.partition("-")[0] for id in found] == [*ENGLISH, *FRENCH]
    assert len(labels(learn([*posts(), *posts(FRENCH, 30)], themes=3, **both))) == 3


def test_a_new_board_is_a_new_theme_and_the_others_stay(learnt):
    grown = learn([*posts(each=40, start=10), *posts(["violin"], 15)], learnt)
    assert labels(learnt).items() < labels(grown).items()
    assert assigned(grown, posts(start=100)) == assigned(learnt, posts(start=100))
    assert assigned(grown, [post("violin", 99)])[0].startswith("violin")


def test_a_theme_keeps_its_id_when_its_label_no_longer_fits(learnt):
    renamed = [[each.replace("telescope", "observatory") for each in text] for text in posts()]
    (id,) = assigned(learnt, [post("telescope", 1)])
    assert labels(learn(renamed, learnt))[id].startswith("observatory")


def test_learning_the_same_documents_again_changes_nothing(learnt):
    assert learn(posts(), learnt) == learnt
    grown = learn(posts(each=40), learnt)
    assert learn(posts(each=40), grown) == grown


def test_the_largest_part_of_a_split_theme_is_its_heir():
    earlier, now = np.array([0, 0, 0, 0, 0, 1, 1, -1, -1]), np.array([2, 2, 2, 0, 0, 1, 1, 3, 3])
    assert heirs(earlier, now) == {2: 0, 1: 1}


def test_no_two_themes_have_one_label_or_id():
    proposed = [
        [("top-ups", "fees")],
        [("fees", "top ups"), ("cards", "fees"), ("Café",)],
        [("café",), ("cafe",)],
        [("cafe",)],
    ]
    themes = [Found("en", n, 9 - n, tuple(each), None) for n, each in enumerate(proposed)]
    assert list(named(themes, {}).values()) == [
        ("top-ups-fees", "top-ups and fees"),
        ("cafe", "Café"),
        ("cafe-2", "cafe"),
    ]


def with_words(monkeypatch, words, sentences):
    """Returns the label of a further board, some of whose posts end in one of the sentences."""
    monkeypatch.setitem(BOARDS, "board", words)
    own = [post("board", 4 * number) for number in range(30)]
    for number, text in enumerate(own[: len(sentences)]):
        text[1] += f" {sentences[number]}"
    learnt = learn([*posts(), *own])
    return labels(learnt)[assigned(learnt, own)[0]]


def test_a_theme_of_several_sports_is_sport(monkeypatch):
    words = "striker referee tournament stadium coach league trophy champion"
    sports = ("football", "tennis", "rugby", "cricket", "golf")
    said = [f"In {each} they have a {word}." for each in sports for word in words.split()[:3]]
    assert with_words(monkeypatch, words, said) == "sport"


def test_a_heading_in_another_sense_is_no_label(monkeypatch):
    words = "node shard replica cluster index server cache router"
    said = [f"The {word} reports its health." for word in words.split()[:4]]
    assert "health" not in with_words(monkeypatch, words, said)


def test_a_heading_does_not_displace_what_all_the_documents_are_about(monkeypatch):
    monkeypatch.setitem(BOARDS, "hurricane", "storm flood wind coast roof shelter tide insurer")
    own = [post("hurricane", 4 * number + 1) for number in range(30)]
    for text in own[:6]:
        text[1] += " They have the insurance for the flood."
    learnt = learn([*posts(), *own])
    assert labels(learnt)[assigned(learnt, own)[0]].startswith("hurricane")


def test_a_word_counts_inside_longer_phrases(monkeypatch):
    words = "folder filter server account attachment signature header address"
    monkeypatch.setitem(BOARDS, "mail", words)
    own = [post("mail", 4 * number) for number in range(30)]
    for number, text in enumerate(own):
        text[1] += f" The mail {words.split()[number % 8]} is near the mail."
    learnt = learn([*posts(), *own])
    assert labels(learnt)[assigned(learnt, own)[0]].startswith("mail")


def test_a_community_that_no_key_names_is_split_into_parts_that_keys_name(monkeypatch):
    def all_in_one(links, *_):
        return np.zeros(links.shape[0], np.intp)

    monkeypatch.setattr(survey, "divide", all_in_one)
    found = assigned(learn(posts()), posts(each=1, start=101))
    assert [id.partition("-")[0] for id in found] == ENGLISH


def test_a_rare_notice_is_no_theme():
    notice = "The full transcript of this agency dispatch is withheld for copyright protection."
    words = "senate tariff glacier dentist opera lottery harbour walrus pension"
    withheld = [[f"The {word}", notice] for word in words.split()]
    learnt = learn([*posts(each=120), *withheld])
    assert sorted(id.partition("-")[0] for id in labels(learnt)) == sorted(ENGLISH)


@pytest.mark.parametrize("language", ["en", "fr", "de", "es", "it", "nl", "pt"])
def test_broad_headings_hold_only_headings(language):
    grammar = grammar_for(language)
    listed = {key for broad, under in grammar.broad_headings.items() for key in (broad, *under)}
    assert listed and {key.replace("_", " ") for key in listed} <= grammar.headings


def test_damaged_themes_are_refused_until_they_are_learnt_again(learnt):
    damaged = json.loads(json.dumps(learnt))
    damaged["themes"]["languages"]["en"]["centres"] = "AAAA"
    with pytest.raises(UsageError, match="Learn again"):
        assigned(damaged, posts(each=1))


def test_short_texts_are_grouped_by_an_encoder_that_tagging_then_needs(encoder, monkeypatch):
    learnt = learn(posts(), encoder="auto")
    (id,) = assigned(learnt, ["The bike and the wheel"], encoder="auto")
    assert id.startswith("bicycle")
    monkeypatch.setattr(choice, "usual_folder", lambda _: encoder.with_name("missing"))
    with pytest.raises(MissingModelError, match="enricher models install en"):
        Extractor(learnt=learnt, language="en")
    assert not learn(posts(), encoder="auto")["themes"]["languages"]["en"]["encoder"]


def test_long_texts_need_no_encoder(encoder):
    long = [[title, " ".join([text] * 6)] for title, text in posts()]
    assert learn(long, encoder="auto")["themes"] == learn(long)["themes"]


def test_an_encoder_may_move_but_not_change(encoder, tmp_path):
    (mine := tmp_path / "mine").mkdir()
    for name in (MODEL, TOKENIZER):
        (mine / name).symlink_to(encoder / name)
    learnt, texts = learn(posts(), encoder=mine), posts(each=2, start=50)
    expected = assigned(learnt, texts, encoder="auto")
    shutil.move(mine, moved := tmp_path / "moved")
    assert assigned(learnt, texts, encoder=moved) == expected
    (moved / SENTENCE_SETTINGS).write_text('{"max_seq_length": 8}')
    with pytest.raises(MissingModelError, match="no longer in"):
        assigned(learnt, texts, encoder=moved)
