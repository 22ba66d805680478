"""Takes out what is written for a typesetter or a template, and keeps the words inside it."""

import re

# Stands where something was taken out: it ends a phrase, and does not end the sentence.
GAP = "—"

_SHORTCODE = re.compile(r"\[(/?)([a-z][\w-]{0,40}+)([ =][^\[\]]{0,500}+|/)?\](?!\()", re.IGNORECASE)
# What stands before a bracket in a line of a log: a time, a level or another bracket.
_IN_LOG = re.compile(r"[\dA-Z\]] ")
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
        if name not in closed and _IN_LOG.fullmatch(text, max(code.start() - 2, 0), code.start()):
            return code[0]
        if name not in closed and "_" not in name and "=" not in code[0] and code[3] != "/":
            return code[0]
        return "" if name.lower() in _STYLES else "\n\n"

    return _SHORTCODE.sub(replaced, text)
