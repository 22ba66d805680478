"""Takes one safety rule out of the product as Python starts, to prove that the audit notices."""

import json
import os
import sys


def cursor():
    """A document counts as done once it is queued."""
    from enricher.pipeline.scan.shard_scan import ShardScan

    assert isinstance(ShardScan.cursor, property)
    ShardScan.cursor = property(
        lambda lane: lane.waiting[0][0].seq_no - 1 if lane.waiting else lane.position
    )


def guard():
    """An update takes effect whatever was written since the document was read."""
    from enricher.engine import writes
    from enricher.engine.documents import address

    assert callable(writes._guarded)
    writes._guarded = lambda action, document: json.dumps({action: address(document.ref)})


def version():
    """A document is tagged by a partial update, which raises its version."""
    from enricher.pipeline.setup import preflight

    assert callable(preflight.keeps_versions)
    preflight.keeps_versions = lambda *_: False


def check():
    """A whole write relies on the version alone: nothing is checked before it, or undone."""
    from enricher.engine import rewrites

    guard()
    assert callable(rewrites._mistake)
    rewrites._mistake = lambda *_: None


if rule := os.environ.get("FAULTS_WITHOUT"):
    {"cursor": cursor, "guard": guard, "version": version, "check": check}[rule]()
    # Python carries on after an error in this module, so the run looks for this line.
    print(f"Running without the {rule}.", file=sys.stderr)
