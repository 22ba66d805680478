"""The words of mail, forms and speech, read from `data/shared/conventions.toml`."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def in_language(name: str, language: str) -> frozenset[str]:
    """Returns one language's list of this name, with the entries that all languages share."""
    listed = " ".join(_tables().get(code, {}).get(name, "") for code in (language, "any"))
    return frozenset(entry.replace("_", " ") for entry in listed.split())


@cache
def in_any_language(*names: str) -> frozenset[str]:
    """Returns the entries of every language's lists of these names."""
    return frozenset().union(*(in_language(name, code) for name in names for code in _tables()))


@cache
def _tables() -> dict[str, dict[str, str]]:
    file = files("enricher.languages") / "data" / "shared" / "conventions.toml"
    return tomllib.loads(file.read_text("utf-8"))
