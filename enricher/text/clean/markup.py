"""HTML and XML out, the text that a reader would see kept.

This scans instead of building a tree. A field is often prose with a stray "<" that an HTML parser
would take for a tag, and HTML's tree rules take quadratic time on deeply nested elements.
"""

import html
import re
from html.entities import html5

_BREAK = "\n\n"

# Whitespace inside these is only the layout of the source, so a blank line there ends nothing.
_FLOWING = frozenset("p h1 h2 h3 h4 h5 h6 li dt dd td th title caption figcaption".split())  # noqa: SIM905
_BLOCK = _FLOWING | frozenset(
    """address article aside blockquote body br button center details dialog div dl fieldset footer
    form head header hr html input legend link main menu meta nav ol option pre section summary
    table tbody tfoot thead tr ul""".split()  # noqa: SIM905
)
# HTML's own, then those of the publishing formats JATS and DocBook.
_INLINE = frozenset(
    """a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q rb ruby
    s samp small span strike strong sub sup time tt u var wbr
    bold emphasis ext-link inf italic named-content sc underline xref""".split()  # noqa: SIM905
)
_HIDDEN = frozenset("script style noscript template svg iframe select rt rp".split())  # noqa: SIM905
_KNOWN = _BLOCK | _INLINE | _HIDDEN
# A reader sees these, but they are not what the page says.
_FURNITURE = frozenset(("nav", "footer", "pre"))
_FURNITURE_ROLE = re.compile(
    r"""\b(?:role|id|class)=["']?(?:site-)?(?:nav(?:bar|igation)?|footer|contentinfo|breadcrumbs?)["'\s>]"""
)
# Styles set these apart, where the source has no space.
_CHIP = re.compile(r"""class=["'][^"'<>]{0,80}?\b(?:badge|chip|label|pill|tag)\b""")
_NEXT_ELEMENT = re.compile(r"(?:<[a-z][^<>]{0,300}+>){1,3}+[A-ZÀ-Ý][a-zà-ÿ]")

_SCRIPTS = ("script", "style")
# Writers put these between the words of plain text and never close them. So one is named only
# beside a noun such as "tag", or in a list of tags.
_LAYOUT = frozenset(("br", "hr", "li", "p", "wbr"))
_NAMING_AFTER = re.compile(r"""[`'"]?[ -](?i:tag|element)s?\b|, <""")
_NAMING_BEFORE = re.compile(r"(?i)(?<=\bbalise )|(?<=\bélément )|(?<=>, )")
_AFTER_WORD = re.compile(r"""(?<=[\w,:>] )|(?<=[(`'"“‘])""")
_WORD_END = re.compile(r"""s?(?:[\s.,;:!?)`'"”’-]|\Z)(?!\s*+<)|, <""")
_SENTENCE_GOES_ON = re.compile(r"s?[,:]? [a-zà-ÿ]")
# Code has a brace, a call or an assignment within its first two words.
_CODE_AT_ONCE = re.compile(r"\s*+[^\s{(=]*+\s*+(?:[^\s{(=]++\s*+)?[{(=]")

_NAME = r"[A-Za-z][A-Za-z0-9:_-]{0,40}+"
# A quoted value may hold a few tags, as tooltips do. The bound keeps a failed match short.
_QUOTED = r"""(?:"[^"<]*+(?:<[^"<=]*+){0,20}+"|'[^'<]*+')"""
_TAG = re.compile(
    rf"""<(?:
        (?P<closing>/)?(?P<name>{_NAME})
        (?P<attributes>\s(?:=\s*+{_QUOTED}|[^<>])*+|/)?>
      | (?P<comment>!--)
      | !\[CDATA\[
      | (?:!(?i:doctype)|!\[|\?xml)[^<>]*+>
    )""",
    re.VERBOSE,
)
# What these hold is not markup, so nothing inside them opens an element.
_RAW = {
    name: re.compile(rf"<(?P<closing>/)(?P<name>(?:[\w-]{{1,20}}:)?{name})\s*+>", re.IGNORECASE)
    for name in _HIDDEN
}
_CLOSING = re.compile(rf"</({_NAME})\s*+>")
_ASSIGNMENT = re.compile(r"""\s*+[\w:-]++\s*+=|.{0,200}?=["']""")
_CODE = re.compile(r"[{=]|\);")
_CUT_TAG = re.compile(rf"<{_NAME}\s++[\w-]++=[^<>]*+\Z")
_NOTE = re.compile(r"(?<=[^\W\d]{3}<sup>)[\d,\s\[\]*†-]{1,20}(?=</sup>)")
_ENTITY = re.compile(
    r"&(?:amp;)*(?:#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|(?P<name>[A-Za-z][A-Za-z0-9]{1,31};)"
    r"|nbsp|amp\b)"
)


def without_markup(text: str, is_shown_html: bool = False) -> str:
    """Returns `text` as a reader would see it, with blank lines between its blocks.

    Prose keeps the tags that it only names. A tag that HTML names, as `&lt;select&gt;`, is code
    and is left out, unless the text `is_shown_html`: all or part of some HTML, for a reader.
    """
    may_be_prose = not is_shown_html
    # Twice, because feeds carry HTML that was itself escaped.
    for _ in range(2):
        if "<" in text and not (may_be_prose and _only_names_tags(text)):
            text, may_be_prose = _without_tags(text), False
        may_be_prose |= is_shown_html
        if "&" not in text:
            return text
        escaped, text = text, _ENTITY.sub(_character, text)
        if text.count("<") == escaped.count("<"):
            break
    return text


def has_markup(text: str) -> bool:
    """Whether `text` has tags, unlike prose that names one or has a stray "<"."""
    return "<" in text and not _only_names_tags(text) and _without_tags(text) != text


def _only_names_tags(text: str) -> bool:
    """Whether each tag stands in a sentence as a word does: "the <select> element"."""
    if "</" in text:
        return False
    for tag in _TAG.finditer(text):
        name = _local(tag["name"] or "")
        if (not name or _is_markup(tag, name, set())) and not _is_named(tag, name):
            return False
    return True


def _is_named(tag: re.Match[str], name: str) -> bool:
    text, (start, end) = tag.string, tag.span()
    if not name or tag["attributes"]:
        return False
    if name in _LAYOUT:
        return bool(_NAMING_AFTER.match(text, end) or _NAMING_BEFORE.match(text, start))
    if name in _SCRIPTS and _CODE_AT_ONCE.match(text, end):
        return False
    if _AFTER_WORD.match(text, start):
        return bool(_WORD_END.match(text, end))
    return not text[start - 1 : start].strip() and bool(_SENTENCE_GOES_ON.match(text, end))


def _character(entity: re.Match[str]) -> str:
    once = entity[0].replace("amp;", "") if entity[0].startswith("&amp;") else entity[0]
    if entity["name"] and entity["name"] not in html5:
        return once  # html.unescape would read "&notes;" as "¬es;"
    return html.unescape(once)


def _without_tags(text: str) -> str:
    text = _NOTE.sub("", text) if "<sup>" in text else text
    closed = {_local(name) for name in _CLOSING.findall(text)}
    last_comment_end = text.rfind("-->")
    pieces: list[str] = []
    kept_to = position = 0
    flowing = False
    while tag := _TAG.search(text, position):
        position = tag.end()
        name = _local(tag["name"] or "")
        if name and not _is_markup(tag, name, closed):
            continue
        if tag["comment"] and last_comment_end < tag.start():
            continue
        between = text[kept_to : tag.start()]
        pieces.append(between.replace("\n", " ").replace("\r", " ") if flowing else between)
        opening = not tag["closing"] and not tag[0].endswith("/>")
        if tag["comment"]:
            position = text.index("-->", tag.start()) + 3
        elif name in _HIDDEN:
            position = _hidden_end(text, position, name, closed) if opening else position
            pieces.append("" if name in ("rt", "rp") else " ")
        elif opening and (name in _FURNITURE or _FURNITURE_ROLE.search(tag[0])):
            position = _furniture_end(text, position, name, closed)
            pieces.append(_BREAK)
        elif name == "img":
            pieces.append(" ")
        elif name in ("a", "span") and _stands_apart(tag, between):
            pieces.append(_BREAK)
        elif name and name not in _INLINE:
            pieces.append(_BREAK)
            flowing = opening and name in _FLOWING and name in closed
        kept_to = position
    # A field cut to length can end inside a tag.
    pieces.append(_CUT_TAG.sub("", text[kept_to:]) if kept_to else text)
    plain = "".join(pieces)
    return plain.replace("]]>", "") if "<![CDATA[" in text else plain


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()


def _is_markup(tag: re.Match[str], name: str, closed: set[str]) -> bool:
    """Whether a match is a tag, unlike "a<b and c>d" and "List<String>"."""
    attributes = tag["attributes"] or ""
    if name in closed or attributes.endswith("/"):
        return True
    return bool(_ASSIGNMENT.match(attributes)) if attributes.strip() else name in _KNOWN


def _stands_apart(tag: re.Match[str], before: str) -> bool:
    """Whether a tag divides items that touch, as in a menu, and not the parts of one word."""
    text, end = tag.string, tag.end()
    if not tag["closing"]:
        return text.endswith(">", 0, tag.start()) and bool(_CHIP.search(tag[0]))
    is_menu = tag["name"] == "a" and text.startswith("<a ", end)
    return is_menu or (before[-1:].islower() and bool(_NEXT_ELEMENT.match(text, end)))


def _end(text: str, start: int, name: str, closed: set[str]) -> int | None:
    """Returns where the element that has just opened is closed, if it is."""
    if name in closed:
        depth = 1
        for tag in _RAW.get(name, _TAG).finditer(text, start):
            if _local(tag["name"] or "") == name and not tag[0].endswith("/>"):
                depth += -1 if tag["closing"] else 1
                if not depth:
                    return tag.end()
        closed.remove(name)  # so that later openings do not search the rest again
    return None


def _hidden_end(text: str, start: int, name: str, closed: set[str]) -> int:
    # Never closed: a page cut short in its code, or prose about the tag.
    is_code = name in _SCRIPTS and _CODE.search(text, start, start + 80)
    return _end(text, start, name, closed) or (len(text) if is_code else start)


def _furniture_end(text: str, start: int, name: str, closed: set[str]) -> int:
    end = _end(text, start, name, closed) or start
    # Plain text, such as an archived mail, is often published as one preformatted block.
    is_the_page = name == "pre" and end - start > len(text) / 2 and "<code" not in text[start:end]
    return start if is_the_page else end
