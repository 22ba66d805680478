"""Importing and calling the library leaves the host process as it was."""

import subprocess
import sys

PROGRAM = """
import gc, logging, os, signal, sys, warnings

# These libraries' own imports are not ours to answer for.
import elasticsearch, nltk, opensearchpy, py3langid, scipy.sparse, spacy

def state():
    handlers = [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)]
    root = logging.getLogger()
    return (
        gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getrecursionlimit(),
        list(warnings.filters), dict(os.environ), root.level, list(root.handlers), handlers,
    )

def forbidden(*_):
    raise AssertionError("The library drove the garbage collector.")

before = state()
gc.collect = forbidden
import enricher
enricher.Extractor(language="en").load()  # spaCy pauses the collector while it reads a model.
gc.disable = forbidden
assert enricher.Extractor(language="en").extract("The heat pump failed.").keyphrases
index = enricher.KeyphraseIndex(sys.argv[1])
assert index.enrich({"text": "Sea walls were raised."})["keyphrases"]
assert index.search("pump")["total"] == 1
assert state() == before
"""


def test_the_library_changes_no_global_state(site, monkeypatch):
    name = site.create()
    site.put(name, {"a": {"text": "The heat pump failed."}})
    site.enricher("init", name, "--language", "en")
    for variable, value in site.environment.items():
        monkeypatch.setenv(variable, value)
    done = subprocess.run([sys.executable, "-c", PROGRAM, name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
