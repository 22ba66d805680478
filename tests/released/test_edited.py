"""The edits that commit 1b1db9f made to a vocabulary make nothing stale, and new ones still do."""

import json

from enricher import KeyphraseIndex
from enricher.pipeline.state import profiles
from tests.pipeline.rig import Rig
from tests.released.record_edited import TEXTS, subject_flags
from tests.released.snapshots import restore
from tests.subjects.topics import OIL


def stale(site, suffix):
    profile = profiles.load(Rig(site).cluster, site.name(suffix))
    return {id for id, each in site.sources(site.name(suffix)).items() if profile.is_stale(each)}


def test_no_document_is_stale_though_this_release_finds_the_phrases_elsewhere(site, run):
    restored, name = restore(site, "edited"), site.name("edited")
    index, before = KeyphraseIndex(name), restored.writes()
    differing = {
        id
        for id, source in restored.sources("edited").items()
        if index.enrich(source)["keyphrases_meta"]["fingerprint"]
        != source["keyphrases_meta"]["fingerprint"]
    }
    assert differing >= {"hashtag", "alias"}
    for command in ("backfill", "init", "backfill"):
        report = json.loads(run(command, name, "--json"))
        assert report.get("processed", report.get("stale")) == 0
    assert restored.writes() == before

    site.put(name, {"alias": restored.sources("edited")["alias"] | {"text": TEXTS["alias"] + "!"}})
    assert stale(site, "edited") == {"alias"}


def test_a_new_edit_reaches_its_documents_and_so_does_an_old_one_that_is_made_again(site, run):
    restore(site, "edited")
    name = site.name("edited")
    run("vocabulary", name, "block", "wind turbine", "--no-backfill")
    assert stale(site, "edited") == {"alias", "initials"}
    run("vocabulary", name, "remove", "wind turbine", "heat pump", "--no-backfill")
    assert "plain" in stale(site, "edited") and "hashtag" not in stale(site, "edited")
    run("vocabulary", name, "block", "heat pump", "--no-backfill")
    assert stale(site, "edited") == {"hashtag"}


def test_its_entries_leave_a_taxonomys_subjects_alone_until_they_are_made_again(
    site, run, tmp_path
):
    restored, name = restore(site, "edited"), site.name("both")
    labels = restored.sources("both")["oil"]["keyphrases_subject_labels"]
    assert {"Oil price", "Economy"} <= set(labels)
    assert KeyphraseIndex(name).enrich(OIL)["keyphrases_subject_labels"] == labels
    assert stale(site, "both") == set()
    run("init", name, *subject_flags(tmp_path))  # The file lacks the label, so that goes.
    assert KeyphraseIndex(name).enrich(OIL)["keyphrases_subject_labels"] == labels
    run("vocabulary", name, "label", "Economy", "Money")
    edited = [{"Economy": "Money"}.get(each, each) for each in labels]
    assert site.sources(name)["oil"]["keyphrases_subject_labels"] == edited
