import json

import pytest

from enricher.files import read_documents


@pytest.mark.parametrize("comment", ["// An export", "# One\n# two\n", "/*\n * An export\n */"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_comment_above_an_array_is_one_error_and_costs_no_document(tmp_path, comment, indent):
    file, errors = tmp_path / "a.json", []
    file.write_text(
        f"{comment}\n{json.dumps([{'id': n, 'text': 'x'} for n in range(6)], indent=indent)}"
    )
    assert [each.id for each in read_documents([file], errors.append)] == list("012345")
    assert len(errors) == 1 and errors[0].startswith(f"{file}:1: JSON has no comments")


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.txt"])
@pytest.mark.parametrize("content", ["", "\ufeff\n \n"])
def test_an_empty_file_is_warned_of(tmp_path, caplog, name, content):
    (tmp_path / name).write_text(content)
    list(read_documents([tmp_path / name], pytest.fail))
    assert f"{name} is empty" in caplog.text
