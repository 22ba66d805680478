"""No library reports to its maker, and only a command that downloads goes beyond our servers."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from enricher.telemetry import NO_TELEMETRY
from tests.subjects.topics import MATCH, written
from tests.web.conftest import started

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:scheme> <http://www.w3.org/2002/07/owl#imports> <http://concepts.invalid/more.ttl> .
<urn:football> a skos:Concept ; skos:prefLabel "Football"@en .
"""


@pytest.fixture
def notes(tmp_path, monkeypatch):
    """What the guard has noted, in processes that start with telemetry asked for."""
    file = tmp_path / "notes"
    file.touch()
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("guard")), prepend=os.pathsep)
    monkeypatch.setenv("GUARD_NOTES", str(file))
    for variable in NO_TELEMETRY:
        monkeypatch.setenv(variable, "0")
    return lambda: file.read_text().splitlines()


def python(program, *arguments):
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)


def test_the_guard_refuses_what_it_should(notes, tmp_path):
    # A stand-in, so that the real library cannot load even if the guard is broken.
    (tmp_path / "onnxruntime.py").touch()
    python("import sys; sys.path.insert(0, sys.argv[1]); import onnxruntime", tmp_path)
    python("import sys; sys.audit('socket.getaddrinfo', 'elsewhere.invalid', 443, 0, 0, 0)")
    assert notes() == [
        "refused onnxruntime with telemetry",
        "refused a connection to elsewhere.invalid",
    ]


def test_the_library_turns_telemetry_off_before_the_encoder_loads(encoder, notes, tmp_path):
    program = (
        "import sys, enricher; topics = enricher.read_taxonomy(sys.argv[1]);"
        "extractor = enricher.Extractor(taxonomy=topics, entities=True);"
        "assert extractor.extract(sys.argv[2]).subjects"
    )
    done = python(program, written(tmp_path, SKOS, "topics.ttl"), MATCH["text"])
    assert (done.returncode, notes()) == (0, ["loaded onnxruntime"]), done.stderr


def test_the_installer_turns_it_off_before_its_libraries_load(notes):
    assert python("import enricher.local.encoders").returncode == 0
    assert sorted(notes()) == ["loaded huggingface_hub", "loaded onnxruntime"]


@pytest.mark.long
def test_the_commands_and_their_processes_reach_only_the_users_servers(
    site, encoder, notes, tmp_path
):
    name, shaping = site.create(), ("--language", "en", "--taxonomy", written(tmp_path))
    labelled = written(tmp_path, "text,keyphrases\nThe heat pump failed.,heat pump\n", "tags.csv")
    site.put(name, {"1": MATCH})
    for command in (
        ("models", "install", "en"),  # It has nothing to download.
        ("backfill", name, *shaping, "--entities", "--workers", 1),
        ("search", name, "penalty", "--expand"),
        ("doctor", name),
        ("evaluate", labelled, "--language", "en"),
    ):
        site.enricher(*command, own_process=True)
    with started(site) as server:
        assert server.post(f"/v1/indices/{name}/enrich", MATCH)["keyphrases_subjects"]
    assert set(notes()) == {"connected to loopback", "loaded huggingface_hub", "loaded onnxruntime"}
    # The installer, the backfill and its worker, and the service's extraction process.
    assert notes().count("loaded onnxruntime") == 4
