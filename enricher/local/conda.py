"""Installs conda-forge packages with nothing but Python, so that a folder is whole or absent."""

import asyncio
import fcntl
import os
import re
import shutil
import sys
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import rattler
from rattler.package_streaming import download_and_extract

from enricher.cache import cache_folder
from enricher.errors import EnricherError

T = TypeVar("T")


class InstallError(EnricherError):
    """A model or a server could not be installed."""


def install_server(name: str, specs: Sequence[str]) -> Path:
    """The conda prefix `<cache>/servers/<name>`, holding `specs` and all that they need."""
    target = (cache_folder() / "servers").resolve() / name
    if target.exists():
        return target
    with staging(target.parent, name) as scratch:
        if not target.exists():
            solving = rattler.solve(
                [_channel()],
                specs,
                gateway=rattler.Gateway(cache_dir=scratch / "index"),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            records = _fetch(name, solving)
            _announce(name, records)
            installing = rattler.install(
                records,
                scratch / "prefix",
                cache_dir=scratch / "packages",
                # Some packages have their prefix written into them, which must be the final one.
                alternative_target_prefix=target,
                execute_link_scripts=False,
                show_progress=sys.stderr.isatty(),
            )
            _fetch(name, installing)
            (scratch / "prefix").rename(target)
    return target


def unpack_first(what: str, specs: Sequence[str], scratch: Path) -> Path | None:
    """A prefix holding the first of the noarch `specs` that exists, without its dependencies."""
    gateway = rattler.Gateway(cache_dir=scratch / "index")
    for spec in specs:
        found = _fetch(what, gateway.query([_channel()], ["noarch"], [spec], recursive=False))
        if records := [record for source in found for record in source]:
            newest = max(records, key=lambda record: (record.version, record.build_number))
            _announce(what, [newest])
            _fetch(what, _extract(newest, scratch / "prefix"))
            return scratch / "prefix"
    return None


@contextmanager
def staging(folder: Path, name: str) -> Iterator[Path]:
    """An empty scratch folder in `folder`, held by one process at a time.

    Build there and rename the result into `folder`: an interrupted install then leaves nothing
    that looks installed. Another process may have done so while this one waited.
    """
    scratch = folder / f".{name}.partial"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / f".{name}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print(f"Waiting for another install in {folder}", file=sys.stderr, flush=True)
                fcntl.flock(lock, fcntl.LOCK_EX)
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise InstallError(
            f"Cannot install into {folder}: {error.strerror or error}. "
            "Set ENRICHER_CACHE to a writable folder with free space."
        ) from error


def _channel() -> str:
    return os.environ.get("ENRICHER_CONDA_MIRROR") or "conda-forge"


def _announce(what: str, records: Sequence[rattler.RepoDataRecord]) -> None:
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {what} ({megabytes:.0f} MB, once)", file=sys.stderr, flush=True)


async def _extract(record: rattler.RepoDataRecord, folder: Path) -> None:
    client = rattler.Client.default_client()
    digest, _ = await download_and_extract(client, record.url, folder)
    if record.sha256 and digest != record.sha256:
        raise ValueError(f"{record.file_name} does not match its checksum")


def _fetch(what: str, work: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(work)
    except Exception as error:  # rattler's errors share no narrower base class
        cause = re.sub(r"//[^/\s]*@", "//", " ".join(str(error).split())).rstrip(".")
        raise InstallError(
            f"Could not get {what} from conda-forge: {cause}. Check the network and free disk "
            "space; set HTTPS_PROXY for a proxy, SSL_CERT_FILE for your own certificate "
            "authority, or ENRICHER_CONDA_MIRROR for a mirror."
        ) from error
