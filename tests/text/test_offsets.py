"""A keyphrase's places in the text as it was given."""

import pytest

from enricher import Extractor, Offset, Vocabulary
from tests.cli.test_extract import run

PUMP = "heat pump"


def written(text, key, **options):
    values = [text] if isinstance(text, str) else text
    places = Extractor(language="en", **options).offsets(text)[key]
    return [values[each.value][each.start : each.end] for each in places]


@pytest.mark.parametrize(
    ("text", "key", "forms"),
    [
        ("😀 Heat pumps are good. A heat-pump is quiet.", PUMP, ["Heat pumps", "heat-pump"]),
        ('<p title="heat pump">A heat <b>pump</b> hums.</p>', PUMP, ["heat <b>pump"]),
        (
            "<p>The caf&eacute; &amp; the cafe\u0301 shut.</p>",
            "café",
            ["caf&eacute;", "cafe\u0301"],
        ),
        ("The ﬁlter broke, and a new fil\xadter came.", "filter", ["ﬁlter", "fil\xadter"]),
        ("Heat pumps are quiet. Is a heat&nbsp;pump dear?", PUMP, ["Heat pumps", "heat&nbsp;pump"]),
        ("We like C++ and wrote it in C++.", "c++", ["C++", "C++"]),
        ("Tony Blair spoke. Then Blair left.", "tony blair", ["Tony Blair", "Blair"]),
    ],
)
def test_a_place_holds_the_phrase_as_it_was_written(text, key, forms):
    assert written(text, key) == forms


def test_a_merged_phrase_is_a_place_of_its_key():
    vocabulary = Vocabulary(synonyms={"electric car": ["EV"]})
    text = ["Electric cars", "My EV is quiet."]
    assert written(text, "electric car", vocabulary=vocabulary) == ["Electric cars", "EV"]


def test_what_cleaning_took_out_has_no_place_and_repeats_have_each_their_own():
    said = "The boiler broke. "
    text = f"See https://example.org/boiler now. <script>boiler()</script><p>{said * 3}</p>"
    starts = [text.index(said) + 4 + n * len(said) for n in range(3)]
    assert Extractor(language="en").offsets(text)["boiler"] == [Offset(0, s, s + 6) for s in starts]
    assert Extractor(language="en").offsets("") == {}


@pytest.mark.parametrize("flags", [[], ["--learn"], ["--explain"]])
def test_the_command_names_the_field_and_the_item(flags):
    source = {"title": "Boilers", "text": ["It is cold.", "<i>The boiler</i> broke."]}
    _, (result, empty) = run("--offsets", *flags, lines=[source, {"text": ""}])
    (boiler,) = (each for each in result["keyphrases"] if each["key"] == "boiler")
    assert boiler["offsets"] == [
        {"field": "title", "item": 0, "start": 0, "end": 7},
        {"field": "text", "item": 1, "start": 7, "end": 13},
    ]
    assert empty["keyphrases"] == []
