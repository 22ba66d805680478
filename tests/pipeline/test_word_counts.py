"""TF-IDF's counts in a profile."""

import pytest

from enricher.errors import UsageError
from tests.pipeline.rig import many

TFIDF = {"method": "tfidf"}


def test_saved_counts_reach_the_workers_and_change_only_on_request(rig, site):
    index = site.create(shards=2)
    site.put(index, many(25) | {"x": {"text": "The heat pump and the boiler rely on .NET."}})
    profile = rig.init(index, options=TFIDF)
    assert profile.options.counts["languages"]["en"]["documents"] == 26
    rig.backfill(index)
    assert site.sources(index)["x"]["keyphrases"] == ["boiler", ".net", "heat pump"]

    site.put(index, many(5, start=25))
    assert rig.init(index) == profile
    recounted = rig.init(index, recount=True)
    assert recounted.options.counts["languages"]["en"]["documents"] == 31
    assert recounted.digest != profile.digest

    assert rig.init(index, options={"method": "textrank"}).options.counts is None
    with pytest.raises(UsageError, match="--method tfidf"):
        rig.init(index, recount=True)


def test_an_empty_index_is_accepted_with_advice(rig, site, caplog):
    profile = rig.init(site.create(), options=TFIDF)
    assert profile.options.counts["languages"] == {}
    assert "--recount" in caplog.text
