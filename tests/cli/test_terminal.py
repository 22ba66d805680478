"""No character of a document, or of a file's name, reaches the terminal as a control."""

import json
import logging
import sys
import unicodedata

import pytest

from enricher.cli import output
from enricher.errors import EnricherError
from enricher.logs import _Formatter
from enricher.process import report
from tests.subjects.topics import written
from tests.support.product import Site

DIRECTING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
CONTROLS = "".join(
    each
    for each in map(chr, range(0x10000))
    if unicodedata.category(each) in ("Cc", "Zl", "Zp")
    or unicodedata.bidirectional(each) in DIRECTING
    or unicodedata.name(each, "").endswith(("-TO-LEFT MARK", "-TO-RIGHT MARK", "LETTER MARK"))
)
# Persian needs its non-joiner, and an emoji its joiner.
ORDINARY = "café می\u200cخواهم 👩\u200d🔬"
TEXT = f"{ORDINARY} \\{CONTROLS}"


def raw(printed):
    return set(printed) & set(CONTROLS) - {"\n"}


def log(as_json):
    record = logging.makeLogRecord({"msg": TEXT, "levelname": "INFO"})
    print(_Formatter(as_json).format(record))


@pytest.mark.parametrize(
    "show",
    [
        lambda: output.say(TEXT),
        lambda: output.print_table([TEXT], [[TEXT]]),
        lambda: output.Problems()(TEXT),
        lambda: report(EnricherError(TEXT)),
        lambda: log(as_json=False),
    ],
    ids=["line", "table", "problem", "error", "log"],
)
def test_text_shows_controls_as_escapes(show, capsys):
    show()
    printed = "".join(capsys.readouterr())
    assert not raw(printed) and ORDINARY in printed and "\\u202e" in printed


def test_a_log_in_json_has_none(capsys):
    log(as_json=True)
    assert not raw(json.loads(capsys.readouterr().out)["message"])


@pytest.mark.parametrize("show", [output.print_json, lambda value: output.print_lines([value])])
def test_json_escapes_them_and_keeps_its_value(show, capsys):
    show({TEXT: TEXT})
    printed = capsys.readouterr().out
    assert not raw(printed) and ORDINARY in printed and json.loads(printed) == {TEXT: TEXT}


def test_a_progress_bars_label_is_neither_a_control_nor_markup(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with output.progress("[/a]{b}\x9b\u202e") as show:
        show(1, 2)
    assert "[/a]{b}\\x9b\\u202e" in capsys.readouterr().err


def test_a_command_with_no_cluster_has_none_in_its_warnings_or_results(tmp_path):
    labels = "<skos:prefLabel>Pump</skos:prefLabel><skos:prefLabel>Pumps</skos:prefLabel>"
    concept = f"<skos:Concept rdf:about='urn:a\x9b\u202e'>{labels}"
    taxonomy = written(
        tmp_path,
        "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' "
        f"xmlns:skos='http://www.w3.org/2004/02/skos/core#'>{concept}</skos:Concept></rdf:RDF>",
        "topics.rdf",
    )
    document = json.dumps({"id": "a\x9b\u202e", "text": "The pump failed. The pump is new."})
    done = Site("").enricher(
        *("extract", written(tmp_path, document, "documents.jsonl"), "--language", "en"),
        *("--taxonomy", taxonomy, "--encoder", "none"),
        own_process=True,
    )
    assert not raw(done.stdout + done.stderr) and "<urn:a\\x9b\\u202e>" in done.stderr
    assert json.loads(done.stdout)["id"] == "a\x9b\u202e"
