"""The extra packages that some languages need to find their words."""

from importlib.util import find_spec

from enricher.errors import MissingModelError

_PACKAGES = {"zh": ("spacy-pkuseg",), "ja": ("sudachipy", "sudachidict-core")}


def require_segmenter(language: str) -> None:
    """Fails at start-up, where spaCy would fail at the first document in that language."""
    packages = _PACKAGES.get(language, ())
    if any(find_spec(package.replace("-", "_")) is None for package in packages):
        raise MissingModelError(
            f"The model for language {language!r} needs a word segmenter. "
            f"Run: pip install {' '.join(packages)}"
        )
