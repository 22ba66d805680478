"""A source's text is the same whether it is read directly or by following paths."""

import pytest

from enricher.enrichment.tagging_config import TaggingConfig
from enricher.text.fields import field_values, prose_values


@pytest.mark.parametrize("fields", [("title", "text"), ("text", "title"), ("text.en", "title")])
@pytest.mark.parametrize(
    "source",
    [
        {"text": "b", "title": "a", "other": {"text": "c"}},
        {"title": " ", "text": "lone \ud800"},
        {"title": None, "text": ""},
        {"title": 7, "text": ["b", "c"]},
        {"title": "a", "text.en": "b"},
        {"title": "a", "text": {"en": "b", "type": "paragraph"}},
        {"title": "a", 7: "b"},
    ],
)
def test_the_strings_of_a_fingerprint_do_not_depend_on_the_way(source, fields):
    text = TaggingConfig(fields=fields).text(source)
    assert (text.strings, text.values) == (
        field_values(source, fields),
        prose_values(source, fields),
    )
