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
    stored, upgraded_now, unlearnt = (
        Extractor(language="en", learnt=learnt).extract_many(RELEASED["texts"])
        for learnt in (RELEASED["learnt"], latest, None)
    )
    assert stored == upgraded_now != unlearnt
    # The scores belong to the scorer of the day. What was learnt still decides the keys and labels.
    for result, released in zip(stored, RELEASED["tags"], strict=True):
        labels = {each.key: each.label for each in result.keyphrases}
        assert labels.keys() | set(result.further) >= {key for key, _, _ in released[:5]}
        assert all(labels.get(key, label) == label for key, _, label in released)
        assert "merger" not in {*labels, *result.further}


def test_upgrading_loads_no_numpy():
    code = "import sys, enricher.learnt; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
