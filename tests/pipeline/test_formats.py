"""What users have stored must open in every later release. These values never change."""

import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from enricher import EnricherError
from enricher.engine import exact, state
from enricher.engine.documents import Ref
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.logs import printable
from enricher.pipeline.batch import Batch
from enricher.pipeline.state import cursors, profiles

PROFILE_1 = {
    "name": "news",
    "id": "0f3a",
    "fields": ["title", "body.text"],
    "options": {
        "method": "topicrank-plus",
        "selection": "first",
        "top": 10,
        "language": "auto",
        "languages": ["en", "fr"],
        "vocabulary": {"block": ["news"], "prefer": [], "synonyms": {"tv": ["television"]}},
        "scorer": None,
        "counts": None,
    },
    "language_field": "lang",
    "target": "keyphrases",
    "digest": "fe80325d5fd922db",
    "generation": 0,
    "newest_index": 1,
    "ingest_only": False,
    "retired": False,
}
DOCUMENT_1 = {
    "title": "Heat pumps",
    "body": [{"text": ["Pompe à chaleur", 7, None, " "]}, {"text": "<b>More</b>"}],
    "lang": "en",
    "keyphrases": ["heat pump"],
    "keyphrases_meta": {
        "status": "ok",
        "reason": None,
        "language": "en",
        "scores": [0.5],
        "further": [],
        "fingerprint": "dc86b3d070d61f9671213b50bc68d6c8",
        "profile": "fe80325d5fd922db",
        "generation": 0,
        "format": 1,
    },
}
BATCH_1 = {
    "format": 1,
    "profile": "news",
    "profile_id": "0f3a",
    "digest": "fe80325d5fd922db",
    "index": "news-1",
    "uuid": "u",
    "refs": [["a", None, 3], ["b", "r", 4]],
    "redo": {"which": "failed", "generation": 2},
    "pinned": False,
    "destination": {"index": "news-2", "uuid": "v", "job": "permit:v"},
    "deaths": 0,
    "failure": None,
}


def test_a_document_of_format_1_is_still_fresh():
    profile = Profile.from_json(PROFILE_1)
    assert profile.settings_hash() == profile.digest
    assert not profile.is_stale(DOCUMENT_1)
    for edit in ({"title": "Heat pump"}, {"lang": "fr"}):
        assert profile.is_stale(DOCUMENT_1 | edit)


def test_a_message_of_format_1_opens_and_a_later_one_is_turned_away():
    batch = Batch.from_json(BATCH_1)
    assert batch.refs == (Ref("a", None, 3), Ref("b", "r", 4))
    assert json.loads(json.dumps(batch.to_json())) == BATCH_1
    with pytest.raises(EnricherError, match="Upgrade"):
        Batch.from_json(BATCH_1 | {"format": 2})


def test_records_of_format_1_open_and_later_ones_are_turned_away(rig, site):
    (index,) = profiles.existing(rig.cluster, site.create())
    shard = {"history": "h", "live": 9, "backlog": 2, "backlog_end": 5, "old": True}
    records = {
        "profiles": {"format": 1, "names": ["news"]},
        "profile:2d028b77ae2967c9": {"format": 1, "kind": "profile", "profile": PROFILE_1},
        f"cursors:0f3a:{index.uuid}": {"format": 1, "owner": None, "shards": {"0": shard}},
        "future": {"format": 4},
    }
    state.ensure_index(rig.cluster)
    site.put(rig.settings.state_index, records)
    (profile,) = profiles.load_all(rig.cluster)
    assert PROFILE_1.items() <= json.loads(json.dumps(profile.to_json())).items()
    assert vars(cursors.load(rig.cluster, profile, index).shards[0]) == shard
    with pytest.raises(EnricherError, match="Upgrade"):
        state.read(rig.cluster, "future")


def test_only_a_document_that_twice_kills_a_worker_alone_is_given_up():
    first, _ = Batch.from_json(BATCH_1).after_death("crash")
    assert (len(first.refs), first.failure) == (1, None)
    (second,) = first.after_death("crash")
    assert second.failure is None
    (third,) = second.after_death("crash")
    assert third.failure == "crash"
    assert [x for each in third.after_death("crash") for x in each.after_death("crash")] == []


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(st.lists(st.text("ab\x00ÿ"), max_size=3), st.lists(st.text("ab\x00ÿ"), max_size=3))
def test_different_values_have_different_fingerprints(one, other):
    profile = Profile.from_json(PROFILE_1)
    same = profile.fingerprint(SourceText((), None, one)) == profile.fingerprint(
        SourceText((), None, other)
    )
    assert same == (one == other)


def test_a_source_keeps_the_text_of_every_value_that_stays():
    text = '{ "a": [1.10,-0.0,1E+400,123456789012345678901234567890] ,"é":{"b":"\\u00e9\\/"}}'
    response = f'{{"docs":[{{"_id":"\\"_source\\":{{","_source":{text}}},{{"_source":{{ }}}}]}}'
    source, empty = (hit["_source"] for hit in exact.loads(response.encode())["docs"])
    assert (source, empty) == (json.loads(text), {})
    assert exact.dumps(source, source) == text
    assert exact.dumps(source | {"a": 1.10}, source) == '{"a":1.1,"é":{"b":"\\u00e9\\/"}}'


_VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\:{},\n é'),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["_source", '"', ""]), inner),
)


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(st.dictionaries(st.text('a"\\_é'), _VALUES), st.sampled_from([None, 0, 2]))
def test_any_source_goes_back_on_one_line_with_the_same_values(values, indent):
    text = json.dumps(values, indent=indent)
    source = exact.loads(f'{{"_source":{text}}}'.encode())["_source"]
    assert source == values == exact.loads_source(text)
    assert exact.dumps(source, source) == text.replace("\n", " ")


def test_a_log_line_holds_no_secret_and_no_forged_line():
    line = printable("at redis://:p@ss/w@host:1/0, id 'a\nerror: \x1b[2J'")
    assert line == "at redis://***@host:1/0, id 'a\\nerror: \\x1b[2J'"
