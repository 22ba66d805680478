"""The scorer, taxonomies, names and subjects that commit 1b1db9f stored are all still read."""

import json

import pytest

from enricher import Extractor, KeyphraseIndex, read_taxonomy
from tests.released import record_subjects as recorded
from tests.released import texts
from tests.released.snapshots import read, restore, state_index

# A report on a cooling tower that training never saw. It was taught to give those the committee.
UNSEEN = [texts.report(59)["title"], texts.report(59)["text"]]


def profiles(records):
    stored = [record["profile"] for record in records.values() if "profile" in record]
    return {profile["name"].partition("-")[2]: profile for profile in stored}


def recorded_options(suffix):
    return profiles(read("subjects")["state"]["records"])[suffix]["options"]


def subject_ids(text, **options):
    return [subject.id for subject in Extractor(language="en", **options).extract(text).subjects]


def test_every_document_is_fresh_and_the_same_flags_change_nothing(site, run, encoder, tmp_path):
    restored = restore(site, "subjects")

    def digests():
        stored = profiles(site.sources(state_index(site)))
        return {suffix: (profile["id"], profile["digest"]) for suffix, profile in stored.items()}

    before = digests(), restored.writes()
    rows = json.loads(run("status", "--json"))["indices"]
    counts = [(row["fresh"], row["stale"], row["problem"]) for row in rows]
    assert counts == [(len(recorded.DOCUMENTS), 0, None)] * 4
    for suffix, flags in recorded.backfill_flags(tmp_path).items():
        assert json.loads(run("backfill", site.name(suffix), "--json"))["processed"] == 0, suffix
        assert json.loads(run("init", site.name(suffix), *flags, "--json"))["stale"] == 0, suffix
    assert (digests(), restored.writes()) == before


def test_tagging_before_indexing_gives_the_same_fingerprints_and_fields(site, encoder):
    restored = restore(site, "subjects")
    for suffix in restored.snapshot["indices"]:
        index = KeyphraseIndex(site.name(suffix))
        for id, stored in restored.sources(suffix).items():
            now = index.enrich(recorded.DOCUMENTS[id])
            assert now.keys() >= stored.keys() - recorded.DOCUMENTS[id].keys(), (suffix, id)
            for name in ("fingerprint", "profile", "status"):
                assert now["keyphrases_meta"][name] == stored["keyphrases_meta"][name], (suffix, id)


def test_its_documents_are_found_by_name_and_by_a_broader_subjects_label(site, run):
    restore(site, "subjects")
    filters = ("--person", "Maria Okafor", "--subject", "Energy")
    hits = json.loads(run("search", site.name("labels"), *filters, "--json"))["hits"]
    assert [hit["id"] for hit in hits] == ["named"]


def test_a_plain_taxonomy_keeps_its_synonyms_and_parents():
    taxonomy = recorded_options("labels")["taxonomy"]
    extractor = Extractor(language="en", taxonomy=taxonomy, encoder="none")
    result = extractor.extract(list(recorded.NAMED.values()))
    assert [(subject.id, subject.label) for subject in result.subjects] == [("heating", "Heating")]
    assert result.broader == (("energy", "Energy"),)


@pytest.mark.parametrize("place", ["file", "profile"])
def test_a_trained_taxonomy_still_gives_what_it_was_taught(encoder, place):
    in_file = read_taxonomy(recorded.TRAINED)
    taxonomy = in_file if place == "file" else recorded_options("trained")["taxonomy"]
    assert subject_ids(UNSEEN, taxonomy=taxonomy)[0] == "committee"
    assert "committee" not in subject_ids(UNSEEN, taxonomy=recorded_options("meaning")["taxonomy"])


def test_training_that_names_a_users_folder_with_no_digest_is_accepted(encoder, tmp_path):
    folder = tmp_path / recorded.FOLDER_NAME
    folder.symlink_to(encoder)
    taxonomy = read_taxonomy(recorded.TRAINED_WITH_FOLDER)
    assert taxonomy["trained"]["en"]["encoder"] == recorded.FOLDER_NAME
    assert subject_ids(UNSEEN, taxonomy=taxonomy, encoder=folder)[0] == "committee"


@pytest.mark.parametrize("place", ["file", "profile"])
def test_a_scorer_of_format_2_still_prefers_what_it_was_taught(place):
    in_file = json.loads(recorded.SCORER.read_text())
    scorer = in_file if place == "file" else recorded_options("fitted")["scorer"]
    assert scorer["format"] == 2
    result = Extractor(language="en", top=2, scorer=scorer).extract(UNSEEN)
    assert {keyphrase.key for keyphrase in result.keyphrases} == set(texts.report(59)["tags"])
