"""`backfill --to`."""

from collections import defaultdict
from contextlib import nullcontext

import pytest

from enricher import EnricherError
from enricher.pipeline.backfill import new_index
from enricher.pipeline.backfill.reindex import Reindex
from enricher.pipeline.state import profiles
from tests.pipeline.rig import PUMP, WALL, is_write_to, many, once

EXACT = '{"text":"The heat pump failed.","price":1.10,"big":12345678901234567.89,"e":1E+3}'


@pytest.fixture
def names(rig, site):
    alias = site.name("alias")
    analysis = {"analyzer": {"own": {"tokenizer": "standard"}}}
    mappings = {"dynamic": False, "properties": {"text": {"type": "text", "analyzer": "own"}}}
    aliases = {alias: {"is_write_index": True}}
    old = site.create(
        "old", shards=2, settings={"analysis": analysis}, mappings=mappings, aliases=aliases
    )
    site.put(old, many(30))
    rig.init(alias)
    rig.tune(batch_documents=5, batches_in_flight=2)
    return alias, old, site.name("new")


def copy(rig, name, new, alias=None, wait=30, progress=lambda done, total: None):
    scope = profiles.scope(rig.cluster, name)
    copying = Reindex(rig.cluster, rig.clock, scope, new)
    return copying.run(rig.rounds(scope.profile), alias, wait, lambda _: nullcontext(progress))


def users_part(site, index):
    return {
        id: (
            hit.get("_routing"),
            {k: v for k, v in hit["_source"].items() if "keyphrases" not in k},
        )
        for id, hit in site.hits(index).items()
    }


def test_a_copy_keeps_everything_and_takes_one_write_per_document(rig, site, names):
    alias, old, new = names
    site.put(old, {"routed": PUMP, "own": PUMP | {"keyphrases": ["mine"]}}, routing="r")
    site.http.put(f"/{old}/_doc/exact", content=EXACT, headers={"content-type": "application/json"})
    site.ask("PUT", f"/{old}/_settings", {"index.blocks.write": True})
    before = site.hits(old)
    copied = copy(rig, alias, new, alias)

    assert (copied.documents, copied.in_step, site.writes(new)) == (33, True, 33)
    assert site.hits(old) == before
    assert users_part(site, new) == users_part(site, old)
    assert EXACT[:-1] in site.http.get(f"/{new}/_doc/exact").text
    sources = site.sources(new)
    assert sources.pop("own")["keyphrases"] == ["mine"]
    assert all("heat pump" in each["keyphrases"] for each in sources.values())
    made = site.ask("GET", f"/{alias}")[new]
    assert made["aliases"] == {alias: {"is_write_index": True}}
    assert made["mappings"]["properties"]["text"]["analyzer"] == "own"
    assert made["settings"]["index"]["number_of_shards"] == "2"
    assert "blocks" not in made["settings"]["index"]


def test_it_catches_up_with_writes_and_deletes(rig, site, names):
    alias, old, new = names
    changes = [
        lambda: site.put(old, {"0": WALL, "added": WALL}),
        lambda: site.ask("DELETE", f"/{old}/_doc/1"),
        # As many come as go, so counts alone would not show it.
        lambda: (site.put(old, {"late": WALL}), site.ask("DELETE", f"/{old}/_doc/2")),
    ]

    def change_after_each_look(request):
        if changes and request.path == f"/{old}/_refresh" and site.writes(old) and new_is_full():
            changes.pop(0)()

    def new_is_full():
        return site.http.head(f"/{new}").is_success and site.writes(new) >= 30

    rig.intercept = change_after_each_look
    copy(rig, alias, new, alias)
    assert not changes
    assert users_part(site, new) == users_part(site, old)
    assert site.sources(alias)["0"]["keyphrases"] == ["sea wall"]


def test_the_alias_stays_while_writers_never_pause_and_a_second_run_finishes(rig, site, names):
    alias, old, new = names

    def keep_writing(request):
        if request.path == f"/{old}/_stats/docs":
            site.ask("POST", f"/{alias}/_doc", WALL)

    rig.intercept = keep_writing
    with pytest.raises(EnricherError, match="Pause the writers"):
        copy(rig, alias, new, alias, wait=5)
    assert list(site.ask("GET", f"/_alias/{alias}")) == [old]
    assert not copy(rig, alias, new).in_step
    rig.intercept = lambda request: None
    copy(rig, alias, new, alias)
    assert users_part(site, alias) == users_part(site, old)


def test_a_write_that_slips_in_during_the_swap_is_reported(rig, site, names):
    alias, old, new = names
    rig.intercept = once(lambda r: r.path == "/_aliases", lambda: site.put(old, {"slipped": WALL}))
    with pytest.raises(EnricherError, match=r"has moved.*'slipped'"):
        copy(rig, alias, new, alias)


def test_interrupted_it_resumes_and_verification_mends_a_wrong_copy(rig, site, names):
    alias, old, new = names

    def interrupt(done, total):
        if done >= 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        copy(rig, alias, new, progress=interrupt)
    written = site.writes(new)
    rig.work()
    assert site.writes(new) == written < 30, "batches left in the queue no longer write"
    id, source = next(iter(site.sources(new).items()))
    site.put(new, {id: source | {"n": "wrong"}}, version=1, version_type="external_gte")
    copy(rig, alias, new)
    assert users_part(site, new) == users_part(site, old)
    assert site.writes(new) == 32


def test_an_index_that_is_in_use_is_never_the_destination(rig, site, names):
    alias, old, new = names
    theirs = site.create("theirs")
    for name in (theirs, old, alias):
        with pytest.raises(EnricherError, match="hoose a new name for --to"):
            copy(rig, alias, name)
    copy(rig, alias, new)
    site.put(new, {"theirs": PUMP})
    with pytest.raises(EnricherError, match="not an unused copy"):
        copy(rig, alias, new)
    assert "theirs" in site.sources(new)


def test_a_document_that_the_copy_refuses_stops_the_swap(rig, site, names):
    alias, old, new = names
    site.put(old, {"bad": PUMP | {"n": "many"}})

    def tighten():
        site.ask("PUT", f"/{new}/_mapping", {"properties": {"n": {"type": "integer"}}})

    rig.intercept = once(lambda request: is_write_to(request, new), tighten)
    with pytest.raises(EnricherError, match="refused document 'bad'"):
        copy(rig, alias, new, alias)
    assert list(site.ask("GET", f"/_alias/{alias}")) == [old]


def test_pipelines_are_skipped_or_refused_and_a_named_profile_is_handed_on(rig, site):
    old, new = site.create("old"), site.name("new")
    site.put(old, {"a": PUMP})
    rig.init(old, options={"top": 3})
    site.enricher("vocabulary", old, "block", "ferry", "--no-backfill")
    profile = profiles.load(rig.cluster, old)
    site.ask("PUT", f"/{old}/_settings", {"final_pipeline": "some"})
    with pytest.raises(EnricherError, match="final pipeline"):
        copy(rig, old, new)
    # A write that did not skip this pipeline would fail, as it does not exist.
    site.ask("PUT", f"/{old}/_settings", {"final_pipeline": None, "default_pipeline": "absent"})
    copy(rig, old, new)
    assert profiles.load(rig.cluster, new).digest == profile.digest
    assert profiles.history(rig.cluster, new).revision == 1
    assert rig.backfill(new).processed == 0


@pytest.fixture
def template(site, names, monkeypatch):
    """One that we may not look at. It makes the copy the alias's write index."""
    monkeypatch.setattr(new_index, "template_aliases", lambda cluster, name: set())
    alias, old, new = names
    site.ask("POST", "/_aliases", {"actions": [{"add": {"index": old, "alias": alias}}]})
    body = {"index_patterns": [new], "template": {"aliases": {alias: {"is_write_index": True}}}}
    site.ask("PUT", f"/_index_template/{new}", body)
    yield
    site.ask("DELETE", f"/_index_template/{new}")


def test_a_name_that_a_template_would_put_behind_the_live_alias_is_refused(rig, site, names):
    alias, _, new = names
    body = {"index_patterns": [new], "template": {"aliases": {alias: {}}}}
    site.ask("PUT", f"/_index_template/{new}", body)
    try:
        with pytest.raises(EnricherError, match="An index template would put"):
            copy(rig, alias, new, alias)
    finally:
        site.ask("DELETE", f"/_index_template/{new}")
    assert site.http.head(f"/{new}").status_code == 404


def test_a_template_does_not_put_the_copy_behind_the_live_alias(rig, site, names, template):
    alias, old, new = names
    rig.intercept = once(lambda r: is_write_to(r, new), lambda: site.put(alias, {"live": WALL}))
    copy(rig, alias, new, alias)
    assert "live" in site.sources(old)
    assert users_part(site, alias) == users_part(site, old)


def test_a_write_that_a_template_led_into_the_copy_is_not_deleted(rig, site, names, template):
    alias, _, new = names
    rig.intercept = once(lambda r: r.path == "/_aliases", lambda: site.put(alias, {"led": WALL}))
    for problem in ("Somebody wrote to", "not an unused copy"):
        with pytest.raises(EnricherError, match=problem):
            copy(rig, alias, new, alias)
    assert list(site.sources(new)) == ["led"]


def test_a_swap_names_what_it_left_behind_and_a_second_run_says_it_is_done(rig, site, caplog):
    alias, other, new = site.name("alias"), site.name("other"), site.name("new")
    site.put(site.create("old", aliases={alias: {}, other: {}}), {"a": PUMP})
    rig.init(other)
    copy(rig, alias, new, alias)
    assert f"still behind {other!r}" in caplog.text
    assert f"does not cover {new!r}" in caplog.text
    rig.init(alias)
    with pytest.raises(EnricherError, match="nothing is left to do"):
        copy(rig, alias, new, alias)


def test_the_profile_is_handed_on_although_a_write_slips_in_during_the_swap(rig, site):
    alias, new = site.name("alias"), site.name("new")
    old = site.create("old", aliases={alias: {}})
    site.put(old, {"a": PUMP})
    rig.init(old)
    rig.intercept = once(lambda r: r.path == "/_aliases", lambda: site.put(old, {"slipped": WALL}))
    with pytest.raises(EnricherError, match="has moved"):
        copy(rig, old, new, alias)
    assert profiles.load(rig.cluster, new)


def test_a_field_mapped_in_the_source_meanwhile_stops_the_swap(rig, site, names, caplog):
    alias, old, new = names
    copy(rig, alias, new)
    assert "has mapped" not in caplog.text
    site.ask("PUT", f"/{old}/_mapping", {"properties": {"place": {"type": "geo_point"}}})
    copy(rig, alias, new)
    assert "has mapped 'place'" in caplog.text
    with pytest.raises(EnricherError, match="alias was not moved"):
        copy(rig, alias, new, alias)
    assert list(site.ask("GET", f"/_alias/{alias}")) == [old]


@pytest.mark.parametrize(
    ("suffix", "cause"),
    [
        ("taken", "exists"),
        ("closed", "closed index"),
        ("Upper", "lower-case"),
        ("a b", "not the name"),
    ],
)
def test_a_dry_run_checks_the_new_name(site, names, suffix, cause):
    site.create("taken")
    site.ask("POST", f"/{site.create('closed')}/_close")
    code = 1 if suffix in ("taken", "closed") else 2
    done = site.enricher("backfill", names[0], "--to", site.name(suffix), "--dry-run", code=code)
    assert cause in done.stderr


def test_a_dry_run_creates_nothing(site, names):
    alias, _, new = names
    assert "30 of 30" in site.enricher("backfill", alias, "--to", new, "--dry-run").stdout
    assert site.http.get(f"/{new}").status_code == 404


def test_no_progress_bar_goes_backwards(rig, names):
    alias, _, new = names
    scope, shown = profiles.scope(rig.cluster, alias), defaultdict(list)
    Reindex(rig.cluster, rig.clock, scope, new).run(
        rig.rounds(scope.profile),
        None,
        0,
        lambda label: nullcontext(lambda done, _: shown[label].append(done)),
    )
    assert list(shown) == ["Copied", "Verified"]
    assert all(each == sorted(each) and each[-1] == 30 for each in shown.values())
