import json
import os
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from enricher.cli.commands.extract import extract
from enricher.cli.groups import grouped
from enricher.errors import EnricherError, UsageError
from tests.learning.stories import story
from tests.subjects.topics import written

PROGRAM = "import sys; from enricher.cli.main import main; sys.argv[1:1] = ['extract']; main()"


def run(*arguments, lines):
    app = typer.Typer()
    app.command()(grouped(extract))
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    result = CliRunner().invoke(app, list(arguments), input=text)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_order_is_kept_across_batches():
    texts = ["Heat pumps save money.", None, "Solar panels."]
    result, printed = run("--top", "1", lines=[{"id": n, "text": texts[n % 3]} for n in range(300)])
    assert (result.exit_code, result.stderr) == (0, "")
    assert [each["id"] for each in printed] == [str(n) for n in range(300)]
    assert [each["status"] for each in printed] == ["ok", "empty", "ok"] * 100
    assert list(printed[299]) == ["id", "language", "status", "keyphrases"]
    assert [each["key"] for each in printed[299]["keyphrases"]] == ["solar panel"]


def test_a_bad_line_sets_the_exit_code():
    result, printed = run(lines=[{"text": "Pumps."}, "{oops", {"text": "Fans."}])
    assert [each["id"] for each in printed] == ["stdin:1", "stdin:3"]
    assert result.exit_code == 1
    assert "stdin:2: not valid JSON" in result.stderr


@pytest.mark.parametrize("arguments", [(), ("--fields", "post.stroy")])
def test_with_no_source_field_the_error_lists_the_text_fields(arguments):
    result, printed = run(*arguments, lines=[{"post": {"story": "Pumps."}, "n": 1}] * 200)
    assert isinstance(result.exception, EnricherError)
    assert "found in: 'post.story'." in str(result.exception)
    assert printed == []


def test_missing_fields_are_warned_of():
    lines = [{"note": "Fans."}, {"title": "Pumps."}]
    result, printed = run("--fields", "title,bdy", "--language-field", "lng", lines=lines)
    assert [each["status"] for each in printed] == ["empty", "ok"]
    assert "No document has 'bdy', 'lng'" in result.stderr
    assert "1 of 2 documents" in result.stderr


def test_a_much_longer_field_that_is_not_read_is_warned_of():
    lines = [{"title": "Pumps", "body_content": "The pump is here. " * 20, "url": "x" * 900}]
    assert "'body_content' is not read" in run(lines=lines)[0].stderr
    assert run("--fields", "title", lines=lines)[0].stderr == ""


def test_keys_match_in_any_case_unless_the_exact_one_is_there():
    lines = [{"ID": "a", "Title": "Heat pumps"}, {"Body": "Taxis", "body": "Bus stops"}]
    first, second = run(lines=lines)[1]
    assert (first["id"], first["keyphrases"][0]["key"]) == ("a", "heat pump")
    assert [each["key"] for each in second["keyphrases"]] == ["bus stop"]


def test_learning_from_the_input_takes_its_footer_out():
    lines = [story(n, "Read our privacy policy.") for n in range(12)]
    assert "privacy policy" in str(run(lines=lines)[1])
    learnt = run("--learn", lines=lines)[1]
    assert len(learnt) == 12 and "privacy policy" not in str(learnt)


def test_the_language_field_overrides_detection():
    lines = [{"text": "Radio", "meta": {"lang": stated}} for stated in ("Thai", None)]
    _, printed = run("--languages", "en", "--language-field", "meta.lang", lines=lines)
    assert [(each["language"], each["status"]) for each in printed] == [
        ("th", "unsupported_language"),
        ("en", "ok"),
    ]


def test_empty_fields_option():
    assert isinstance(run("--fields", ",", lines=[])[0].exception, UsageError)


def test_output_is_utf8_and_a_closed_pipe_is_quiet(tmp_path):
    path = tmp_path / "many.jsonl"
    path.write_text('{"id": "caf\\u00e9\\ud800", "text": ""}\n' * 20_000)
    with subprocess.Popen(
        [sys.executable, "-c", PROGRAM, path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    ) as process:
        assert "café\ufffd".encode() in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_importing_the_command_loads_nothing_heavy():
    program = "import sys, enricher.cli.commands.extract; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "spacy", "py3langid"} & set(loaded)


def test_a_branch_is_left_out_and_the_labels_language_is_chosen(tmp_path):
    table = "id,label_en,label_fr,parent\n1,Sport,Sport,\n2,Football,Foot,1\n3,Bread,Pain,\n"
    flags = ("--taxonomy", str(written(tmp_path, table)), "--encoder", "none")

    def labels(*more):
        _, printed = run(*flags, *more, lines=[{"text": "Football"}, {"text": "Fresh bread"}])
        return [subject["label"] for each in printed for subject in each["subjects"]]

    assert labels() == ["Football", "Bread"]
    assert labels("--without-branch", "Sport", "--label-language", "fr") == ["Pain"]
