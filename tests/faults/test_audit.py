"""Each kind of harm, planted by hand, is one that the audit reports."""

import pytest

from tests.faults.audit import audit, changed_versions, every_hit, shaping
from tests.faults.spelling import dumps, loads
from tests.pipeline.forum import PLAIN, Forum, posts

WRITTEN = {"revision": 2, "title": "The heat pump", "body": "It is new.", "extra": {"size": 1}}
TAGGED = WRITTEN | {"keyphrases": ["heat pump"], "keyphrases_meta": {"status": "ok"}}
OWN = WRITTEN | {"keyphrases": ["mine"]}
RECORDED = {("a", 7)}


@pytest.mark.parametrize(
    ("expected", "stored", "recorded", "finding"),
    [
        (WRITTEN, TAGGED, set(), None),
        (None, None, set(), None),
        (OWN, OWN, RECORDED, None),
        (WRITTEN, TAGGED, {("a", 6)}, None),
        (WRITTEN, WRITTEN, set(), "stale"),
        (WRITTEN, TAGGED | {"keyphrases": ["gas boiler"]}, set(), "stale"),
        (WRITTEN, TAGGED | {"keyphrases_meta": {"status": "failed"}}, set(), "wrongly failed"),
        (WRITTEN, TAGGED, RECORDED, "wrongly failed"),
        (WRITTEN, TAGGED | {"extra": {}}, set(), "user field changed"),
        (WRITTEN | loads('{"n": 1.10}'), TAGGED | loads('{"n": 1.1}'), set(), "user field changed"),
        (WRITTEN, TAGGED | {"revision": 1}, set(), "user write lost"),
        (WRITTEN, None, set(), "user write lost"),
        (None, TAGGED, set(), "deleted document back"),
        (OWN, TAGGED, set(), "user's keyphrases overwritten"),
        (OWN, OWN, set(), "user's keyphrases not reported"),
    ],
)
def test_the_audit_names_the_harm(expected, stored, recorded, finding):
    hits = {"a": {"_source": stored, "_seq_no": 7}} if stored else {}

    found = [what for what, _, _ in audit({"a": expected}, hits, recorded)]

    assert found == ([finding] if finding else [])


def test_the_audit_names_a_stale_subject_or_theme(site):
    model = {
        id: {"revision": 1, "title": e["title"], "body": e["text"]} for id, e in posts().items()
    }
    forum = Forum(site, model, {})
    forum.tag(*PLAIN)
    hits, options = every_hit(site, forum.name), shaping(site)
    assert audit(model, hits, set(), **options) == []
    for id, name in enumerate(("subjects", "subject_labels", "theme")):
        hits[str(id)]["_source"][f"keyphrases_{name}"] = "old"
    found = [finding[:2] for finding in audit(model, hits, set(), **options)]
    assert found == [("stale", id) for id in "012"]


def test_the_audit_names_a_version_that_is_not_the_writers():
    hits = {"a": {"_version": 0}, "b": {"_version": 4}}

    assert changed_versions({"a": 0, "b": 3}, hits) == [("version changed", "b", (3, 4))]


def test_the_writers_numbers_are_sent_as_they_are_spelled():
    text = '{"release": 1.10, "times": [1700000000.123, 1e3, 7], "name": "1.10"}'

    assert dumps(loads(text)) == text
