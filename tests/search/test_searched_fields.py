"""Which of a caller's queries can match the fields that we write."""

import pytest

from enricher.enrichment.output_fields import OutputFields
from enricher.errors import UsageError
from enricher.search.searched_fields import check_avoids, fields_with_tags

MAPPING = {
    "properties": {
        "title": {"type": "text"},
        "keyphrases": {"type": "keyword", "copy_to": ["all"], "fields": {"text": {"type": "text"}}},
        "keyphrases_meta": {"properties": {"labels": {"type": "text"}}},
        "tags": {"type": "alias", "path": "keyphrases"},
        "heading": {"type": "alias", "path": "title"},
    }
}
FIELDS = fields_with_tags(OutputFields(), [MAPPING])


def string(query, **options):
    return {"query_string": {"query": query, "default_field": "title", **options}}


@pytest.mark.parametrize(
    "query",
    [
        *({"prefix": {name: "ze"}} for name in ("keyphrases", "keyphrases_people", "tags", "all")),
        *({"match": {name: "ze"}} for name in ("keyphrases.text", "keyphrases_meta.labels")),
        {
            "bool": {
                "must_not": [{"dis_max": {"queries": [{"range": {"keyphrases": {"gt": "z"}}}]}}]
            }
        },
        {"multi_match": {"query": "ze"}},
        {"multi_match": {"query": "ze", "fields": []}},
        {"multi_match": {"query": "ze", "fields": "keyphrases"}},
        {"multi_match": {"query": "ze", "fields": ["title", "k*s^2"]}},
        {"simple_query_string": {"query": "ze*"}},
        string("ze*", default_field="*"),
        string('"ze"', default_field="key", quote_field_suffix="phrases"),
        *map(string, ("keyphrases:ze*", "a (-keyphrases :ze*)", "a^2keyphrases:ze*", "*:ze*")),
        *map(string, (r"key\*:ze*", r"\u006beyphrases:ze*", '"a"+keyphrases:ze*')),
    ],
)
def test_a_query_that_can_match_our_fields_is_refused(query):
    with pytest.raises(UsageError, match="`keyphrases` and `filters`"):
        check_avoids(query, FIELDS)


@pytest.mark.parametrize(
    "query",
    [
        {"match": {"heading": "keyphrases"}},
        {"bool": {"filter": [{"terms": {"my_keyphrases": ["keyphrases"]}}, {"match_all": {}}]}},
        {"multi_match": {"query": "keyphrases:ze", "fields": ["ti*^2", "text"]}},
        {"simple_query_string": {"query": "keyphrases:ze*", "fields": ["title"]}},
        string(r"keyphrases AND status:(new OR op*) AND time:10\:30 AND my_keyphrases:*"),
    ],
)
def test_a_query_on_other_fields_passes(query):
    check_avoids(query, FIELDS)
