"""Writers that wipe tags by writing documents whole again."""

import os

import pytest

from enricher import Extractor
from enricher.enrichment.recent import RecentFields
from tests.pipeline.rig import many


def test_a_rewritten_text_is_named_by_status_and_not_extracted_again(rig, site, monkeypatch):
    index = site.create()
    site.put(index, many(12))
    rig.init(index)
    assert rig.status(index).warnings == []
    rig.backfill(index)
    tagged = site.sources(index)

    site.put(index, many(12))
    (warning,) = rig.status(index).warnings
    assert "wipes their tags" in warning and "docs/guides/tagging.md" in warning
    with monkeypatch.context() as patch:
        patch.setattr(Extractor, "extract_many", lambda *_: pytest.fail("It was extracted again."))
        rig.backfill(index)
    assert site.sources(index) == tagged
    assert rig.status(index).warnings == []


def test_recent_fields_are_shared_with_a_forked_process():
    recent = RecentFields(10_000)
    if not (child := os.fork()):
        recent.put("key", {"a": [1]})
        os._exit(0)
    os.waitpid(child, 0)
    assert (recent.get("key"), recent.get("other")) == ({"a": [1]}, None)


def test_recent_fields_that_were_overwritten_are_absent_and_never_wrong():
    recent = RecentFields(10_000)
    values = {str(n): {"n": "x" * (n % 90) + str(n)} for n in range(2000)}
    for key, fields in values.items():
        recent.put(key, fields)
    recent.put("too large", {"n": "x" * 20_000})
    found = {key: fields for key in [*values, "too large"] if (fields := recent.get(key))}
    assert found.items() <= values.items()
    assert "1999" in found and "0" not in found and len(found) > 50
