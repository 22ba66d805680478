"""What the pipeline's benchmarks share: a node, indices of real abstracts, and metered commands."""

import gzip
import json
import os
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import psutil

from enricher.local.opensearch import private_node
from tests.support.cluster import THROUGHPUT
from tests.support.product import COMMAND, Site

_SETS = ("keyphrases/inspec-*", "keyphrases/www-*", "retrieval/*/corpus")
_BULK = 2000

Source = dict[str, str]


@contextmanager
def bench_site() -> Iterator[Site]:
    with private_node(jvm_options=THROUGHPUT) as node, closing(Site(node.url)) as site:
        yield site


def abstracts(data: Path) -> list[Source]:
    """Every English abstract of fifty words or more in the data sets."""
    found = [
        json.loads(line)
        for pattern in _SETS
        for path in sorted(data.glob(f"{pattern}.jsonl.gz"))
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]
    return [
        {"title": each["title"], "text": each["text"]}
        for each in found
        if len(each["text"].split()) >= 50
    ]


def filled(site: Site, suffix: str, sources: Iterable[Source], count: int) -> str:
    """An index of three shards at the default refresh interval. `sources` repeat as needed.

    Each title ends in the document's number, or the workers would remember a repeated text.
    """
    index: str = site.create(suffix, shards=3, settings={"refresh_interval": None})
    repeated = enumerate(islice(cycle(sources), count))
    numbered = ((n, each | {"title": f"{each['title']} ({n})"}) for n, each in repeated)
    while chunk := list(islice(numbered, _BULK)):
        site.bulk(index, [line for n, each in chunk for line in ({"index": {"_id": n}}, each)])
    site.ask("POST", f"/{index}/_refresh")
    return index


@dataclass(frozen=True)
class Metered:
    """`cpu` is that of the command and all its workers, `own_cpu` that of the command alone."""

    seconds: float
    cpu: float
    own_cpu: float
    peak_bytes: int


def metered(site: Site, arguments: Sequence[object], **environment: str) -> Metered:
    started = time.monotonic()
    command = subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | site.environment | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    watched = psutil.Process(command.pid)
    peak, own_cpu = 0, 0.0
    while not (ended := os.wait4(command.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            own_cpu = sum(watched.cpu_times()[:2])
            family = [watched, *watched.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.2)
    command.returncode = os.waitstatus_to_exitcode(ended[1])
    if command.returncode:
        raise RuntimeError(f"enricher {arguments} exited with {command.returncode}.")
    cpu = ended[2].ru_utime + ended[2].ru_stime
    return Metered(time.monotonic() - started, cpu, own_cpu, peak)
