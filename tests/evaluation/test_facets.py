import json

from enricher import Keyphrase
from enricher.evaluation import facets
from enricher.evaluation.facets import TaggedDocument, measure_facets
from tests.learning.stories import story
from tests.support.in_process import run_in_process


def tagged(title, text, *keys):
    return TaggedDocument([title, text], [Keyphrase(key, key, 1, key.title()) for key in keys])


def test_the_three_measures(monkeypatch):
    monkeypatch.setattr(facets, "TOP_FACETS", 1)
    about = "Oil, oil and oil."
    documents = [tagged("Oil up", about, "oil", "rig"), tagged("Oil down", about, "well")]
    found = measure_facets([*documents, tagged("Tax", about, "oil"), tagged("Oil", "Oil.", "oil")])
    assert found == (60, 75, 50, [("Oil", 3)])


def test_evaluate_shows_what_learning_does(tmp_path):
    def run(*arguments):
        return run_in_process(list(map(str, arguments)), "", {}, timeout=100).stdout

    file = tmp_path / "pages.jsonl"
    file.write_text(
        "".join(json.dumps(story(n, "Read our privacy policy.")) + "\n" for n in range(12))
    )
    assert "privacy policy (12)" in run("evaluate", file, "--facets")
    assert "privacy policy" not in run("evaluate", file, "--facets", "--learn")
