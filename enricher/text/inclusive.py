"""Gives a word in an inclusive spelling its plain form."""

import re

from enricher.languages.endings import Rules

# The French endings go while a text is cleaned, before its language is known. They must stay there,
# because stored fingerprints and boilerplate were made from the clean text.
_INCLUSIVE = re.compile(
    r"[·⋅.(-](?<=[a-zà-ÿ]{3}.)(?:(?<=[·⋅])|(?<=[.-])(?=\w{1,5}[.-]s\b)|(?<=\()(?=\w{1,5}\)))"
    r"(?:[lnstv]?e|euse|t?rice|ère|i?enne)\)?(?:[·⋅.-]?(s))?(?!\w)"
)


def without_inclusive_endings(passage: str) -> str:
    """Returns `passage` with "étudiants" for "étudiant·e·s", as a search would ask for them."""
    if "·" in passage or "⋅" in passage or "e)" in passage or "e.s" in passage or "e-s" in passage:
        return _INCLUSIVE.sub(r"\1", passage)
    return passage


def in_plain_forms(passage: str, rules: Rules) -> str:
    """Returns `passage` after a language's `inclusive` rules: "Kunden" for "Kund:innen"."""
    for pattern, plain in rules:
        passage = pattern.sub(plain, passage)
    return passage
