"""Runs the `enricher` command in this process, where the imports and models are already loaded."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from enricher.cli.main import main


def run_in_process(arguments, stdin, environment, timeout):
    """As `subprocess.run`. The output includes that of the command's own workers."""
    with tempfile.TemporaryDirectory() as folder:
        given, out, err = (Path(folder, name) for name in ("stdin", "stdout", "stderr"))
        given.write_text(stdin)
        with (
            _process_state_kept(),
            _time_limit(timeout),
            patch.dict(os.environ, environment),
            patch.object(sys, "argv", ["enricher", *arguments]),
            given.open() as reader,
            patch.object(sys, "stdin", reader),
            _redirected("stdout", 1, out),
            _redirected("stderr", 2, err),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        code = ended.value.code or 0
        return subprocess.CompletedProcess(arguments, code, out.read_text(), err.read_text())


@contextmanager
def _process_state_kept():
    """A command sets signal handlers, the log and more, as the process is normally its own."""
    with ExitStack() as undo, warnings.catch_warnings():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            undo.callback(signal.signal, number, signal.getsignal(number))
        undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        for logger in map(logging.getLogger, (None, "enricher", "enricher_workers")):
            undo.callback(logger.setLevel, logger.level)
        undo.enter_context(patch.object(logging.root, "handlers", []))
        logging.captureWarnings(False)
        undo.callback(logging.captureWarnings, False)
        yield


@contextmanager
def _time_limit(seconds):
    before = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("The command did not end."))
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)


@contextmanager
def _redirected(name, descriptor, path):
    before = os.dup(descriptor)
    try:
        with path.open("a", buffering=1) as file, patch.object(sys, name, file):
            os.dup2(file.fileno(), descriptor)
            yield
    finally:
        os.dup2(before, descriptor)
        os.close(before)
