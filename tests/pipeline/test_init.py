"""What `init` accepts and refuses."""

import pytest

from enricher import EnricherError
from enricher.app.profiles import set_up
from enricher.engine.clients import Response
from enricher.engine.indices import Index
from enricher.enrichment.choices import Choices
from enricher.errors import MissingModelError
from enricher.pipeline.setup import harms, init, preflight
from enricher.pipeline.state import profiles
from tests.pipeline.rig import PUMP, many, once


@pytest.mark.parametrize(
    ("mappings", "reason"),
    [
        ({"_source": {"excludes": ["embedding"]}}, "excludes 'embedding' from _source"),
        ({"_source": {"includes": ["text"]}}, "keeps only 'text'"),
        ({"_source": {"enabled": False}}, "_source disabled"),
        ({"properties": {"keyphrases": {"type": "keyword"}}}, "'keyphrases' of its own"),
        ({"properties": {"keyphrases_meta": {"type": "object"}}}, "'keyphrases_meta' of its own"),
    ],
)
def test_an_index_that_writing_would_harm_is_refused_untouched(rig, site, mappings, reason):
    index = site.create(mappings=mappings)
    before = site.ask("GET", f"/{index}/_mapping")
    with pytest.raises(EnricherError, match=reason):
        rig.init(index)
    assert site.ask("GET", f"/{index}/_mapping") == before
    assert profiles.load_all(rig.cluster) == []


@pytest.mark.parametrize(
    "settings",
    [
        {"index.mapping.source.mode": "SYNTHETIC"},
        {"index.mode": "logsdb"},
        {"index.mode": "time_series"},
        {"index.derived_source.enabled": "true"},
        {"index.append_only.enabled": "true"},
        {"index.disable_sequence_numbers": "true"},
    ],
)
def test_settings_that_rule_updates_out(settings):
    assert harms.of_updates(Index("a", "u", settings), {})
    assert not harms.of_updates(Index("a", "u", {}), {})


def test_another_target_field_gets_round_a_clash(rig, site):
    index = site.create()
    site.put(index, {"a": PUMP | {"keyphrases": ["mine"]}})
    rig.init(index, target="tags")
    rig.backfill(index)
    source = site.sources(index)["a"]
    assert (source["keyphrases"], source["tags"]) == (["mine"], ["heat pump"])
    with pytest.raises(EnricherError, match="first run: enricher remove"):
        rig.init(index, target="labels")


def test_an_index_that_cannot_be_updated_can_be_tagged_before_indexing(rig, site):
    index = site.create(mappings={"_source": {"excludes": ["embedding"]}})
    rig.init(index, ingest_only=True)
    with pytest.raises(EnricherError, match="before indexing only"):
        rig.backfill(index)
    with pytest.raises(EnricherError, match="would erase it"):
        rig.init(index, ingest_only=False)


def test_repeating_it_writes_nothing_and_keeps_what_was_chosen(rig, site):
    index = site.create()
    first = rig.init(index, options={"top": 3}, fields=("text",))
    writes = site.writes(rig.settings.state_index)
    assert rig.init(index) == first
    assert (site.writes(rig.settings.state_index), site.writes(index)) == (writes, 0)


def test_with_no_usual_field_the_error_lists_the_text_fields(rig, site):
    index = site.create()
    site.put(index, {"a": {"post": {"remark": "Heat pumps."}, "n": 1}})
    with pytest.raises(EnricherError, match=r"text fields are: post\.remark\."):
        rig.init(index)
    with pytest.raises(EnricherError, match="multi-field"):
        rig.init(index, fields=("post.remark.keyword",))
    assert rig.init(index, fields=("post.remark",)).fields == ("post.remark",)


def test_a_binary_field_is_not_taken_for_text(rig, site):
    index = site.create(mappings={"properties": {"content": {"type": "binary"}}})
    assert "content" not in rig.init(index).fields


@pytest.mark.parametrize("name", ["missing", "missing-*"])
def test_a_missing_index_is_reported_and_not_created(rig, site, name):
    with pytest.raises(EnricherError, match="No open index"):
        rig.init(site.name(name))
    assert site.ask("GET", f"/{site.prefix}*", expand_wildcards="all") == {}


@pytest.mark.parametrize("name", ["", "_all", "a/_doc/1", "..", "remote:docs", "a b", "a,"])
def test_a_name_never_becomes_a_route(rig, name):
    with pytest.raises(EnricherError, match="is not the name"):
        rig.init(name)
    assert rig.requests == []


def test_a_missing_model_names_the_command_that_installs_it(rig, site):
    with pytest.raises(MissingModelError, match="enricher models install pl"):
        rig.init(site.create(), options={"language": "pl"})


def test_overlapping_profiles_are_refused(rig, site):
    index = site.create(aliases={site.name("alias"): {}})
    rig.init(index)
    for other in (site.name("alias"), site.name("*")):
        with pytest.raises(EnricherError, match=f"already has the profile of '{index}'"):
            rig.init(other)
    assert profiles.scope(rig.cluster, site.name("alias")).profile.name == index


def test_no_pattern_matches_the_state_index(rig, site):
    index = site.create()
    rig.init(f"{site.prefix}*")
    site.ask("PUT", f"/{rig.settings.state_index}/_settings", {"index.hidden": False})
    assert [i.name for i in profiles.scope(rig.cluster, f"{site.prefix}*").indices] == [index]


def test_a_users_index_is_never_used_for_state(rig, site):
    site.ask("PUT", f"/{rig.settings.state_index}")
    with pytest.raises(EnricherError, match="was not made by"):
        rig.init(site.create())


def test_a_changed_profile_makes_documents_stale_and_changing_back_undoes_that(rig, site):
    index = site.create()
    site.put(index, many(7))
    rig.init(index)
    rig.backfill(index)
    for top, stale in ((2, 7), (10, 0)):
        done = set_up(rig.cluster, index, Choices({"top": top}))
        assert init.count_outdated(rig.cluster, done) == stale


def test_the_state_index_is_made_where_shard_settings_are_refused(rig, site):
    refusal = Response(400, {}, '{"error": {"type": "illegal_argument_exception"}}')
    rig.intercept = lambda request: b"number_of_shards" in (request.body or b"") and refusal
    profile = rig.init(site.create())
    assert profiles.load_all(rig.cluster) == [profile]


@pytest.mark.parametrize("root", [{"disable_objects": True}, {"subobjects": False}])
def test_a_mapping_without_objects_is_refused(rig, site, root):
    profile = rig.init(site.create())
    with pytest.raises(profiles.UnfitIndexError, match="cannot hold the object"):
        preflight.check(profile, Index("a", "u"), root)


def test_a_state_index_that_another_process_is_creating_is_waited_for(rig, site):
    starting = b'{"docs": [{"error": {"type": "no_shard_available_action_exception"}}]}'
    rig.intercept = once(lambda r: r.path.endswith("/_mget"), lambda: Response(200, {}, starting))
    assert rig.init(site.create())


def test_a_misspelled_name_among_several_is_pointed_out(rig, site, caplog):
    index, absent = site.create(), site.name("absent")
    rig.init(f"{index},{absent}")
    assert f"No open index matches {absent!r}" in caplog.text
    assert f"matches {index!r}" not in caplog.text
