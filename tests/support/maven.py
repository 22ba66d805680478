"""Servers and plugins that their makers publish as Maven artifacts, unpacked into the cache."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from enricher.cache import cache_folder
from enricher.local.conda import InstallError, install_server, staging
from enricher.local.opensearch import install_opensearch
from enricher.local.unprivileged import publish

# A plugin fits one release of its server.
OPENSEARCH = "2.19.1"


def opensearch_for_plugins() -> Path:
    """The conda prefix of the release that the plugins fit."""
    programs = install_opensearch("2.19")
    if any(programs.glob(f"conda-meta/opensearch-{OPENSEARCH}-*")):
        return programs
    packages = [f"opensearch =={OPENSEARCH}", "openjdk 21.*"]
    return install_server(f"opensearch-{OPENSEARCH}", packages)


def with_plugins(programs: Path, folder: Path, names: Sequence[str]) -> Path:
    """A twin of that prefix in `folder`, with these plugins. The cache's own gets none."""
    prefix = publish(programs, folder / "programs")
    for name in names:
        plugin = unpacked("org.opensearch.plugin", name, f"{OPENSEARCH}.0")
        publish(plugin, prefix / "libexec/opensearch/plugins" / name)
    return prefix


def unpacked(group: str, artifact: str, version: str) -> Path:
    """The contents of an artifact's zip, which `mvn` fetches unless they are in the cache."""
    name = f"{artifact}-{version}"
    target = (cache_folder() / "servers").resolve() / name
    if target.exists():
        return target
    if not shutil.which("mvn"):
        raise InstallError(f"{name} is fetched with Maven. Install it: apt-get install maven")
    with staging(target.parent, name) as scratch:
        if not target.exists():
            repository = scratch / "repository"
            fetch = ["mvn", "-q", "-B", "dependency:get", "-Dtransitive=false"]
            fetch += [f"-Dartifact={group}:{artifact}:{version}:zip"]
            done = subprocess.run(
                [*fetch, f"-Dmaven.repo.local={repository}"],
                cwd=scratch,
                capture_output=True,
                text=True,
            )
            if done.returncode:
                raise InstallError(f"Maven could not fetch {name}: {done.stdout[:600]}")
            shutil.unpack_archive(next(repository.rglob(f"{name}.zip")), scratch / "unpacked")
            (scratch / "unpacked").rename(target)
    return target
