"""Keeps the manual true: writes its reference, and runs its examples to record their output."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
