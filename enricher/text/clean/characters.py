"""One spelling for characters that look or read the same."""

import re
import unicodedata
from functools import lru_cache

from enricher.text.clean.notation import GAP

# The ranges of Chinese and Japanese, in which each character is taken for a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"

_REPLACED = {
    **dict.fromkeys("‘’‚‛ʼ´′", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2212\ufe63\uff0d", "-"),
    **dict.fromkeys("\r\x0b\x85\u2028", "\n"),
    **dict.fromkeys("\x0c\u2029", "\n\n"),
    # The last two are Word's bullets, from the private use area of a symbol font.
    **dict.fromkeys("‣⁃▪●◦\uf0a7\uf0b7", "•"),
    # The grapheme joiner and the variation selectors: invisible, yet classed as marks.
    **dict.fromkeys(map(chr, (0x34F, *range(0xFE00, 0xFE10))), ""),
    "…": "...",
}
# NFKC would change these, but the taggers of their languages know them as they are. The joiners
# are part of Persian and Indic spelling.
_KEPT = frozenset("ªº，！？：；（）\u0e33\u0eb3\u200c\u200d")

# The characters of Latin-1 that never change. Most text has no others, and is read no further.
_ORDINARY = bytes([*b"\t\n", *range(0x20, 0x7F), *"£§«°»".encode("latin-1"), *range(0xC0, 0x100)])
_EXCEL_ESCAPE = re.compile(r"_x(00[012][0-9A-Fa-f])_")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")
_UNUSUAL = re.compile(r"[^\t\n -~À-ÿ]+")
_BY_CONTEXT = re.compile(r"[\xad™®℠\u200c\u200d–\ufffd¹²³⁰⁴-⁹]")
_CONTEXT_RULES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\xad(?:[ \t]*+[\r\n](?![\r\n])[ \t]*+)?", ""),
        (r"[™®℠](?=\w)", " "),
        (r"[™®℠]", ""),
        (r"[\u200c\u200d](?<![\u0600-\u0dff].)", ""),
        (r"–(?<=[^\W\d].)(?=\w)", "-"),  # cost–benefit, Bose–Einstein
        (r"[¹²³⁰⁴-⁹](?<=[^\W\d¹²³⁰⁴-⁹]{3}.)[¹²³⁰⁴-⁹]*+", ""),  # a footnote, unlike km²
        (r"\ufffd(?:(?<!\w.)|(?!\w))", " "),
    )
)
# Normalising sorts each run of combining marks, in quadratic time. Unicode's stream-safe form
# allows 30.
_ENDLESS_MARKS = re.compile(r"([^\x00-\u02ff](?<!\w)[^\w\x00-\u02ff]{29})[^\w\x00-\u02ff]++")


def plain_characters(text: str) -> str:
    """Returns `text` composed, with plain quotes, hyphens and spaces, and nothing invisible."""
    if "_x00" in text:
        text = _EXCEL_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = text.replace("’", "'")
    latin = text.encode("latin-1", "ignore")
    if len(latin) == len(text) and not latin.translate(None, _ORDINARY):
        return text
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    if _BY_CONTEXT.search(text):
        for pattern, replacement in _CONTEXT_RULES:
            text = pattern.sub(replacement, text)
    text = _UNUSUAL.sub(lambda run: "".join(map(_plain, run[0])), text)
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ENDLESS_MARKS.sub(r"\1", text))


@lru_cache(maxsize=16384)
def _plain(character: str) -> str:
    if character in _KEPT:
        return character
    if character in _REPLACED:
        return _REPLACED[character]
    if "\x80" <= character <= "\x9f":
        # No text means these controls. They are Windows quotes and dashes, as browsers show them.
        return "".join(map(_plain, character.encode("latin-1").decode("cp1252", "ignore")))
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category in ("So", "Sk") and ("\u2600" <= character <= "\u2bff" or character > "\U0001efff"):
        return f" {GAP} "  # An emoji, which no tagger has learnt to read.
    if category in ("Cc", "Cs", "Co", "Zs") or character == "\ufffc":
        return " "
    folded = unicodedata.normalize("NFKC", character)
    # Symbols stay symbols: NFKC would spell ℃, ½ and № into the word next to them.
    if len(folded) > (3 if category[0] == "L" or category == "Nl" else 1) or " " in folded:
        return character
    return "".join(_REPLACED.get(each, each) for each in folded)
