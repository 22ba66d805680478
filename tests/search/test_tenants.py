"""What learning keeps where filtered aliases divide an index, and what the commands show there."""

import json

import pytest

from enricher.app import coverage
from enricher.app.learn import learn
from enricher.engine import indices
from enricher.learnt import VariantKind, read_learnt
from enricher.pipeline.setup import tenants
from enricher.pipeline.state import profiles
from tests.pipeline.rig import PUMP
from tests.search.library import TEXT, opened
from tests.search.tenants import ORGANISATION, PERSON, SHARED, SHORT_FORMS, Tenants, canaries_in


@pytest.fixture
def shared(rig):
    return Tenants.made(rig)


def brought(profile):
    return {
        e.key for e in read_learnt(profile.options.learnt).variants if e.kind != VariantKind.DEFINED
    }


def test_a_variant_stays_only_if_every_alias_has_its_key(rig, shared):
    learnt = shared.profile
    assert {PERSON, ORGANISATION, SHARED} <= brought(learnt)
    assert tenants.confined(rig.cluster, learnt, None) == learnt
    assert not tenants.predates_aliases(rig.cluster, learnt)

    published = shared.alias("published", "a", "b")
    assert brought(tenants.confined(rig.cluster, learnt, None)) == brought(learnt)
    assert PERSON in opened(rig, published).enrich({"text": SHORT_FORMS})["keyphrases"]

    shared.alias("a"), shared.alias("b")
    assert tenants.predates_aliases(rig.cluster, learnt)
    assert "enricher learn" in rig.status(shared.index).advice
    shared.confine()
    shared.tag()
    assert brought(shared.profile) == {SHARED}
    assert not tenants.predates_aliases(rig.cluster, shared.profile)
    assert rig.status(shared.index).advice is None
    stored = shared.stored("a-0")
    assert not {PERSON, ORGANISATION} & set(stored["keyphrases"])
    assert set(stored["keyphrases_people"]) == {"quillfeather", SHARED}
    # A document that has both forms still gets one key for them.
    assert shared.stored("narwhal-20")["keyphrases_organizations"] == [ORGANISATION]

    confined = shared.profile
    shared.confine()
    assert shared.profile.digest == confined.digest
    shared.alias("a", "nobody")
    assert tenants.predates_aliases(rig.cluster, confined)


def test_the_methods_and_commands_show_a_tenant_nothing_of_another(rig, site, shared):
    alias = shared.alias("a")
    writes, digest = site.writes(shared.index), shared.profile.digest
    assert canaries_in(shared.stored("a-0"))
    (action,) = opened(rig, alias).enrich_actions([{"text": SHORT_FORMS}])
    assert SHARED in action["keyphrases_people"] and canaries_in(action) == []
    for command, *rest in [
        ("search", "quillfeather", "--expand", "--clusters"),
        ("facets", "--field", "people"),
        ("expand", "quillfeather"),
        ("status",),
        ("vocabulary", "list"),
        ("vocabulary", "export"),
        ("vocabulary", "suggest"),
        ("vocabulary", "block", "ferry", "--dry-run"),
    ]:
        printed = json.loads(site.enricher(command, alias, *rest, "--json").stdout)
        assert canaries_in(printed) == [], (command, rest)
    refused = site.enricher("vocabulary", alias, "block", "ferry", code=2)
    assert "filtered alias" in refused.stderr
    assert (site.writes(shared.index), shared.profile.digest) == (writes, digest)


def test_a_stand_in_and_its_hidden_key_are_one_tag(rig, site, shared):
    alias = shared.alias("a")
    own = {"text": "The tall stone fell.", "tenant": "a"}
    enriched = own | opened(rig, alias).enrich(own)
    assert enriched["keyphrases"] == ["tall stone"]
    both = enriched | {"keyphrases": ["tall stone", "obelisk"]}
    site.put(shared.index, {"enriched": enriched, "both": both})
    found = opened(rig, alias).search(keyphrases=["tall stone"])
    assert [hit["keyphrases"].count("tall stone") for hit in found["hits"]] == [1, 1, 1]
    assert found["facets"][0] == {"key": "tall stone", "count": 3, "label": "tall stone"}


def test_a_profile_that_forgets_keeps_what_to_hide(rig, shared):
    alias = shared.alias("a")
    learn(rig.cluster, shared.index, None, forget=True, dry_run=False)
    assert not shared.profile.has_learnt
    assert read_learnt(shared.profile.options.learnt) == read_learnt(None)
    found = opened(rig, alias).search(keyphrases=["Quillfeather"])
    assert found["total"] == 3 and canaries_in(found) == []


def test_a_tenants_status_has_only_its_own_failures_and_lag(rig, site):
    index = site.create(shards=2, mappings={"properties": {"tenant": {"type": "keyword"}}})
    alias = site.name("a")
    site.ask("PUT", f"/{index}/_alias/{alias}", {"filter": {"term": {"tenant": "a"}}})
    profile = rig.init(index, fields=("text",))
    theirs = PUMP | {"keyphrases": ["mine"]}
    site.put(index, {"a-1": theirs | {"tenant": "a"}, "narwhal": theirs | {"tenant": "b"}})
    rig.settle(rig.watcher(profile), profile)
    site.put(index, {f"{t}-{n}": PUMP | {"tenant": t} for n, t in enumerate("aabbb", 2)})
    whole, part = rig.status(index), rig.status(alias)
    assert (whole.documents, whole.failed, whole.stale, whole.lag) == (7, 2, 5, 5)
    assert (part.documents, part.failed, part.stale, part.lag) == (3, 1, 2, 2)
    assert [each.examples for each in part.failures] == [["a-1"]]
    assert coverage.count_failed(rig.cluster, profiles.scope(rig.cluster, alias)) == 1


def test_phrases_are_found_in_any_source_field_and_only_inside_the_filter(rig, site):
    properties = {
        "tenant": {"type": "keyword"},
        "title": {"type": "text", "index_options": "docs"},
        "parts": {"type": "nested", "properties": {"body": TEXT}},
    }
    alias = site.name("a")
    only = {alias: {"filter": {"term": {"tenant": "a"}}}}
    index = site.create(shards=2, mappings={"properties": properties}, aliases=only)
    site.put(
        index,
        {
            str(n): {
                "tenant": "ab"[n % 2],
                "title": "A title",
                "parts": [{"body": f"Heat batteries of kind {n} work."}],
            }
            for n in range(600)
        },
    )
    phrases = ["heat battery", "batteries heat", *(f"kind {n}" for n in range(600))]
    profile = rig.init(index, fields=("title", "parts"))
    found = tenants.in_text(rig.cluster, profile, indices.resolve(rig.cluster, alias), set(phrases))
    assert found == {"heat battery", *(f"kind {n}" for n in range(0, 600, 2))}
