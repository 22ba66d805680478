"""What is stored of a collection, and what an earlier release stored."""

import json
import subprocess
import sys
from pathlib import Path

from enricher import Extractor
from enricher.learnt import read_learnt, upgraded
from tests.learning.stories import texts

# What the first release learnt, and the tags that it then gave to some texts.
RELEASED = json.loads(Path(__file__).with_name("format_1.json").read_text("utf-8"))


def test_a_repeated_sentence_is_not_stored_in_words():
    learnt = Extractor(language="en").learn(texts(12, "The merger with Zenith is secret."))
    assert len(read_learnt(learnt).boilerplate) == 1
    assert not any(word in json.dumps(learnt).lower() for word in ("merger", "zenith", "secret"))
    assert upgraded(learnt) is learnt


def test_format_1_loses_its_words_and_gives_the_same_tags():
    latest = upgraded(RELEASED["learnt"])
    assert "merger" in json.dumps(RELEASED["learnt"]) and "merger" not in json.dumps(latest)
    assert latest["format"] == 2 and upgraded(latest) is latest
    for learnt in (RELEASED["learnt"], latest):
        found = Extractor(language="en", learnt=learnt).extract_many(RELEASED["texts"])
        tags = [[[k.key, k.score, k.label] for k in each.keyphrases] for each in found]
        assert tags == RELEASED["tags"]


def test_upgrading_loads_no_numpy():
    code = "import sys, enricher.learnt; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
