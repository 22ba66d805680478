"""Has commit 1b1db9f edit the vocabularies of two indices, and writes that to `recorded/`.

python -m tests.released.record_edited PATH/TO/THE/RELEASE/.venv/bin/enricher
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from enricher.local.opensearch import DEFAULT_VERSION, private_node
from tests.released import snapshots
from tests.released.record import Release, write
from tests.subjects.topics import OIL, written
from tests.support.environment import clean_environment
from tests.support.product import Site

# That release and later ones clean or spell these in different ways.
TEXTS = {
    "plain": "The heat pump and the gas boiler were sold.",
    "hashtag": "Our new radiators arrived today #HeatPump",
    "alias": "The United States bought the wind turbine.",
    "initials": "The USA sold a wind turbine to the U.K. last year.",
    "mention": "Thanks @boiler for the loft insulation.",
    "trace": "The meter crashed.\n\nTraceback (most recent call last):\n"
    '  File "boiler.py", line 3, in start\nValueError: bad value',
    "signature": "The loft insulation is wet.\n\nKind regards,\nAda Park\nGas Boiler Services",
    "neither": "Honey bees fill the hive.",
}
EDITS = [("block", "heat pump", "boiler"), ("prefer", "USA"), ("merge", "U.K.", "Britain")]


def subject_flags(folder):
    vocabulary = Path(folder, "words.toml")
    vocabulary.write_text('block = ["oil price"]\n')
    taxonomy = ["--taxonomy", written(Path(folder)), "--encoder", "none"]
    return ["--language", "en", "--vocabulary", vocabulary, *taxonomy]


def record(executable, url):
    with tempfile.TemporaryDirectory() as folder, closing(Site(url)) as site:
        release = Release(executable, site, folder)
        edited, both = site.create("edited"), site.create("both")
        site.put(edited, {id: {"text": text} for id, text in TEXTS.items()})
        release.run("backfill", edited, "--language", "en", "--workers", 1)
        for edit in EDITS:
            release.run("vocabulary", edited, *edit)
        site.put(both, {"oil": OIL})
        release.run("backfill", both, "--workers", 1, *subject_flags(folder))
        release.run("vocabulary", both, "label", "Economy", "Money")
        write("edited", snapshots.take(site, ("edited", "both")))


if __name__ == "__main__":
    with clean_environment(), private_node(DEFAULT_VERSION) as node:
        record(Path(sys.argv[1]).absolute(), node.url)
