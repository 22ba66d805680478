"""Takes out what is written for a program or a bibliography, and keeps the words inside it."""

import re

# Stands where something was taken out: it ends a phrase, and does not end the sentence.
GAP = "—"

_SHORTCODE = re.compile(r"\[(/?)([a-z][\w-]{0,40}+)([ =][^\[\]]{0,500}+|/)?\](?!\()", re.IGNORECASE)
_STYLES = frozenset(("b", "i", "u", "s", "url", "color", "size", "font"))
_TEMPLATE_TAG = re.compile(r"\{(?:\{[^{}]{1,300}+\}|%[^{}%]{1,300}+%)\}")

_IS_LATEX = re.compile(r"\\[a-z]{2,20}+[{$]|\$\\|\\\(")
_FORMULA = re.compile(r"\$\$?(?![\d\s,.]++[a-z ])[^$]{1,300}+\$\$?|\\\(.{1,200}?\\\)")
_REFERENCE = re.compile(
    r"\\(?:\w{0,5}(?:cite|ref)[a-z]{0,6}+|label|begin|end|url|usepackage|documentclass|input"
    r"|includegraphics|bibliography\w{0,5}+|[hv]space)\*?(?:\[[^\[\]]*+\])*+\{[^{}]*+\}"
)
_BLOCK = re.compile(r"\\(?:(?:sub)*+(?:section|paragraph)|chapter|title|caption)\*?\{([^{}]*+)\}")
_COMMAND = re.compile(r"\\(?:(item|par)\b|[A-Za-z]++\*?|[`'^\"](?=\{?\w)|(?=[%&_#]))|[{}]")

_AUTHOR = r"(?:(?:van|von|de|der) )*+[A-ZÀ-Ý][\w'-]{1,30}+"
_WORK = rf"{_AUTHOR}(?:(?:,| and| et|,? &) {_AUTHOR}){{0,5}}+(?: et al\.?)?,? (?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"[(\[](?:(?:see|voir|cf\.|e\.g\.,?) (?:also )?)?{_WORK}(?:[,:] (?:pp?\. ?)?[\d-]++)*+"
    rf"(?: ?[;,] {_WORK})*+[)\]]"
)
_AUTHORS = re.compile(rf"(?<![\w'-]){_AUTHOR} et al\b\.?")
_CODE_MARK = re.compile(r"[{}=]|\":")
_CHARACTERS_A_MARK = 25


def without_notation(text: str) -> str:
    """Returns `text` less shortcodes, template tags and LaTeX's commands and formulas."""
    if "[" in text:
        text = _without_shortcodes(text)
    if "\\" in text and _IS_LATEX.search(text):
        text = _REFERENCE.sub(f" {GAP} ", _FORMULA.sub(f" {GAP} ", text)).replace("~", " ")
        text = _COMMAND.sub(
            lambda found: "\n\n" if found[1] else "", _BLOCK.sub(r"\n\n\1\n\n", text)
        )
    return _TEMPLATE_TAG.sub(f" {GAP} ", text) if "{" in text else text


def _without_shortcodes(text: str) -> str:
    closed = {name for closing, name, _ in _SHORTCODE.findall(text) if closing}

    def replaced(code: re.Match[str]) -> str:
        name = code[2]
        if name not in closed and "_" not in name and "=" not in code[0] and code[3] != "/":
            return code[0]
        return "" if name.lower() in _STYLES else "\n\n"

    return _SHORTCODE.sub(replaced, text)


def without_citations(passage: str) -> str:
    """Returns `passage` less citations such as "(Park and Lee, 2019)" and "Park et al."."""
    if "(" in passage or "[" in passage:
        passage = _CITATION.sub(GAP, passage)
    return _AUTHORS.sub(GAP, passage) if " et al" in passage else passage


def is_code(passage: str) -> bool:
    """Whether braces and assignments stand as thick in it as in a program."""
    if "=" not in passage and "{" not in passage and '":' not in passage:
        return False
    return len(_CODE_MARK.findall(passage)) >= max(2, len(passage) / _CHARACTERS_A_MARK)
