from enricher.results import Offset
from enricher.search.original_text import marked_values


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
