import gzip
import io
import json
from pathlib import Path

import pytest

from enricher.errors import UsageError
from enricher.files import json_documents, read_documents, records

A = {"id": "a", "text": "Café, pumps"}
B = {"id": "b", "text": "Wind farms"}
LINES = f"{json.dumps(A, ensure_ascii=False)}\n{json.dumps(B)}\n"
HITS = [{"_id": each["id"], "_source": each} for each in (A, B)]


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Writes a file, and gives its documents and the errors reported."""
    monkeypatch.chdir(tmp_path)

    def run(name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        if name == "-":
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        else:
            Path(name).write_bytes(data)
        errors = []
        return list(read_documents([Path(name)], errors.append, **options)), errors

    return run


SAVED = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "padded and gzipped": lambda text: gzip.compress(f"\n\n{text.rstrip()}".encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.json", LINES),
        ("-", LINES),
        ("-", json.dumps([A, B], indent=2)),
        ("a.NDJSON", json.dumps([A, B])),
        ("a.json", json.dumps(A, indent=2) + "\n" + json.dumps(B, indent=2)),
        ("a.json", json.dumps({"took": 1, "hits": {"hits": HITS}})),
        ("a.json", json.dumps({"documents": [A, B]}, indent=1)),
        ("dump", "\n".join(map(json.dumps, HITS))),
        ("a.csv", 'id,text\na,"Café, pumps"\nb,Wind farms\n'),
        ("a.csv", ' ID ; Text ;\na;Café, pumps;\n;;\n\nb; "Wind farms";\n'),
        ("a.csv", "sep=|\nid|text\na|Café, pumps\nid|text\nb|Wind farms\n"),
        ("a.csv", 'Summary,\n"Export, May",\n,\nid,text\na,"Café, pumps"\nb,Wind farms\n'),
        ("a.tsv.gz", "text\tid\nCafé, pumps\ta\nWind farms\tb\n"),
    ],
)
def test_every_form_gives_the_same_documents(read, name, content, saved):
    documents, errors = read(name, SAVED[saved](content))
    assert [(each.id, each.source) for each in documents] == [("a", A), ("b", B)]
    assert errors == []


def test_ids(read):
    lines = ['{"id":0}', '{"_id":{"$oid":"f"}}', '{"id":null}', '{"index":{"_id":9}}', '{"a":1}']
    assert [each.id for each in read("a.jsonl", "\n".join(lines))[0]] == [
        "0",
        "f",
        "a.jsonl:3",
        "9",
    ]
    in_array = read("a.json", "[{},{},\n{}]")[0]
    assert [each.id for each in in_array] == ["a.json:1", "a.json:1#2", "a.json:2"]
    assert [each.id for each in read("a.csv", 'text\n"x\ny"\nz')[0]] == ["a.csv:2", "a.csv:4"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"plain words", "not valid JSON"),
        (b"[1, 2]", "not a JSON object"),
        (b'{"text": "caf\xe9"}', "--encoding cp1252"),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"n": ' + b"1" * 10_000 + b"}", "digits"),
        (b'{"a": [' + b"0," * 1_600_000 + b"0]}", "values"),
    ],
    ids=lambda value: str(value)[:16],
)
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_bad_line_costs_only_itself(read, bad, cause, line):
    lines = LINES.encode().splitlines()
    lines.insert(line - 1, bad)
    documents, (error,) = read("a.jsonl", b"\n".join(lines))
    assert [each.id for each in documents] == ["a", "b"]
    assert error.startswith(f"a.jsonl:{line}: ")
    assert cause in error


def test_oversized_records_are_skipped(read, monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORD", 100_000)
    monkeypatch.setattr(json_documents, "MAX_RECORD", 100_000)
    huge = json.dumps({"text": "x" * 400_000})
    for content in (f"\n{huge}\n{json.dumps(A)}", f"[\n{huge},\n{json.dumps(A)}]"):
        documents, (error,) = read("a.json", content)
        assert [each.id for each in documents] == ["a"]
        assert error.startswith("a.json:2: ")
        assert "longer than" in error


def test_an_array_streams_and_survives_a_bad_item(read):
    items = [{"id": str(n), "text": "é" * (n % 300), "ok": True} for n in range(2000)]
    text = json.dumps(items, indent=2)
    assert [each.source for each in read("a.json", json.dumps(items))[0]] == items
    documents, (error,) = read("a.json", text.replace('"1500"', "oops"))
    assert [each.source for each in documents] == items[:1500] + items[1501:]
    assert error.startswith(f"a.json:{1500 * 5 + 3}: ")


@pytest.mark.parametrize("ending", ["", ', {"id": "c", "te'])
def test_an_array_cut_short_is_reported(read, ending):
    documents, errors = read("a.json", json.dumps([A, B])[:-1] + ending)
    assert (len(documents), len(errors)) == (2, 1)


@pytest.mark.parametrize("bad", [b'x,"never closed', b"x,one,too many", b"x,caf\xe9", b"x"])
def test_a_bad_row_costs_only_itself(read, bad):
    documents, (error,) = read("a.csv", b"id,text\n" + bad + b'\na,one\nb,"two"\n')
    assert [each.id for each in documents] == ["a", "b"]
    assert error.startswith("a.csv:2: ")


@pytest.mark.parametrize(
    ("name", "content", "source"),
    [
        ("a.csv", "text\nPumps, fans; more\n", {"text": "Pumps, fans; more"}),
        ("a.tsv", 'n\ttext\n1\t"Best" pumps\n', {"n": "1", "text": '"Best" pumps'}),
        ("a.csv", "text,text,n\na,b\n", {"text": ["a", "b"], "n": ""}),
        ("a.csv", f"n,text\n1,{'x' * 300_000}", {"n": "1", "text": "x" * 300_000}),
        ("a.md", '---\ntitle: "Pumps"\n---\n# Fans', {"title": "Pumps", "text": "# Fans"}),
        ("a.md", "---\nPumps\n---\n", {"text": "---\nPumps\n---\n"}),
        ("a.html", "\ufeff<p>Pumps</p>", {"text": "<p>Pumps</p>"}),
        ("-", "[1] Pumps\nfail", {"text": "[1] Pumps\nfail"}),
        ("a.txt", "", {"text": ""}),
    ],
    ids=lambda value: str(value)[:16],
)
def test_single_documents(read, name, content, source):
    (document,), errors = read(name, content)
    assert (document.source, errors) == (source, [])


def test_the_fields_asked_for_are_found(read):
    fields = ["Body Text"]
    assert read("a.csv", "n, BODY  text\n1,x", fields=fields)[0][0].source["Body Text"] == "x"
    assert read("a.txt", "x", fields=fields)[0][0].source == {"Body Text": "x"}


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_other_encodings_need_naming(read, name, encoding):
    data = "text\ncafé".encode(encoding)
    documents, (error,) = read(name, data)
    assert documents == []
    assert f"--encoding {encoding}" in error
    assert read(name, data, encoding=encoding)[0][0].source["text"].endswith("café")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("named", ["UTF-8", "cp1252"])
def test_a_byte_order_mark_names_the_encoding(read, encoding, named):
    data = f"\ufeff{LINES}".replace("\n", "\r\n").encode(encoding)
    for name, content in (("a.jsonl", data), ("-", data), ("a.jsonl.gz", gzip.compress(data))):
        documents, errors = read(name, content, encoding=named)
        assert ([each.source for each in documents], errors) == ([A, B], [])


@pytest.mark.parametrize(
    ("head", "text", "encoding"),
    [
        ('<meta charset="windows-1252">', "Café", "cp1252"),
        ('<META content="text/html; charset=ISO-8859-1">', "“Café”", "cp1252"),
        ("<?xml version='1.0' encoding='Shift_JIS'?>", "風力発電", "shift_jis"),
        ('<meta charset="windows-1252">', "Café", "utf-8"),
    ],
)
def test_a_page_that_is_not_utf8_is_read_in_its_declared_charset(read, head, text, encoding):
    (document,), errors = read("a.html", (head + text).encode(encoding))
    assert (document.source["text"], errors) == (head + text, [])


@pytest.mark.parametrize("charset", ["utf-8", "utf-16", "unheard-of", "rot13"])
def test_a_wrong_declared_charset_is_reported(read, charset):
    documents, (error,) = read("a.html", f"<meta charset={charset}>Cafés".encode("cp1252"))
    assert documents == [] and "--encoding" in error


def test_unreadable_files(read):
    assert "gzip" in read("a.jsonl.gz", gzip.compress(LINES.encode())[:-9])[1][0]
    assert ".xlsx files cannot be read" in read("a.xlsx", b"PK")[1][0]
    with pytest.raises(UsageError, match="Unknown encoding"):
        read("a.txt", "x", encoding="rot13")


def test_folders(tmp_path, caplog):
    for name in ("b.txt", "a/z.md", ".hidden.txt", ".git/x.txt", "~$b.csv", "logo.png", "none/.x"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    errors = []
    documents = read_documents([tmp_path / "gone", tmp_path / "none", tmp_path], errors.append)
    assert [each.id for each in documents] == [str(tmp_path / "a/z.md"), str(tmp_path / "b.txt")]
    assert "No such file" in errors[0]
    assert "holds no" in errors[1]
    assert "logo.png" in caplog.text
