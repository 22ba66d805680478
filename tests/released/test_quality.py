"""The shipped scorers keep their F1 at 10, within about a point of the release's.

They were fitted on these documents, so the figures catch a regression and say nothing of new text.
The test splits stay out, so that nothing is ever tuned to them.
"""

import gzip
import json
from itertools import islice

import pytest


@pytest.mark.parametrize(
    ("name", "language", "count", "floor"),
    [
        ("inspec-dev", "en", 100, 36.7),  # 37.7 at the release
        pytest.param("termith-fr-train", "fr", 100, 21.6, marks=pytest.mark.french),  # 22.6
    ],
)
def test_f1_stays_above_its_floor(shared, run, tmp_path, name, language, count, floor):
    file = tmp_path / f"{name}.jsonl"
    with gzip.open(shared / "data/keyphrases" / f"{name}.jsonl.gz") as lines:
        file.write_bytes(b"".join(islice(lines, count)))
    printed = run("evaluate", file, "--method", "topicrank-plus", "--language", language, "--json")
    (result,) = json.loads(printed)["results"]
    assert result["documents"] == count
    assert result["f1"] >= floor
