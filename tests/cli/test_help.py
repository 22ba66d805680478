import re
import subprocess
import sys

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from enricher.cli.main import app


def test_help_lists_every_command_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "enricher", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    listed = re.findall(r"^  ([a-z]+)  ", done.stdout, re.MULTILINE)
    assert sorted(listed) == sorted(get_command(app).commands)
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "typer" in loaded
    assert not loaded & {"rich", "numpy", "spacy", "celery", "pydantic", "opensearchpy"}


@pytest.mark.parametrize(
    ("command", "default"), [("demo", "2"), ("vocabulary", "1"), ("run", "(one per core")]
)
def test_help_gives_the_command_its_own_number_of_workers(command, default):
    printed = " ".join(CliRunner().invoke(app, [command, "--help"]).stdout.split())
    assert f"Worker processes. [default: {default}" in printed
