"""An editable install hides a file that the wheel leaves out."""

import shutil
import subprocess
import sys
import zipfile

import pytest

PACKAGES = {"enricher": "enricher", "workers": "enricher_workers", "mappings": "enricher_mappings"}


@pytest.fixture(scope="module")
def built(pytestconfig, tmp_path_factory):
    """The wheel, and the names of the packages' files that it was built from."""
    root, tmp_path = pytestconfig.rootpath, tmp_path_factory.mktemp("wheel")
    clutter = shutil.ignore_patterns("__pycache__", ".*")
    expected = set()
    for folder, package in PACKAGES.items():
        copy = shutil.copytree(root / folder, tmp_path / folder, ignore=clutter)
        expected |= {f"{package}/{p.relative_to(copy)}" for p in copy.rglob("*") if p.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, tmp_path)
    shutil.copytree(root / "tests", tmp_path / "tests", ignore=clutter)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        yield archive, expected


def test_the_wheel_holds_every_source_and_data_file_and_nothing_else(built):
    archive, expected = built
    assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize(
    "words",
    [
        "Apache License",
        "WordNet 3.0 Copyright 2006 by Princeton University",
        "Copyright 2021 ExplosionAI GmbH",
        "Inria and Facebook, Inc.",
        "Chart.js Contributors",
        "Creative Commons Attribution 4.0 International Public License",
        # The first section of the LGPL-LR, which the copy in the model's own LICENSE lacks.
        "This License Agreement applies to any Linguistic Resource",
    ],
)
def test_the_wheel_holds_the_licence_texts_of_its_data(built, words):
    archive, _ = built
    texts = [archive.read(name) for name in archive.namelist() if ".dist-info/licenses/" in name]
    assert any(words.encode() in each for each in texts)
