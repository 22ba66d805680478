"""A command's own worker leaves no child behind."""

import subprocess
import sys

# Celery replaces the children that the lifeline kills, and the lifeline's list lacks the new ones.
WORKER_WITH_AN_UNLISTED_CHILD = """
import os, sys, time
from enricher_workers.lifeline import end_with_parent
if os.fork():
    end_with_parent(sys.argv[1])
time.sleep(20)
print("still here")
"""


def test_a_child_that_is_born_while_the_worker_ends_goes_with_it(tmp_path):
    command = [sys.executable, "-c", WORKER_WITH_AN_UNLISTED_CHILD, tmp_path]
    done = subprocess.run(command, input=b"", capture_output=True, start_new_session=True)

    assert done.stdout + done.stderr == b""
    assert not tmp_path.exists()
