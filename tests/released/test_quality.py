"""The shipped scorers keep their F1 at 10, to within a point of the figure beside each floor.

They were fitted on these documents, so the figures catch a regression and say nothing of new text.
When a figure rises, raise its floor. The test splits stay out, so that nothing is tuned to them.
"""

import gzip
import json
from itertools import islice

import pytest


@pytest.mark.parametrize(
    ("name", "language", "count", "floor"),
    [
        ("inspec-dev", "en", 500, 43.8),  # It is 44.2.
        pytest.param("termith-fr-train", "fr", 100, 24.6, marks=pytest.mark.french),  # It is 25.1.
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
