"""Makes the ids of subjects and themes from their labels."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

# An id is cut to this many characters, before any number is added.
_LONGEST = 80
# They are all that tells C, C++ and C# apart.
_SIGNS = {"+": " plus", "#": " sharp"}


def new_id(label: str, taken: Container[str | None], fallback: str) -> str:
    """Returns an id that is not taken, made of a label's words: "olive-oil"."""
    # Only Latin letters lose their accents, as the marks of other scripts are parts of letters.
    label = re.sub(r"(?<=[\w+])[+#]", lambda sign: _SIGNS[sign[0]], label)
    plain = re.sub(
        "(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", label.casefold())
    )
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    stem = "-".join(unicodedata.normalize("NFC", kept).split())[:_LONGEST] or fallback
    numbered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(id for id in numbered if id not in taken)
