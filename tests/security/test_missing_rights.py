"""Each right of the roles, taken away in turn."""

import pytest

from tests.connections.services import ENGLISH, articles
from tests.pipeline.rig import put_raw
from tests.security.cases import WRITTEN_WHOLE
from tests.security.nodes import ENGINES
from tests.security.roles import DOCUMENTS, STATE, rights, shipped, without

CASES = [
    (engine, name, where, right)
    for engine in ENGINES
    for name in (engine, f"{engine}-copy")
    for where, right in rights(shipped(name))
]
# The commands here do without these, and need not say so.
UNMISSED = {
    ("cluster", "cluster:monitor/main"): "shows the version",
    (STATE, "maintenance"): "shows failures at once",
    (STATE, "indices:admin/refresh*"): "shows failures at once",
    (DOCUMENTS, "indices:admin/settings/update"): "is for lifecycles",
}
# Elasticsearch's `index` implies this one, but not in data streams, which this node lacks.
CASES.remove(("elasticsearch", "elasticsearch", DOCUMENTS, "indices:admin/mapping/put"))


def theirs(site, index):
    ours = ("keyphrases", "keyphrases_meta")
    return {
        id: {name: value for name, value in source.items() if name not in ours}
        for id, source in site.sources(index).items()
    }


@pytest.mark.parametrize(("engine", "name", "where", "right"), CASES)
def test_a_missing_right_is_named_and_granting_it_is_the_remedy(site, quickly, name, where, right):
    alias, copy = site.name("live"), site.name("copy")
    index = site.create(aliases={alias: {}})
    site.put(index, articles([1]))
    put_raw(site, index, 2, WRITTEN_WHOLE)
    before = theirs(site, index)
    full = {each: shipped(each) for each in (site.engine, f"{site.engine}-copy")}
    lacking = full | {name: without(full[name], where, right)}
    named, said = right.rstrip("*"), ""
    for command in [
        ("doctor", alias),
        ("init", alias, *ENGLISH),
        ("backfill", alias),
        ("status", alias),
        ("search", alias, "pump"),
        ("backfill", alias, "--to", copy, "--swap-alias"),
        ("remove", alias, "--yes"),
    ]:
        site.sign_in(*lacking.values())
        done = site.enricher(*command, code=None)
        output = " ".join((done.stdout + done.stderr).split())
        said += output
        assert theirs(site, alias) == before
        if done.returncode:
            assert done.returncode == 1 and done.stderr.count("error:") <= 1, done.stderr
            assert named in output and "docs/guides/connecting.md" in output, (command, output)
            site.sign_in(*full.values())
            site.enricher(*command)
    assert list(site.ask("GET", f"/_alias/{alias}")) == [copy]
    assert site.sources(copy) == before
    assert all("heat pump" in each["keyphrases"] for each in site.sources(index).values())
    assert ("denied" in said) != ((where, right) in UNMISSED)
