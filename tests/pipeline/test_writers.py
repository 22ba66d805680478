"""Writers whose habits clash with tagging: external versions, and whole rewrites."""

import json
import os

import pytest

from enricher import Extractor
from enricher.app import remove
from enricher.enrichment.enrich import enrich
from enricher.enrichment.recent import RecentFields
from tests.pipeline.rig import PUMP, WALL, many


def test_external_versions_are_named_by_init_doctor_and_status(site):
    index = site.create()
    site.put(index, many(5), version=1000, version_type="external")
    assert "external versions" in site.enricher("init", index, "--language", "en").stderr
    checks = json.loads(site.enricher("doctor", "--json").stdout)["checks"]
    assert [each["check"] for each in checks if each["status"] != "ok"] == ["writers"]
    assert "--ingest-only" in site.enricher("status").stdout

    assert "external versions" not in site.enricher("init", index, "--ingest-only").stderr
    assert "external" not in site.enricher("status").stdout + site.enricher("doctor").stdout


def test_backfill_warns_of_external_versions_that_came_after_init(site):
    index = site.create()
    site.enricher("init", index, "--language", "en")
    site.put(index, many(2), version=1000, version_type="external")
    assert "external versions" in site.enricher("backfill", index, "--dry-run").stderr


def test_whole_writes_refuse_external_versions_and_change_nothing(rig, site):
    index = site.create()
    site.put(index, many(2), version=1000, version_type="external")
    copying = site.enricher("backfill", index, "--to", site.name("new"), code=1)
    assert "could overwrite a newer one" in copying.stderr
    assert "keyphrases" not in site.http.get(f"/{index}/_mapping").text
    assert "No index has a profile" in site.enricher("status").stdout

    profile = rig.init(index, ingest_only=True)
    site.put(index, {"a": PUMP | enrich(profile, PUMP)}, version=1000, version_type="external")
    assert "--keep-fields" in site.enricher("remove", index, "--yes", code=1).stderr
    assert site.get(index, "a")["_version"] == 1000
    assert remove.plan(rig.cluster, index, False, ignore_versions=True).documents == 1


def test_internal_versions_however_high_draw_no_warning(rig, site):
    index = site.create()
    for _ in range(10):
        site.put(index, {"a": PUMP})
    rig.init(index)
    rig.backfill(index)
    assert rig.status(index).warnings == []


def test_no_write_can_keep_the_version_and_still_be_guarded(site):
    """Why writers with external versions must tag before indexing."""
    index = site.create(settings={"gc_deletes": "0ms"})
    same = {"version": 5, "version_type": "external_gte"}
    site.ask("PUT", f"/{index}/_doc/1", PUMP, **same)
    guard = {"if_seq_no": 0, "if_primary_term": 1}
    assert site.http.put(f"/{index}/_doc/1", json=PUMP, params=same | guard).status_code == 400

    site.ask("PUT", f"/{index}/_doc/1", WALL, **same)
    site.ask("PUT", f"/{index}/_doc/1", PUMP, **same)
    assert site.get(index, 1)["_source"] == PUMP  # The old text is back.
    site.ask("DELETE", f"/{index}/_doc/1", **same)
    site.ask("PUT", f"/{index}/_doc/1", PUMP, **same)
    assert site.get(index, 1)["found"]  # And so is the deleted document.


def test_a_rewritten_text_is_named_by_status_and_not_extracted_again(rig, site, monkeypatch):
    index = site.create()
    site.put(index, many(12))
    rig.init(index)
    assert rig.status(index).warnings == []
    rig.backfill(index)
    tagged = site.sources(index)

    site.put(index, many(12))
    (warning,) = rig.status(index).warnings
    assert "wipes their tags" in warning and "docs/pipeline.md" in warning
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
