"""Field-level security, document-level security and masking: nothing hidden may be lost."""

import json

import pytest

from enricher.engine.errors import RestrictedError
from enricher.errors import EnricherError
from enricher.settings import Settings
from tests.connections.services import ENGLISH
from tests.pipeline.rig import Rig, put_raw
from tests.pipeline.test_reindex import copy
from tests.security.roles import restricted

PUBLIC = {"term": {"desk": "public"}}
RESTRICTIONS = {
    "elasticsearch": {
        "a field": {"field_security": {"grant": ["*"], "except": ["salary"]}},
        "our fields": {"field_security": {"grant": ["title"]}},
        "documents": {"query": PUBLIC},
    },
    "opensearch": {
        "a field": {"fls": ["~salary"]},
        "our fields": {"fls": ["title"]},
        "documents": {"dls": json.dumps(PUBLIC)},
        "masked": {"masked_fields": ["salary"]},
    },
}
each_restriction = pytest.mark.parametrize(
    ("engine", "hidden"),
    [(engine, hidden) for engine, kinds in RESTRICTIONS.items() for hidden in kinds],
)


@pytest.fixture
def index(site, quickly):
    """Two tagged documents, and one that is still to be written whole."""
    name = site.create(mappings={"properties": {"n": {"type": "keyword"}}})
    source = '{"title": "The heat pump failed.", "desk": "%s", "salary": "high", "n": 1.10}'
    for desk in ("public", "private"):
        put_raw(site, name, desk, source % desk)
    site.sign_in(site.role())
    site.enricher("backfill", name, "--fields", "title", *ENGLISH)
    put_raw(site, name, "stale", source % "public")
    return name


def restrict(site, hidden):
    restriction = RESTRICTIONS[site.engine][hidden]
    site.sign_in(*(restricted(site.role(each), **restriction) for each in (None, "copy")))


def assert_refused(site, *command):
    before = site.everything()
    done = site.enricher(*command, code=1)
    assert "field- or document-level security" in " ".join((done.stdout + done.stderr).split())
    assert site.everything() == before


@each_restriction
def test_commands_refuse_before_any_write(site, index, hidden):
    restrict(site, hidden)
    copying = ("backfill", index, "--to", site.name("copy"))
    for command in [("remove", index, "--yes"), copying, ("backfill", index), ("doctor", index)]:
        assert_refused(site, *command)
    # A block answers a write too, and is no proof that nothing is hidden.
    for block in ("write", "read_only"):
        site.ask("PUT", f"/{index}/_settings", {f"index.blocks.{block}": True})
        assert_refused(site, *copying)
    site.sign_in(site.role(), site.role("copy"))
    site.enricher(*copying)
    site.ask("PUT", f"/{index}/_settings", {"index.blocks.read_only": False})
    assert [each["salary"] for each in site.sources(site.name("copy")).values()] == ["high"] * 3


@each_restriction
def test_a_restricted_worker_writes_nothing(site, index, hidden):
    """Its batches come from a user who sees all."""
    sender = Rig(site, Settings(**site.settings()))
    restrict(site, hidden)
    sender.worker = Rig(site, Settings(**site.settings())).worker
    before = site.hits(index)
    with pytest.raises(RestrictedError):  # The check before a whole write is an update.
        sender.backfill(index)
    assert site.hits(index) == before


@pytest.mark.parametrize("blocked", [False, True])
def test_a_restricted_worker_copies_nothing(site, index, blocked):
    site.ask("PUT", f"/{index}/_settings", {"index.blocks.write": blocked})
    site.sign_in(site.role(), site.role("copy"))
    sender = Rig(site, Settings(**site.settings()))
    restrict(site, "a field")
    sender.worker = Rig(site, Settings(**site.settings())).worker
    with pytest.raises(EnricherError, match="document-level security"):
        copy(sender, index, site.name("copy"))
    assert site.sources(site.name("copy")) == {}


def test_a_backfill_ends_at_the_one_index_that_is_restricted(site, quickly):
    names = [site.create(each) for each in ("a", "b")]
    for name in names:
        site.put(name, {"1": {"title": "The heat pump failed.", "salary": "high"}})
    (restriction, *_) = RESTRICTIONS[site.engine].values()
    site.sign_in(
        restricted(site.role(), **restriction, **site.covering(names[0])),
        restricted(site.role(), **site.covering(names[1])),
    )
    done = site.enricher("backfill", ",".join(names), "--fields", "title", *ENGLISH, code=1)
    assert "document-level security" in done.stderr.splitlines()[-1]
    assert ["keyphrases" in site.sources(name)["1"] for name in names] == [False, True]
