"""Fetches the teachers and the text into the work folder, once."""

import subprocess
from pathlib import Path

from enricher.local.conda import staging, unpack_first


def conda_package(work: Path, spec: str) -> Path:
    target = work / spec.split()[0]
    with staging(work, target.name) as scratch:
        if not target.exists():
            prefix = unpack_first(target.name, [spec], scratch)
            if prefix is None:
                raise SystemExit(f"conda-forge has no {spec}.")
            prefix.rename(target)
    return target


def nltk_corpora(work: Path) -> Path:
    return conda_package(work, "nltk_data") / "lib/nltk_data/corpora"


def spacy_model(work: Path, name: str) -> Path:
    package = conda_package(work, f"spacy-model-{name} ==3.8.0")
    return next(package.glob("site-packages/*/*/config.cfg")).parent


def debian_package(work: Path, name: str) -> Path:
    """A package's files, unpacked and not installed."""
    with staging(work, name) as scratch:
        if not (work / name).exists():
            subprocess.run(["apt-get", "download", "-qq", name], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "-x", *scratch.glob("*.deb"), scratch / name], check=True)
            (scratch / name).rename(work / name)
    return work / name


def debian_catalogue() -> str:
    """Returns apt's records of all the packages that it could install."""
    return subprocess.run(
        ["apt-cache", "dumpavail"], check=True, capture_output=True, text=True
    ).stdout
