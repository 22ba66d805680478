"""A plain `terms` aggregation counts the labels."""

from tests.learning.stories import story
from tests.pipeline.rig import Rig
from tests.released.snapshots import restore

STRICT = {"dynamic": "strict", "properties": {name: {"type": "text"} for name in ("title", "text")}}
TEXTS = [
    "Tony Blair bought an iPod in London. Mr Blair likes the iPod.",
    "The iPod was a gift for Tony Blair. Mr Blair took the iPod to Paris.",
]


def buckets(site, name, field):
    site.ask("POST", f"/{name}/_refresh")
    body = {"size": 0, "aggs": {"all": {"terms": {"field": field, "size": 10_000}}}}
    answer = site.ask("POST", f"/{name}/_search", body)["aggregations"]["all"]
    return {each["key"]: each["doc_count"] for each in answer["buckets"]}


def test_each_key_and_name_has_one_bucket_which_follows_an_edit(site):
    rig, name = Rig(site), site.create(mappings=STRICT)
    sources = {str(n): {"text": text} for n, text in enumerate(TEXTS)}
    sources |= {f"story-{n}": story(n) for n in range(40)}
    site.put(name, sources)
    rig.init(name, options={"entities": True, "encoder": "none"}, learn=True)
    rig.backfill(name)
    labels = buckets(site, name, "keyphrases_meta.labels")
    assert labels["iPod"] == labels["Tony Blair"] == 2
    assert {k.lower(): n for k, n in labels.items()} == buckets(site, name, "keyphrases")
    assert buckets(site, name, "keyphrases_meta.people")["Tony Blair"] == 2
    assert "London" in buckets(site, name, "keyphrases_meta.places")

    site.enricher("vocabulary", name, "label", "tony blair", "The PM", "--no-backfill")
    rig.backfill(name)
    for field in ("labels", "people"):
        counts = buckets(site, name, f"keyphrases_meta.{field}")
        assert counts["The PM"] == 2 and "Tony Blair" not in counts

    rig.init(name, options={"entities": False})
    rig.backfill(name)
    assert buckets(site, name, "keyphrases_meta.people") == {}
    site.enricher("remove", name, "--yes")
    assert site.sources(name) == sources


def test_an_index_of_an_earlier_release_gains_them_all_at_once_and_only_if_forced(site):
    restore(site, "learnt")
    rig, name = Rig(site), site.name("learnt")
    site.put(name, {"new": {"text": TEXTS[0]}})
    assert rig.backfill(name).processed == 1
    assert buckets(site, name, "keyphrases_meta.labels") == {}
    rig.backfill(name, redo="all")
    labels, keys = (buckets(site, name, each) for each in ("keyphrases_meta.labels", "keyphrases"))
    assert labels["iPod"] == 1 and sum(labels.values()) == sum(keys.values())
