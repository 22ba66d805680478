"""Work that is spread over processes gives what one process would, and leaves none behind."""

import json
import os
import signal
import subprocess
import sys
import textwrap

import psutil
import pytest

from tests.support.product import wait_until

pytestmark = pytest.mark.long


def started(code, **options):
    """A process of its own, as a test's process has threads that a fork would not take along."""
    head = "import os, time\nfrom enricher.forking import *\n"
    return subprocess.Popen(
        [sys.executable, "-c", head + textwrap.dedent(code)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def printed(code):
    out, errors = started(code).communicate(timeout=120)
    assert not errors
    return json.loads(out)


def test_results_keep_their_order_and_come_from_other_processes():
    results, own = printed("""
        import json
        waited, sent = os.pipe()
        def work(n):
            if n == 0:
                os.read(waited, 1)  # It waits until another process has come to the next item.
            if n == 1:
                os.write(sent, b".")
            return n * n, os.getpid()
        with spreading_over(3):
            print(json.dumps([list(spread(work, range(40))), os.getpid()]))
    """)
    assert [square for square, _ in results] == [n * n for n in range(40)]
    processes = {process for _, process in results}
    assert len(processes) > 1 and own not in processes


def test_the_library_does_not_fork():
    from enricher.forking import spread

    assert set(spread(lambda _: os.getpid(), range(5))) == {os.getpid()}


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ("raise UsageError('Give another.')", "UsageError: Give another."),
        ("os.kill(os.getpid(), 9)", "EnricherError: One of the command's processes was killed"),
    ],
)
def test_a_failure_in_a_process_is_an_error_with_a_message(work, expected):
    message = printed(f"""
        import json
        from enricher.errors import *
        def work(n):
            if n == 3:
                {work}
        try:
            with spreading_over(2):
                list(spread(work, range(9)))
        except EnricherError as error:
            print(json.dumps(f"{{type(error).__name__}}: {{error}}"))
    """)
    assert message.startswith(expected)


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)],
)
def test_stopping_the_command_ends_its_processes_at_once(send, number):
    code = """
        from enricher.process import until_stopped
        def job():
            os.write(1, b"working\\n")
            time.sleep(600)
        with until_stopped(), spreading_over(2):
            side_by_side(job, job)
    """
    with started(code, start_new_session=True) as command:
        assert [command.stdout.readline() for _ in range(2)] == ["working\n"] * 2
        children = psutil.Process(command.pid).children()
        send(command.pid, number)
        assert command.communicate(timeout=60) == ("", "")
    assert len(children) == 2
    wait_until(lambda: not any(map(is_alive, children)), "the processes to end")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_what_is_learnt_does_not_depend_on_the_number_of_processes():
    alone, spread = printed("""
        import gzip, json
        from enricher import Extractor
        with gzip.open("docs/foldoc/entries.ndjson.gz") as lines:
            texts = [[e["title"], e["text"]] for e in map(json.loads, list(lines)[1:1000:2])]
        extractor = Extractor(language="en", encoder="none")
        alone = extractor.learn(texts)
        with spreading_over(3):
            print(json.dumps([alone, extractor.learn(texts)]))
    """)
    assert alone["taxonomy"]["concepts"] and alone["themes"]["languages"]
    assert spread == alone
