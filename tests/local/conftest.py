"""A tiny conda channel on loopback, so that installs are tested without large downloads."""

import hashlib
import io
import json
import tarfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import rattler


@dataclass
class Mirror:
    """Package downloads set `asked`, then wait until `open` is set."""

    folder: Path
    packages: dict[str, dict] = field(default_factory=dict)
    downloads: list[str] = field(default_factory=list)
    asked: threading.Event = field(default_factory=threading.Event)
    open: threading.Event = field(default_factory=threading.Event)

    def add(self, name: str, files: dict[str, str], depends: tuple[str, ...] = ()) -> Path:
        index = {
            "name": name,
            "version": "3.8.0",
            "build": "0",
            "build_number": 0,
            "subdir": "noarch",
            "depends": depends,
        }
        paths = [{"_path": path, "path_type": "hardlink"} for path in files]
        info = {
            "info/index.json": json.dumps(index),
            "info/paths.json": json.dumps({"paths": paths, "paths_version": 1}),
        }
        archive = self.folder / "noarch" / f"{name}-3.8.0-0.tar.bz2"
        with tarfile.open(archive, "w:bz2") as tar:
            for path, text in (info | files).items():
                member = tarfile.TarInfo(path)
                member.size = len(text)
                tar.addfile(member, io.BytesIO(text.encode()))
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        self.packages[archive.name] = index | {"sha256": digest}
        self.publish("noarch", self.packages)
        return archive

    def add_model(self, package: str) -> Path:
        config = f"site-packages/{package}/{package}-3.8.0/config.cfg"
        return self.add(f"spacy-model-{package}", {config: "[nlp]"}, depends=("spacy",))

    def publish(self, subdir: str, packages: dict[str, dict]) -> None:
        (self.folder / subdir).mkdir(parents=True, exist_ok=True)
        (self.folder / subdir / "repodata.json").write_text(json.dumps({"packages": packages}))


@pytest.fixture
def empty_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    folder = tmp_path / "a cache"
    monkeypatch.setenv("ENRICHER_CACHE", str(folder))
    return folder


@pytest.fixture
def mirror(tmp_path: Path, empty_cache: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Mirror]:
    mirror = Mirror(tmp_path / "mirror")
    mirror.open.set()
    for subdir in ("noarch", str(rattler.Subdir.current())):
        mirror.publish(subdir, {})

    class Files(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path.endswith(".tar.bz2"):
                mirror.downloads.append(self.path)
                mirror.asked.set()
                mirror.open.wait()
            super().do_GET()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("ENRICHER_CONDA_MIRROR", f"http://127.0.0.1:{server.server_port}/mirror")
        yield mirror
        mirror.open.set()
        server.shutdown()
