"""Taxonomies and vocabularies, as spreadsheets save them."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest

from enricher import UsageError, Vocabulary, read_taxonomy
from enricher.files.vocabulary import read_vocabulary, write_vocabulary
from enricher.subjects.concepts import taxonomy_of

TOPICS = [
    ["id", "label", "synonyms", "parent"],
    [1, "Économie", None, None],
    [2, "Women’s “cafés”, bars", "Crème brûlée\nŒuf", 1],
    [3, "Oil price", "crude; €/barrel", 2],
]
ENTRIES = [
    ["Kind", "Phrase", "Into", "Note"],
    ["block", "* spokesman", None, "Too vague"],
    ["Prefer", "crème brûlée", None, None],
    ["merge", "Lib Dem", "Liberal Democrat", None],
    ["merge", "Lib Dems, the", "Liberal Democrat", None],
    ["label", "ev", "Women’s €", None],
    ["boost", 747, None, None],
]
VOCABULARY = Vocabulary(
    block=["* spokesman"],
    prefer=["crème brûlée"],
    boost=["747"],
    synonyms={"Liberal Democrat": ["Lib Dem", "Lib Dems, the"]},
    labels={"ev": "Women’s €"},
)


def saved(path, rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def workbook(folder, *sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"


SAVES = {
    "CSV UTF-8": lambda folder, rows: saved(folder / "a.csv", rows, ",", "utf-8-sig"),
    "CSV": lambda folder, rows: saved(folder / "a.csv", rows, ",", "cp1252"),
    "CSV in Europe": lambda folder, rows: saved(folder / "a.CSV", rows, ";", "cp1252"),
    "Text": lambda folder, rows: saved(folder / "a.txt", rows, "\t", "cp1252"),
    "Unicode Text": lambda folder, rows: saved(folder / "a.txt", rows, "\t", "utf-16"),
    "Workbook": workbook,
    "Workbook with notes": lambda folder, rows: workbook(
        folder, [["Read me"], ["Ask Jo"]], [[], ["Our list, 2024"], *([None, *r] for r in rows)], []
    ),
}


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_a_table_reads_alike_however_excel_saved_it(tmp_path, save):
    assert read_vocabulary(save(tmp_path, ENTRIES)) == VOCABULARY
    stored = read_taxonomy(save(tmp_path, TOPICS))
    assert stored == read_taxonomy(saved(tmp_path / "plain.csv", TOPICS))
    found = taxonomy_of(stored)
    assert found.with_ancestors(found.ids_for("œuf")) == ["2", "1"]
    assert found.label("2", ["en"]) == "Women’s “cafés”, bars"


def test_a_file_that_states_no_encoding_shows_how_it_was_read(tmp_path, caplog):
    read_vocabulary(saved(tmp_path / "a.csv", ENTRIES))
    assert not caplog.text
    read_vocabulary(saved(tmp_path / "a.csv", ENTRIES, encoding="cp1252"))
    assert "a.csv does not say which encoding" in caplog.text and "'crème'" in caplog.text


def blocking(folder, phrases, encoding):
    rows = [["kind", "phrase"], *(["block", each] for each in phrases)]
    return saved(folder / "a.csv", rows, encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("phrase", ["Ã©", "東京", "©®±§¤", "Нефть", "encoding: cp1252 é"])
def test_unicode_is_never_taken_for_another_encoding(tmp_path, caplog, phrase, encoding):
    assert read_vocabulary(blocking(tmp_path, [phrase], encoding)).block == (phrase,)
    assert not caplog.text


@pytest.mark.parametrize(
    "phrases",
    [
        ("Häät", "Pöllö", "Säästö", "Määrä", "Hyöty", "Äänestäjä"),
        ("Þýðing", "Ævi"),
        ("5€",),
        ("§½±",),
    ],
)
def test_windows_1252_is_read_right_however_dense_its_accents(tmp_path, caplog, phrases):
    assert read_vocabulary(blocking(tmp_path, phrases, "cp1252")).block == phrases
    assert repr(phrases[0]) in caplog.text


@pytest.mark.parametrize(
    ("phrase", "encoding", "as_read"),
    [
        ("Цена нефти и газа", "cp1251", "'Öåíà', 'íåôòè', 'è', 'ãàçà'"),
        ("Łańcuch", "cp1250", "'£añcuch'"),
        ("Käse", "cp850", "'K„se'"),
        ("Café", "mac_roman", "'CafŽ'"),
    ],
)
def test_another_code_page_gets_its_words_as_read_and_the_remedy(
    tmp_path, caplog, phrase, encoding, as_read
):
    read_vocabulary(blocking(tmp_path, [phrase], encoding))
    assert as_read in caplog.text and "CSV UTF-8 or .xlsx" in caplog.text


@pytest.mark.parametrize(
    ("phrase", "encoding"), [("Tür", "cp850"), ("東京の経済", "cp932"), ("oil", "utf-16-le")]
)
def test_bytes_that_are_no_text_in_windows_1252_are_turned_away(tmp_path, phrase, encoding):
    with pytest.raises(UsageError, match="CSV UTF-8"):
        read_vocabulary(blocking(tmp_path, [phrase], encoding))


def test_a_workbook_gives_codes_as_shown_and_merged_cells_to_each_row(tmp_path):
    def change(book):
        book.active["A2"].number_format = book.active["C3"].number_format = "000"
        book.active["A3"].number_format = "0.00"
        book.active.merge_cells("C3:C4")

    header = ["id", "label", "parent", "added"]
    rows = [header, [7, "Energy", None, datetime(2024, 1, 2)], [250.1, "Oil", 7], [250.2, "Gas"]]
    found = taxonomy_of(read_taxonomy(workbook(tmp_path, rows, change=change)))
    expected = [("007", []), ("250.10", ["007"]), ("250.2", ["007"])]
    assert [(each.id, each.parents) for each in found.concepts] == expected


def test_of_two_likely_sheets_one_must_be_hidden(tmp_path):
    with pytest.raises(UsageError, match="the sheets 'Sheet', 'Sheet1' could be meant"):
        read_vocabulary(workbook(tmp_path, ENTRIES[:2], ENTRIES))

    def hide(book):
        book.worksheets[0].sheet_state, book.active = "hidden", 1

    assert read_vocabulary(workbook(tmp_path, ENTRIES[:2], ENTRIES, change=hide)) == VOCABULARY


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (["block", datetime(2024, 3, 1)], "cell B4 holds a date"),
        (["block", "#NAME?"], "cell B4 holds the error #NAME"),
        (["block", "=1+1"], "cell B4 holds a formula with no result"),
        (["ban", "tax"], "line 4: 'ban' is no kind of entry"),
        (["block"], "line 4: .* 1 to 100 characters"),
        (["merge", "auto"], "line 4: a merge needs the column into"),
        (["block", "tax", "levy"], "line 4: only a merge or a label"),
        (["merge", "Lib Dem", "Tory"], "line 4: 'Lib Dem' becomes 'Tory', .* on line 2"),
    ],
)
def test_a_fault_names_its_row_or_cell(tmp_path, row, said):
    rows = [ENTRIES[0], [*ENTRIES[3][:3], "Two\nlines"], [], row]
    with pytest.raises(UsageError, match=said):
        read_vocabulary(workbook(tmp_path, rows))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it again as an Excel workbook"),
        (b"block,tax\n", "needs the columns kind and phrase"),
        (b"word,action\ntax,block\n", "needs the columns kind and phrase"),
        (b"", "needs the columns kind and phrase"),
    ],
)
def test_what_is_no_table_of_entries_never_empties_the_vocabulary(tmp_path, content, said):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(UsageError, match=said):
        read_vocabulary(tmp_path / "a.csv")


def test_nor_does_an_empty_file_that_should_have_been_a_workbook(tmp_path):
    (tmp_path / "a.xlsx").touch()
    with pytest.raises(UsageError, match="damaged"):
        read_vocabulary(tmp_path / "a.xlsx")


def test_toml_is_read_under_any_other_suffix(tmp_path):
    (tmp_path / "words.txt").write_text('# kind, phrase\n\nblock = ["tax"]')
    assert read_vocabulary(tmp_path / "words.txt") == Vocabulary(block=["tax"])


RISKY = Vocabulary(
    block=["=1+1", "+44", "-ism", "@home", "'=quoted", "'90s", 'a "b", c; d'],
    capitals=["Apple"],
    synonyms={"=SUM(A1)": ["東京"]},
    labels={"tax": "-Tax-"},
)


@pytest.mark.parametrize("name", ["out.csv", "out.json"])
@pytest.mark.parametrize("vocabulary", [VOCABULARY, RISKY, Vocabulary()])
def test_an_export_reads_back_the_same(tmp_path, name, vocabulary):
    write_vocabulary(vocabulary, tmp_path / name)
    assert read_vocabulary(tmp_path / name) == vocabulary


def test_an_export_has_no_formula_and_survives_a_trip_through_a_workbook(tmp_path):
    write_vocabulary(RISKY, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[1] == ["block", "'=1+1", ""]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert read_vocabulary(workbook(tmp_path, rows)) == RISKY
    with pytest.raises(UsageError, match=r"Name a \.csv"):
        write_vocabulary(RISKY, tmp_path / "out.doc")
