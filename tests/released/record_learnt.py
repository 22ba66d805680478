"""Has commit 1b1db9f learn one index and tag a small one, and writes that to `recorded/`.

python -m tests.released.record_learnt PATH/TO/THE/RELEASE/.venv/bin/enricher
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from enricher.local.opensearch import DEFAULT_VERSION, private_node
from tests.learning.stories import story
from tests.released import snapshots
from tests.released.record import Release, write
from tests.support.environment import clean_environment
from tests.support.product import Site

FOOTER = "Read our privacy policy."


def record(executable, url):
    with tempfile.TemporaryDirectory() as folder, closing(Site(url)) as site:
        release = Release(executable, site, folder)
        for suffix, flags in (("learnt", ["--learn"]), ("small", [])):
            index = site.create(suffix)
            site.put(index, {str(n): story(n, FOOTER) for n in range(12)})
            release.run("backfill", index, "--language", "en", "--workers", 1, *flags)
        release.run("vocabulary", site.name("learnt"), "block", "barn *")
        write("learnt", snapshots.take(site, ("learnt", "small")))


if __name__ == "__main__":
    with clean_environment(), private_node(DEFAULT_VERSION) as node:
        record(Path(sys.argv[1]).absolute(), node.url)
