"""An editable install hides a file that the wheel leaves out."""

import shutil
import subprocess
import sys
import zipfile

PACKAGES = {"enricher": "enricher", "workers": "enricher_workers", "mappings": "enricher_mappings"}


def test_the_wheel_holds_every_source_and_data_file_and_nothing_else(pytestconfig, tmp_path):
    root = pytestconfig.rootpath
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
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
