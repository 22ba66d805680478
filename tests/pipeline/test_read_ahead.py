"""A scan that reads its next page early still finds every document, in order."""

import threading

import pytest

from enricher.engine import indices
from enricher.engine.errors import UnavailableError
from enricher.enrichment.output_fields import Redo
from enricher.pipeline.scan import read_ahead
from enricher.pipeline.scan.jobs import TagJob
from enricher.pipeline.scan.shard_scan import ShardScan
from tests.pipeline.rig import answer, many, once

COUNT = 1200


@pytest.fixture
def scan(rig, site, monkeypatch):
    monkeypatch.setattr(read_ahead, "_holders", set())  # Other tests' scans may hold pages.
    name = site.create()
    site.put(name, many(COUNT))
    profile, (index,) = rig.init(name), indices.resolve(rig.cluster, name)
    made = ShardScan(rig.cluster, TagJob(rig.cluster, profile, index, Redo()), 0, -1)
    made.end = COUNT - 1
    return made


def read_to_end(scan):
    while scan.position < scan.end:
        scan.read(100, 200_000)
    return [ref.seq_no for batch in scan.waiting for ref in batch]


def test_a_page_that_failed_ahead_is_reported_and_read_again(rig, scan):
    main = threading.current_thread()
    rig.intercept = once(lambda _: threading.current_thread() is not main, lambda: answer({}, 503))
    with pytest.raises(UnavailableError):
        read_to_end(scan)
    assert read_to_end(scan) == list(range(COUNT))


def test_a_page_past_an_end_that_has_moved_back_is_dropped(scan):
    while not read_ahead._holders:
        assert scan.position < scan.end
        scan.read(100, 200_000)
    scan.end = scan.position + 10
    assert read_to_end(scan) == list(range(scan.end + 1))
