"""The vocabulary's routes."""

import pytest

from tests.learning.stories import story
from tests.pipeline.rig import Rig
from tests.support.product import wait_until
from tests.web.conftest import refusal, started

BLOCK = {"added": [{"kind": "block", "phrase": "heat pump"}]}


def test_without_edit_a_change_can_be_previewed_and_not_saved(server, world):
    route = f"/v1/indices/{world.heating}/vocabulary"
    found = server.post(f"{route}/preview", BLOCK)
    assert found["changed"] and all(each["id"].startswith("heating") for each in found["examples"])
    assert "--edit" in refusal(server.http.post(route, json=BLOCK), 403, "read_only")
    assert server.http.get(route).json() == {"entries": [], "editable": False, "pending": False}
    refusal(server.http.get(f"/v1/indices/{world.private}/vocabulary"), 404, "no_index")


@pytest.mark.long
def test_an_edit_waits_out_a_write_block_and_a_restart(site):
    def state():
        return server.http.get(route).json()

    def has(key):
        return key in site.sources(index)["0"]["keyphrases"]

    index, rig = site.create(), Rig(site)
    site.put(index, {"0": story(0, "We bought a ferry. The ferry has a heat pump.")})
    rig.init(index)
    rig.backfill(index)
    route = f"/v1/indices/{index}/vocabulary"
    with started(site, "--edit") as server:
        foreign = {"origin": "https://example.org"}
        refusal(server.http.post(route, json=BLOCK, headers=foreign), 403, "cross_site")
        site.ask("PUT", f"/{index}/_settings", {"index.blocks.write": True})
        server.post(route, BLOCK)
        server.service.wait_for("waits, and will be tried again")
        assert state()["pending"] and "has index.blocks.write set" in state()["waiting"]
        assert has("heat pump")
        site.ask("PUT", f"/{index}/_settings", {"index.blocks.write": False})
        wait_until(lambda: not state()["pending"], "the edit")
        assert has("ferry") and not has("heat pump")
        server.post(route, {"added": [{"kind": "block", "phrase": "ferry"}]})
    assert has("ferry")  # The server was killed before it could apply that.
    with started(site, "--edit") as server:
        wait_until(lambda: not state()["pending"], "the edit")
        assert not has("ferry")
        site.enricher("vocabulary", index, "undo", "--no-backfill")
        assert "enricher backfill" in state()["waiting"]
        label = {"added": [{"kind": "label", "phrase": "ferry", "into": "Boats"}], "revision": 2}
        said = refusal(server.http.post(route, json=label), 409, "stale_edit")
        assert "edit 3 removed “block ferry”" in said and state()["revision"] == 3
