"""The manual's recipes, run as they are printed."""

import re
from datetime import UTC, datetime

from tests.search.library import DOCUMENTS, MAPPINGS, fill, opened


def test_related_documents_and_trending_keys(rig, pytestconfig):
    page = (pytestconfig.rootpath / "docs/guides/search.md").read_text()
    (code,) = re.findall(r"## Recipes.*?```python\n(.*?)```", page, re.DOTALL)
    mappings = {"properties": MAPPINGS["properties"] | {"published": {"type": "date"}}}
    rig.name = rig.site.create(mappings=mappings)
    today = datetime.now(UTC).date().isoformat()
    dated = {
        id: each | {"published": today if "honey bee" in each["keyphrases"] else "2001-01-01"}
        for id, each in DOCUMENTS.items()
    }
    fill(rig, rig.init(rig.name), rig.name, dated)
    index = opened(rig)
    (hit,) = index.search("replaces")["hits"]
    names = {"index": index, "hit": hit}
    exec(code, names)
    related = [each["id"] for each in names["related"]]
    assert related[:2] == ["both", "radiator"] and not {"pump", "bees"} & set(related)
    assert [each["key"] for each in names["trending"]] == ["honey bee", "hive"]

    # Tagging a document again leaves a deleted copy of it, which must count for nothing.
    fill(rig, rig.init(rig.name), rig.name, {id: dated[id] for id in ("boiler", "bees")})
    again = {"index": index, "hit": hit}
    exec(code, again)
    assert again["trending"] == names["trending"]
    assert {e["id"]: e["score"] for e in again["related"]} == {
        e["id"]: e["score"] for e in names["related"]
    }
