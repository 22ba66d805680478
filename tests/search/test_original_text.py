import pytest

from enricher.results import Offset
from enricher.search.highlights import highlights_of
from enricher.search.original_text import marked_values
from enricher.text.clean.markup import has_markup, without_markup


def shown(value, *phrases):
    places = {p: [Offset(0, value.index(p), value.index(p) + len(p))] for p in phrases}
    (original,) = marked_values([("text", value)], places)
    return [
        "".join(f"[{run['text']}]" if "key" in run else run["text"] for run in paragraph)
        for paragraph in original["paragraphs"]
    ]


def test_html_is_shown_as_a_reader_sees_it_with_its_marks_and_its_code():
    page = "<p>A <b>heat</b> pump &amp; more.</p><script>x = 1</script><pre>make all</pre>"
    assert shown(page, "heat</b> pump") == ["A [heat pump] & more.", "make all"]


def test_plain_text_stays_as_it_is_and_the_longest_phrase_wins():
    text = "If a < b, write to <me@example.org>.\r\n\r\nThe heat pump\nfailed."
    assert shown(text, "heat", "heat pump", "pump") == [
        "If a < b, write to <me@example.org>.",
        "The [heat pump]\nfailed.",
    ]


def test_a_text_cannot_break_the_marks():
    assert shown("\ufdd07\ufdd0a\ufdd1 &#xFDD0;7&#xFDD0;b&#xFDD1; pump", "pump")[0].endswith(
        "[pump]"
    )


@pytest.mark.parametrize(
    "text",
    [
        "The <select> element loses focus.",
        "The `<select>` element & a (<div>) lose focus",
        "<select> loses focus in a <table>",
        "A <script> tag with type=module loses focus.",
        "The <br> tag loses focus, as do <h1>, <p>, <li>.",
        "La balise <p> perd le focus.",
    ],
)
def test_prose_keeps_the_tags_that_it_names(text):
    assert shown(text, "focus") == [text.replace("focus", "[focus]")]
    assert without_markup(text) == text
    hit = {"_source": {"text": text}, "highlight": {"text": [f"{text} \ue000x\ue001"]}}
    assert highlights_of(hit)["text"][0].count("&lt;") == text.count("<")


@pytest.mark.parametrize(
    "text",
    [
        "one line <br> another line",
        "Cut short in <b>bold type",
        "<div> Cut short",
        "<html>\n<body>\nCut short",
        "Choose <select> <option>one",
        "Cut short <style> body { color: red",
        "In <b> bold </b> type",
    ],
)
def test_tags_that_are_used_still_go(text):
    assert has_markup(text) and "<" not in without_markup(text)


def test_a_tag_that_html_names_is_shown_and_is_not_tagged():
    page = "<p>The &lt;select&gt; element</p>"
    assert shown(page) == ["The <select> element"]
    assert without_markup(page).split() == ["The", "element"]
    hit = {"_source": {"text": page}, "highlight": {"text": [page.replace("The", "\ue000A\ue001")]}}
    assert highlights_of(hit) == {"text": ["<mark>A</mark> &lt;select&gt; element"]}
