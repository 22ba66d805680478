"""Entities and subjects in an index: written, searched, turned off and removed."""

import json

import pytest

from enricher import KeyphraseIndex, UsageError, read_taxonomy
from enricher.engine.mappings import read_mapping
from enricher.enrichment.choices import Choices
from enricher.ingest.destinations import Destinations
from enricher.pipeline.setup import init
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import UnfitIndexError
from tests.pipeline.rig import Rig, put_raw
from tests.subjects.topics import CAKE, MATCH, OIL, written

SOURCES = {"oil": OIL, "match": MATCH, "cake": CAKE}
MAPPINGS = {"dynamic": False, "properties": {name: {"type": "text"} for name in ("title", "text")}}
OF_OIL = {
    "keyphrases_people": ["tony blair"],
    "keyphrases_organizations": ["international monetary fund"],
    "keyphrases_places": ["london"],
    "keyphrases_subjects": ["3", "2", "4", "1"],
    "keyphrases_subject_labels": ["Oil price", "Energy price", "Petroleum", "Economy"],
}


@pytest.fixture
def rig(site):
    made = Rig(site)
    made.name = site.create(mappings=MAPPINGS)
    site.put(made.name, SOURCES)
    return made


@pytest.fixture
def both(tmp_path):
    return {"entities": True, "taxonomy": read_taxonomy(written(tmp_path)), "encoder": "none"}


def test_one_write_stores_them_and_search_filters_and_counts_them(rig, both):
    rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    stored, index = rig.site.sources(rig.name)["oil"], KeyphraseIndex.on(rig.cluster, rig.name)
    assert OF_OIL.items() <= stored.items() and stored == OIL | index.enrich(OIL)
    assert {hit["_seq_no"] for hit in rig.site.hits(rig.name).values()} == {3, 4, 5}
    assert rig.status(rig.name).fields == dict.fromkeys(
        ["people", "organizations", "places", "subjects"], 1
    )
    for filters in ({"subjects": "energy price"}, {"subjects": ["1"], "people": ["Tony Blair"]}):
        found = index.search(filters=filters)
        assert [hit["id"] for hit in found["hits"]] == ["oil"]
    assert {"key": "3", "count": 1, "label": "Oil price", "parents": ["2", "4"]} in found[
        "subjects"
    ]
    assert (
        found["people"]
        == index.facets(field="people")
        == [{"key": "tony blair", "count": 1, "label": "Tony Blair"}]
    )
    assert found["hits"][0]["subjects"][0]["reason"] and found["hits"][0]["entities"][0]["type"]
    assert index.search(filters={"subjects": ["no such"]})["total"] == 0
    with pytest.raises(UsageError, match="Use one of: keyphrases, people"):
        index.search(filters={"animals": ["cat"]})


def test_turned_on_later_they_spare_a_users_own_value_and_turned_off_they_empty(rig, both):
    mine = OIL | {"keyphrases_people": ["mine"]}
    rig.site.put(rig.name, {"mine": mine})
    rig.init(rig.name)
    rig.backfill(rig.name)
    rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    assert rig.site.sources(rig.name)["mine"]["keyphrases_people"] == ["mine"]
    assert (rig.status(rig.name).fresh, rig.status(rig.name).failed) == (3, 1)
    (failure,) = rig.status(rig.name).failures
    assert failure.reason == "The document has its own value in 'keyphrases_people'."
    rig.init(rig.name, options={"entities": False, "taxonomy": None})
    rig.backfill(rig.name)
    assert [rig.site.sources(rig.name)["oil"][name] for name in OF_OIL] == [[]] * 5
    rig.site.enricher("remove", rig.name, "--yes")
    assert rig.site.sources(rig.name) == SOURCES | {"mine": mine}


def test_a_name_is_found_and_shown_as_documents_write_it(rig, both):
    text = "Mr Bush met David O'Leary of the BBC in the U.S., said George W. Bush."
    rig.site.put(rig.name, {"names": {"text": text}})
    rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    index = KeyphraseIndex.on(rig.cluster, rig.name)
    for field, typed in [("places", "US"), ("places", "U.S."), ("people", "Mr Tony Blair")]:
        assert index.search(filters={field: [typed]})["total"] == 1, typed
    assert index.search(filters={"people": ["George W. Bush"]})["total"] == 1
    totals = [index.search(keyphrases=[e])["total"] for e in ("Tony Blair", "MS Tony Blair")]
    assert totals == [1, 0]  # Only a person has a title.
    shown = {e["label"] for name in ("people", "organizations") for e in index.facets(field=name)}
    assert shown >= {"David O'Leary", "BBC"}


def test_a_dropped_field_is_written_again(rig, both):
    rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    stored = rig.site.sources(rig.name)["oil"]
    rig.site.put(rig.name, {"oil": {k: v for k, v in stored.items() if k != "keyphrases_places"}})
    rig.backfill(rig.name)
    assert rig.site.sources(rig.name)["oil"] == stored


def test_an_index_with_such_a_field_of_its_own_is_refused(rig, both):
    rig.site.ask(
        "PUT", f"/{rig.name}/_mapping", {"properties": {"keyphrases_places": {"type": "geo_point"}}}
    )
    rig.init(rig.name)
    with pytest.raises(UnfitIndexError, match="keyphrases_places"):
        rig.init(rig.name, options=both)


@pytest.mark.long
def test_real_workers_copy_them_by_meaning_and_the_commands_find_them(rig, tmp_path, encoder):
    site, copy = rig.site, rig.site.name("copy")
    flags = ["--language", "en", "--entities", "--taxonomy", written(tmp_path)]
    site.enricher("backfill", rig.name, "--to", copy, "--workers", 1, *flags)
    assert site.sources(copy)["match"]["keyphrases_subject_labels"] == ["Football"]
    done = site.enricher("search", copy, "--subject", "Economy", "--place", "London", "--json")
    assert [hit["id"] for hit in json.loads(done.stdout)["hits"]] == ["oil"]
    assert "Football" in site.enricher("facets", copy, "--field", "subjects").stdout


def test_fields_that_an_earlier_profile_left_are_removed_with_the_next(rig, both):
    rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    rig.site.enricher("remove", rig.name, "--yes", "--keep-fields")
    rig.init(rig.name)
    rig.site.enricher("remove", rig.name, "--yes")
    assert rig.site.sources(rig.name) == SOURCES


def test_a_value_put_where_we_wrote_none_is_the_users(rig, both):
    profile = rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    edited = rig.site.sources(rig.name)["cake"] | {"keyphrases_subjects": ["5"], "text": "New."}
    assert not profile.needs_tags(edited)
    assert profile.output.removed_from(edited) == {"text": "New.", "keyphrases_subjects": ["5"]}


def test_fields_from_another_profile_are_emptied_when_the_text_changes_and_removed(rig, both):
    rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    rig.site.enricher("remove", rig.name, "--yes", "--keep-fields")
    rig.init(rig.name)
    whole = json.dumps(rig.site.sources(rig.name)["oil"] | CAKE).replace("{", '{"n": 1.10, ', 1)
    put_raw(rig.site, rig.name, "oil", whole)
    enriched = KeyphraseIndex.on(rig.cluster, rig.name).enrich(json.loads(whole))
    rig.backfill(rig.name)
    stored = rig.site.sources(rig.name)["oil"]
    assert [stored[name] for name in OF_OIL] == [[]] * 5 and enriched.items() <= stored.items()
    assert stored["keyphrases_meta"]["entities"] == []
    rig.init(rig.name, options=both)
    rig.backfill(rig.name)
    assert rig.status(rig.name).fresh == 3
    rig.site.enricher("remove", rig.name, "--yes")
    assert rig.site.sources(rig.name)["oil"] == OIL | CAKE | {"n": 1.1}


def test_an_update_that_was_tagged_before_indexing_leaves_no_earlier_names(rig):
    rig.init(rig.name, options={"entities": True})
    rig.backfill(rig.name)
    rig.init(rig.name, options={"entities": False})
    tagged = CAKE | KeyphraseIndex.on(rig.cluster, rig.name).enrich(CAKE)
    rig.site.ask("POST", f"/{rig.name}/_update/oil?refresh=true", {"doc": tagged})
    rig.backfill(rig.name)
    assert rig.site.sources(rig.name)["oil"]["keyphrases_people"] == []


def test_names_are_counted_in_an_index_with_no_source(rig):
    name = rig.site.create("bare", mappings=MAPPINGS | {"_source": {"enabled": False}})
    rig.site.enricher(
        "init", name, "--ingest-only", "--entities", "--language", "en", "--fields", "title,text"
    )
    index = KeyphraseIndex.on(rig.cluster, name)
    rig.site.put(name, {"oil": OIL | index.enrich(OIL)})
    assert [each["label"] for each in index.facets(field="people")] == ["Tony Blair"]


def test_turning_them_on_and_off_again_leaves_no_document_stale(rig):
    plain = rig.init(rig.name)
    rig.backfill(rig.name)
    rig.init(rig.name, options={"entities": True})
    assert rig.init(rig.name, options={"entities": False}) == plain


def test_a_stream_maps_the_fields_that_its_profile_gains(rig):
    pattern, new = rig.site.name("*"), rig.site.name("new")
    rig.init(pattern)
    planned = init.plan(rig.cluster, pattern, Choices({"entities": True}))
    destinations = Destinations(rig.cluster)
    assert destinations.is_ours(profiles.scope(rig.cluster, pattern), new)
    init.apply(rig.cluster, planned)
    assert destinations.is_ours(profiles.scope(rig.cluster, pattern), new)
    assert "keyphrases_people" in read_mapping(rig.cluster, new)["properties"]
