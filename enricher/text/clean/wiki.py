"""Reads the wiki markup in which many trackers keep their tickets."""

import re

from enricher.text.clean.notation import GAP

_CODE_MARK = re.compile(r"\{(code|noformat)(?::[^{}\n]{0,80}+)?\}")
_STYLE = re.compile(r"\{(?:quote|panel|color)(?::[^{}\n]{0,80}+)?\}")
# A name in CamelCase. Other words in double braces are a template's tags.
_NAME = re.compile(r"\{\{([A-Z][A-Za-z\d]*?[a-z][A-Z][\w.#()]*+)\}\}")
# An image or a file that is attached: "!shot.png|width=640!" and "[^dump.log]".
_ATTACHMENT = re.compile(
    r"!(?<!\w!)\w[^!|\n]{0,120}+(?i:(?<=\.png|\.jpg|\.gif)|(?<=\.jpeg))(?:\|[^!\n]{0,80}+)?!"
    r"|\[\^[^\[\]\n.]++\.[^\[\]\n]++\]"
)
_LINK = re.compile(r"\[(?:~[\w.@:-]++|([^\[\]|\n]++)\|https?://[^\[\]\s]++)\]")


def without_wiki_code(text: str) -> str:
    """Returns `text` less what stands between two "{code}" or two "{noformat}"."""
    if "{code" not in text and "{noformat" not in text:
        return text
    pieces, kept_to = [], 0
    opened: re.Match[str] | None = None
    for mark in _CODE_MARK.finditer(text):
        if opened is None:
            opened = mark
        elif mark[1] == opened[1]:
            pieces.append(text[kept_to : opened.start()])
            kept_to, opened = mark.end(), None
    return "\n\n".join([*pieces, text[kept_to:]])


def without_wiki_marks(text: str) -> str:
    """Returns `text` with the words of its links and names, less mentions, styles and files."""
    if "{" in text:
        text = _NAME.sub(r"\1", _STYLE.sub(" ", text))
    if "!" in text or "[^" in text:
        text = _ATTACHMENT.sub(GAP, text)
    return _LINK.sub(lambda link: link[1] or GAP, text) if "[" in text else text
