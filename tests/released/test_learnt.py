"""What commit 1b1db9f learnt opens whole, loses its sentences, and is not learnt again unasked."""

import json

from enricher import KeyphraseIndex
from tests.learning.stories import story
from tests.released.record_learnt import FOOTER
from tests.released.snapshots import restore, state_index


def stored_state(site):
    return json.dumps(site.sources(state_index(site)))


def test_its_sentences_become_hashes_and_no_document_is_written(site, run):
    restored, name = restore(site, "learnt"), site.name("learnt")
    before = restored.writes()
    assert "read our privacy policy" in stored_state(site)
    for command in ("backfill", "init", "backfill"):
        report = json.loads(run(command, name, "--json"))
        assert report.get("processed", report.get("stale")) == 0
        assert "read our privacy" not in stored_state(site)
    assert restored.writes() == before
    tags = KeyphraseIndex(name).enrich(story(99, FOOTER))["keyphrases"]
    assert tags and "privacy policy" not in tags


def test_its_profiles_do_not_learn_by_themselves_however_their_indices_grow(site, run):
    restored = restore(site, "learnt")
    for suffix in ("learnt", "small"):
        site.put(site.name(suffix), {str(n): story(n, FOOTER) for n in range(12, 100)})
        assert json.loads(run("backfill", site.name(suffix), "--json"))["processed"] == 88
        assert restored.sources(suffix).items() <= site.sources(site.name(suffix)).items()
