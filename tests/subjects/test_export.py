"""An exported taxonomy comes back the same, also from a spreadsheet and an editor."""

import csv
import io
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enricher import UsageError, read_taxonomy
from enricher.files.taxonomy_export import write_taxonomy
from enricher.subjects.concepts import Concept, Label, stored_taxonomy, taxonomy_of
from tests.subjects.topics import written

ODD = [
    "=1+1",
    "@SUM(A1)",
    "'quoted",
    "a; =b",
    "x | y",
    "C:\\new\\",
    'say "so", then',
    "TRUE",
    "<b>",
]
CONCEPTS = [
    Concept("007", [Label(0, "", text) for text in ODD], (), -1.25, (("a:b", 0.5), ("-x", -2.0))),
    Concept("1-2", [Label(0, "en", "Oil"), Label(0, "de", "Öl"), Label(1, "de", "a, b")], ["007"]),
    Concept("7", [Label(0, "", "May 5"), Label(2, "qq-Latn", "油")], ["007", "1-2"], 0.1 + 0.2),
    Concept("7.0", [Label(1, "", text) for text in ODD], ["7"], 0.0),
    Concept("0", [Label(0, "", "null")], ["7.0"]),
    Concept("http://example.org/a#b", [Label(0, "", "1e5")], ["0"], 1e-07),
    Concept("a; b|c <d>", [Label(0, "", "Oil")], ["http://example.org/a#b"]),
    Concept("<e>", [Label(0, "", "SEPT2")], ["a; b|c <d>"]),
]
STORED = stored_taxonomy(CONCEPTS, "de")


def exported_rows(folder, stored=STORED):
    write_taxonomy(stored, folder / "out.csv")
    return list(csv.reader(io.StringIO((folder / "out.csv").read_text("utf-8-sig"))))


def saved(folder, rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return written(folder, text.getvalue(), "saved.csv", encoding)


@pytest.mark.parametrize("suffix", ["csv", "TTL"])
@pytest.mark.parametrize("language", ["de", ""])
def test_it_comes_back_the_same(tmp_path, suffix, language):
    stored = stored_taxonomy(CONCEPTS, language)
    write_taxonomy(stored, tmp_path / f"out.{suffix}")
    assert read_taxonomy(tmp_path / f"out.{suffix}") == stored


TEXTS = st.text(st.sampled_from("ab1u0 '\"\\|;,:=-.<>#%/\t\n\xa0\u2028é"), min_size=1, max_size=6)


@settings(deadline=None, max_examples=60)
@given(st.lists(TEXTS, min_size=2, max_size=4, unique=True), TEXTS)
def test_any_text_comes_back(tmp_path_factory, ids, text):
    labels = [Label(kind, "", " ".join(text.split()) or "a") for kind in range(3)]
    concepts = [Concept(id, labels, ids[:at], 1.5, ((text, 1.0),)) for at, id in enumerate(ids)]
    stored, folder = stored_taxonomy(concepts, "en"), tmp_path_factory.mktemp("out")
    for file in (folder / "a.csv", folder / "a.ttl"):
        write_taxonomy(stored, file)
        assert read_taxonomy(file) == stored


@pytest.mark.parametrize("name", ["stw-skos.ttl.gz", "iab-content-3.1.tsv"])
def test_a_published_taxonomy_comes_back(shared, tmp_path, name):
    stored = read_taxonomy(shared / "data/subjects" / name)
    for file in (tmp_path / "a.csv", tmp_path / "a.ttl"):
        write_taxonomy(stored, file)
        assert read_taxonomy(file) == stored


def test_no_cell_is_one_that_a_spreadsheet_would_run_or_respell(tmp_path):
    cells = {cell for row in exported_rows(tmp_path) for cell in row}
    assert {"'007", "'1-2", "'7.0", "'1e5", "'May 5", "'SEPT2", "'-1.25", "7"} <= cells
    assert not any(re.search(r"(^|;) ?[=+\-@]", cell) for cell in cells)


def test_it_comes_back_however_a_spreadsheet_saves_it(tmp_path):
    header, *rows = exported_rows(tmp_path)
    rows = [header, *rows[::-1]]
    for delimiter, encoding in ((";", "utf-8-sig"), ("\t", "utf-16")):
        assert read_taxonomy(saved(tmp_path, rows, delimiter, encoding)) == STORED
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(tmp_path / "saved.xlsx")
    assert read_taxonomy(tmp_path / "saved.xlsx") == STORED


def test_an_editor_adds_a_row_and_changes_a_weight(tmp_path):
    bread = Concept("bread", [Label(0, "", "Bread")], (), 1.5, (("yeast", 0.5),))
    header, row = exported_rows(tmp_path, stored_taxonomy([bread], "en"))
    assert header == ["id", "label", "synonyms", "parent", "weight", "cues", "default_language"]
    row[4] = "-0,75"
    edited = saved(tmp_path, [header, row, ["", "Rye; dark", "black bread; pumpernickel", "BREAD"]])
    rye, bread_now = taxonomy_of(read_taxonomy(edited)).concepts
    assert bread_now == bread._replace(parents=[], weight=-0.75)
    assert [each.text for each in rye.labels] == ["Rye; dark", "black bread", "pumpernickel"]
    assert (rye.parents, rye.weight, rye.cues) == (["bread"], None, ())


def test_a_users_own_weight_column_is_not_ours(tmp_path):
    with_weights = read_taxonomy(written(tmp_path, "id,label,weight\n1,Flour,2.5\n"))
    assert with_weights == read_taxonomy(written(tmp_path, "id,label\n1,Flour\n"))


@pytest.mark.parametrize(
    ("stored", "name", "said"),
    [
        (STORED, "out.xlsx", "end the name in .csv"),
        (STORED, "absent/out.csv", "cannot be written"),
        (stored_taxonomy([], "en"), "out.csv", "no subjects"),
    ],
)
def test_what_cannot_be_written_is_refused(tmp_path, stored, name, said):
    with pytest.raises(UsageError, match=said):
        write_taxonomy(stored, tmp_path / name)
