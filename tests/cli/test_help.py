import re
import subprocess
import sys

from typer.main import get_command

from enricher.cli.main import app


def test_help_lists_every_command_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "enricher", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    listed = re.findall(r"^  ([a-z]+)  ", done.stdout, re.MULTILINE)
    assert sorted(listed) == sorted(get_command(app).commands)
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "typer" in loaded
    assert not loaded & {"rich", "numpy", "spacy", "celery", "pydantic", "opensearchpy"}
