"""Takes the sounds of hesitation out of speech, so that a phrase goes on across them.

This waits until the language is known, because "um" is a word in German and in Portuguese.
"""

import re
from functools import cache
from itertools import groupby

from enricher.languages.conventions import in_language


def without_fillers(passage: str, language: str) -> str:
    """Returns `passage` less its fillers and the commas around them."""
    pattern = _pattern(language)
    if pattern is None or len(pieces := pattern.split(" " + passage)) == 1:
        return passage
    kept = pieces[:1]
    for piece in pieces[1:]:
        kept[-1] = kept[-1].removesuffix(",")
        # A filler that is a whole sentence takes its stop with it.
        ends_sentence = not kept[-1] or kept[-1].endswith((".", "!", "?"))
        kept.append(piece.lstrip(".!?") if ends_sentence else piece)
    return "".join(kept).strip() or passage


@cache
def _pattern(language: str) -> re.Pattern[str] | None:
    """Returns a pattern for a filler and the space before it. In capitals, it is an acronym."""
    sounds = []
    for filler in sorted(in_language("fillers", language)):
        first, *rest = (letter for letter, _ in groupby(filler))
        drawn_out = f"{first}*+" + "".join(f"{letter}++" for letter in rest)
        # With a capital and nothing to set it off, it may be a name.
        sounds += [first + drawn_out, rf"{first.upper()}{drawn_out}(?=[,.]| [a-z])"]
    if not sounds:
        return None
    # "err" is a word, however much it sounds like "er".
    return re.compile(rf" (?:{'|'.join(sounds)})(?<! err)(?![\w'/)-])(?:,|\.\.\.)?")
