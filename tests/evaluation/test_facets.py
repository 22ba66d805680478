import json

from enricher import Extractor, Keyphrase
from enricher.evaluation import facets
from enricher.evaluation.facets import TaggedDocument, measure_facets
from tests.learning.boards import ENGLISH, posts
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


def evaluated(tmp_path, *flags, code=0):
    file, boards = tmp_path / "posts.jsonl", ENGLISH * 25
    sources = [
        {"title": title, "text": text, "label": board, "tags": [board]}
        for (title, text), board in zip(posts(), boards, strict=True)
    ]
    file.write_text("".join(json.dumps(each) + "\n" for each in sources))
    arguments = ["evaluate", str(file), "--language", "en", "--encoder", "none", *flags]
    done = run_in_process(arguments, "", {}, timeout=100)
    assert done.returncode == code, done.stderr
    return done.stderr if code else done.stdout


def test_evaluate_measures_themes_against_classes(tmp_path):
    flags = ("--classes", "label")
    assert "AMI" not in evaluated(tmp_path, *flags)
    assert evaluated(tmp_path, *flags, "--learn").split()[-3:] == ["4", "1.000", "0.0%"]
    (row,) = json.loads(evaluated(tmp_path, *flags, "--themes", "2", "--json"))["results"]
    assert row["themes"]["themes"] == 2 and 0.3 < row["themes"]["ami"] < 0.7


def test_evaluate_measures_facets_beside_peoples_tags(tmp_path):
    (row,) = json.loads(evaluated(tmp_path, "--facets", "--json"))["results"]
    assert list(row["agreement"]) == ["keyphrases"]
    # Three titles in four name their board, of which the first 25 posts have 18.
    assert row["agreement"]["keyphrases"]["found"] == 72
    assert "beside its tags" in evaluated(tmp_path, "--facets")
    assert "no tags in 'topics'" in evaluated(tmp_path, "--facets", "--labels", "topics", code=1)


def test_tags_that_teach_the_subjects_are_hidden_where_they_are_measured(tmp_path, monkeypatch):
    taught, learn = [], Extractor.learn

    def spy(self, texts, languages, tags, **others):
        taught.extend(tags := list(tags))
        return learn(self, texts, languages, tags=tags, **others)

    monkeypatch.setattr(Extractor, "learn", spy)
    (row,) = json.loads(evaluated(tmp_path, "--tags-from", "tags", "--json"))["results"]
    assert (sum(map(bool, taught)), row["agreement"]["subjects"]["documents"]) == (66, 34)
    assert row["agreement"]["subjects"]["found"] > row["agreement"]["keyphrases"]["found"]
