"""Lets root run a program from its own cache as `nobody`, who may not look into root's home."""

import os
import pwd
import shutil
import stat
import tempfile
from pathlib import Path

from enricher.local.server import ServerError

_NOBODY = 65534
# Large, and read only by compilers and people.
_UNUSED = shutil.ignore_patterns("conda-meta", "include", "jmods", "man", "share", "src.zip")


def unprivileged_account() -> tuple[int, int] | None:
    """The user and group to drop to, or None when this process is not root."""
    if os.geteuid() != 0:
        return None
    try:
        nobody = pwd.getpwnam("nobody")
    except KeyError:
        return _NOBODY, _NOBODY
    return nobody.pw_uid, nobody.pw_gid


def public_temp_folder() -> Path:
    """A temporary folder that any user can reach and run programs from."""
    for name in (tempfile.gettempdir(), "/tmp", "/var/tmp"):
        folder = Path(name).resolve()
        if (
            os.access(folder, os.W_OK)
            and all(each.stat().st_mode & stat.S_IXOTH for each in (folder, *folder.parents))
            and not os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0)
        ):
            return folder
    raise ServerError(
        "OpenSearch does not run as root, and no temporary folder lets another user run it. "
        "Set TMPDIR to a folder that all users can enter and that is not mounted noexec."
    )


def publish(prefix: Path, target: Path) -> Path:
    """A twin of the conda `prefix` that all users can read. The original's modes stay as is."""
    try:
        shutil.copytree(prefix, target, symlinks=True, ignore=_UNUSED, copy_function=_link_or_copy)
    except OSError as error:
        raise ServerError(
            f"Cannot copy {prefix} to {target.parent}. Set TMPDIR to a folder with 1 GB free."
        ) from error
    for folder, _, _ in os.walk(target):
        Path(folder).chmod(0o755)
    return target


def _link_or_copy(source: str, target: str) -> None:
    mode = Path(source).stat().st_mode
    needed = 0o555 if mode & stat.S_IXUSR else 0o444
    if mode & needed == needed:
        try:
            return os.link(source, target)
        except OSError:
            pass  # Another file system.
    shutil.copyfile(source, target)
    return Path(target).chmod(needed)
