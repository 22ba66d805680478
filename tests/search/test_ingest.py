import copy
import json
from itertools import count, islice

import elasticsearch.helpers
import opensearchpy
import pytest

from enricher import Extractor, UsageError
from enricher.ingest.actions import CHUNK_ACTIONS
from tests.pipeline.rig import PUMP, WALL, keys
from tests.search.library import MAPPINGS, counts, opened


def send(site, actions, expand=opensearchpy.helpers.expand_action, **options):
    with opensearchpy.OpenSearch(site.url) as client:
        opensearchpy.helpers.bulk(
            client, actions, expand_action_callback=expand, refresh=True, **options
        )


@pytest.mark.parametrize("helpers", [opensearchpy.helpers, elasticsearch.helpers])
def test_documents_are_written_once_under_a_running_watcher(rig, helpers):
    site = rig.site
    name = site.create(mappings=MAPPINGS)
    profile = rig.init(name)
    watcher = rig.watcher(profile)
    rig.step(watcher)
    index = opened(rig, name)
    actions = [
        {"_index": name, "_id": "source", "_source": PUMP},
        {"_op_type": "create", "_id": "flat", **PUMP},
        {"_id": "string", "_source": json.dumps(PUMP)},
        {"_id": "single", "_source": PUMP | index.enrich(PUMP)},
        {"_id": "blank", "_source": {"team": "red"}},
    ]
    send(site, index.enrich_actions(actions), helpers.expand_action, index=name)
    site.put(name, {"watched": PUMP})
    rig.settle(watcher, profile)
    hits = site.hits(name)
    watched = hits.pop("watched")
    assert site.writes(name) == len(actions) + 2
    assert hits.pop("blank")["_source"]["keyphrases_meta"]["status"] == "empty"
    assert [hit["_source"] for hit in hits.values()] == [watched["_source"]] * 4


def test_other_actions_pass_untouched_and_in_order(library):
    actions = [
        {"_op_type": "delete", "_id": "1"},
        {"_id": "2", "_source": dict(WALL)},
        {"_op_type": "update", "_id": "3", "doc": dict(PUMP)},
        {"_id": "4", "_source": PUMP | {"keyphrases": ["mine"]}},
        {"_id": "5", "_source": "{not json"},
        {"_id": "6", "_index": library.site.name("elsewhere"), **PUMP},
        None,
        "[1]",
    ]
    before = copy.deepcopy(actions)
    after = list(opened(library).enrich_actions(actions))
    assert actions == before
    assert after.pop(1)["_source"]["keyphrases"] == keys(WALL["text"])
    assert after == before[:1] + before[2:]


def test_raw_json_keeps_its_type_and_its_numbers(library):
    raw = '{"text": "The heat pump failed.", "price": 1.10}'
    text, data = opened(library).enrich_actions([raw, raw.encode()])
    assert data == text.encode() and text.startswith(raw[:-1])
    assert json.loads(text)["keyphrases"] == keys(PUMP["text"])


def test_an_endless_stream_is_read_a_batch_ahead_even_from_one_reused_dict(library):
    numbers, action = count(), {"_source": dict(PUMP)}

    def endless():
        for action["_source"]["n"] in numbers:
            yield action

    first = islice(opened(library).enrich_actions(endless()), 3)
    assert [each["_source"]["n"] for each in first] == [0, 1, 2]
    assert next(numbers) == CHUNK_ACTIONS


def test_a_stream_that_breaks_first_gives_what_it_had(library):
    def broken():
        yield dict(PUMP)
        raise OSError

    stream = opened(library).enrich_actions(broken())
    assert next(stream)["keyphrases"]
    with pytest.raises(OSError):
        next(stream)


def test_one_documents_failure_costs_the_others_nothing(library, monkeypatch):
    extract_many = Extractor.extract_many

    def failing(self, texts, languages):
        if [WALL["text"]] in texts:
            raise RuntimeError("no walls")
        return extract_many(self, texts, languages)

    monkeypatch.setattr(Extractor, "extract_many", failing)
    found = opened(library).enrich_actions([PUMP, WALL, PUMP])
    assert [each["keyphrases_meta"]["status"] for each in found] == ["ok", "failed", "ok"]


def test_what_cannot_be_tagged_is_refused(library):
    index = opened(library)
    with pytest.raises(UsageError, match="its own value"):
        index.enrich(PUMP | {"keyphrases": ["mine"]})
    with pytest.raises(UsageError, match="JSON object"):
        index.enrich("text")
    with pytest.raises(UsageError, match="in a list"):
        index.enrich_actions(PUMP)


def test_a_later_index_under_the_pattern_gets_our_mapping_first(rig):
    site = rig.site
    site.create("d-1", mappings=MAPPINGS | {"_source": {"excludes": ["team"]}})
    rig.init(site.name("d-*"), ingest_only=True)
    index = opened(rig, site.name("d-*"))
    names = [site.name("d-1"), site.create("d-2"), site.name("d-3")]
    send(site, index.enrich_actions({"_index": name, **PUMP} for name in names))
    assert counts(index.facets()) == dict.fromkeys(keys(PUMP["text"]), 3)
