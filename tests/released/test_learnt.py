"""What commit 1b1db9f learnt opens whole, loses its sentences, and is not learnt again unasked."""

import json

import pytest

from enricher import KeyphraseIndex
from tests.learning.stories import story
from tests.released.record_learnt import FOOTER
from tests.released.snapshots import restore, state_index

OURS = {"keyphrases", "keyphrases_meta"}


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


@pytest.mark.parametrize(
    "flags",
    [["--learn"], ["--taxonomy", "none"], ["--themes", "none"], ["--encoder", "none"]],
    ids=" ".join,
)
def test_a_restart_with_flags_that_only_shape_learning_rewrites_nothing(site, run, flags):
    restored = restore(site, "learnt")
    before = restored.writes()
    for suffix in ("learnt",) if flags == ["--learn"] else ("learnt", "small"):
        assert json.loads(run("backfill", site.name(suffix), *flags, "--json"))["processed"] == 0
        assert KeyphraseIndex(site.name(suffix)).enrich(story(1)).keys() == OURS
    assert restored.writes() == before


def test_subjects_and_themes_come_once_it_is_learnt_again(site, run):
    restore(site, "learnt")
    name = site.name("learnt")
    report = json.loads(run("learn", name, "--json"))
    assert report.keys() >= {"subjects", "taxonomy", "themes"} and report["stale"] == 12
    gained = {"keyphrases_subjects", "keyphrases_subject_labels", "keyphrases_theme"}
    assert KeyphraseIndex(name).enrich(story(1)).keys() == OURS | gained
    assert gained <= site.ask("GET", f"/{name}/_mapping")[name]["mappings"]["properties"].keys()
