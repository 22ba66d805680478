"""Which language a text is in."""

from collections.abc import Sequence


def choose_language(text: str, languages: Sequence[str]) -> str:
    """One of `languages`, or another code when the text is clearly in another language."""
    import py3langid

    found = str(py3langid.classify(text[:400])[0])
    return found if found in languages or len(text.encode(errors="replace")) > 80 else languages[0]


def language_code(stated: str) -> str | None:
    """spaCy's code for a language as a field states it."""
    code = stated.strip().lower().replace("_", "-").split("-")[0]
    return code if len(code) == 2 else None
