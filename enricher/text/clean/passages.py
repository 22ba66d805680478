"""Field values to clean passages, cut to a length that a reader would see.

Every step takes time linear in the text, and is skipped when the characters it needs are absent.
The patterns stay linear by possessive repeats that stop at the character they start with.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from enricher.text.clean.characters import plain_characters
from enricher.text.clean.citations import without_short_citations, without_sources
from enricher.text.clean.cues import without_cues
from enricher.text.clean.forms import without_form_labels
from enricher.text.clean.furniture import without_furniture, without_running_heads
from enricher.text.clean.layout import paragraphs, without_fenced_code
from enricher.text.clean.machine_text import without_machine_text
from enricher.text.clean.mail import without_mail_furniture
from enricher.text.clean.markup import without_markup
from enricher.text.clean.notation import GAP, without_notation
from enricher.text.clean.social import hashtags_as_words, without_mentions
from enricher.text.clean.wiki import without_wiki_code, without_wiki_marks
from enricher.text.clean.wrapping import rejoin_words
from enricher.text.inclusive import without_inclusive_endings

_MARKDOWN_LINK = re.compile(
    r"(!?)\[([^\[\]]*+)\](?:\((?:[^()\[\]\s]|\([^()\[\]\s]*+\))*+(?: \"[^\"\[]*+\")?\)"
    r"|\[(?<=[^\d\[\]]{2}\]\[)[\w -]*+\])"
)
_FOOTNOTE = re.compile(r"\[\^[\w-]++\]:?")
_EMPHASIS = {
    "*": re.compile(r"(?<![\w*\\])(\*{1,3}+)(?!\s)([^*]++)(?<![\s\\])\1(?!\*)"),
    "_": re.compile(r"(?<![\w\\/])(_{1,3}+)(?!\s)([^_]++)(?<![\s\\])\1(?!\w)"),
    "~": re.compile(r"(~~)(?!\s)([^~]++)\1"),
    "`": re.compile(r"(?<!`)(`{1,3}+)([^`']++)\1"),
}
_NESTED_STARS = re.compile(r"\*\*(?=\w)(?<![\w*]..)|\*\*(?<=[\w.,:!?]..)(?![\w*])")
_ESCAPED = re.compile(r"\\([-*_#.!+()\[\]`|])")

_MAYBE_DOMAIN = re.compile(r"\.[A-Za-z]{2}")
_PATH = r"[!#-&(-;=?-\\^-~'À-ɏ]*+"
_LABEL = r"[A-Za-z0-9À-ɏ-]++"
_ADDRESS = re.compile(
    rf"""(?<![A-Za-z0-9À-ɏ_-])(?:
        (?i:[a-z]{{2,8}}://|www\.(?=\w)|mailto:|doi:\ ?10\.|data:[a-z]++/){_PATH}
      | (?<![.+%])(?:[A-Za-z0-9À-ɏ_.+%-]++|\{{[^{{}}]++\}})@(?:{_LABEL}\.(?=\w))++[A-Za-z]{{2,}}+
      | (?<!\.)(?:{_LABEL}\.){{1,5}}(?:com|org|edu|gov|info|io|co|uk|eu|fr|de|ly|be)/{_PATH}
      | (?<!\.)(?:[a-z0-9-]++\.){{1,5}}(?:com|org|edu|gov|uk|eu|fr)(?![\w-])
    )""",
    re.VERBOSE,
)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")

# Multiples of the limit: for the values as they come, and once tags and scripts are out. Markdown,
# addresses and indentation are still to go then, but the later steps cost more.
RAW = 10
UNMARKED = 2
# Each passage costs as much as several words, however short it is.
MAX_PASSAGES = 100_000
# The first of several values is the document's title if it has fewer characters than this.
TITLE_CHARACTERS = 200


def passages(value: str) -> list[str]:
    """Returns one field value as clean text: a single-spaced string for each block."""
    return list(_prose_passages(without_markup(without_cues(value)), is_title=False))


def clean_phrase(phrase: str) -> str:
    """Returns a phrase that the user lists, spelt as it would be in a passage."""
    return " ".join(plain_characters(without_markup(phrase)).split())


def has_title(values: Sequence[str]) -> bool:
    """Whether the first of a document's values is its title."""
    return len(values) > 1 and len(values[0]) < TITLE_CHARACTERS


def _prose_passages(unmarked: str, is_title: bool) -> Iterator[str]:
    """Yields the passages of text that `without_markup` has seen."""
    text = without_notation(without_mail_furniture(without_wiki_code(_plain(unmarked))))
    text = without_machine_text(text, is_title=is_title)
    text = without_furniture(text if is_title else without_form_labels(text))
    for paragraph in paragraphs(rejoin_words(text) if "\n" in text else text):
        for part in _parts(without_mentions(paragraph)):
            if _LETTER_OR_DIGIT.search(passage := without_sources(part)):
                yield passage


def _plain(unmarked: str) -> str:
    text = without_running_heads(unmarked) if "\f" in unmarked else unmarked
    return without_wiki_marks(without_fenced_code(plain_characters(text)))


def _parts(paragraph: str) -> Iterator[str]:
    for part in _without_addresses(_without_markdown(paragraph)).split("•"):
        yield without_inclusive_endings(without_short_citations(" ".join(part.split())))


def taggable_text(values: Sequence[str], limit: int) -> str:
    """Returns all the text that a stored tag could have come from, in no useful order.

    That is more than the passages. A hashtag gives its words. And tags outlive an upgrade: earlier
    releases took them from machine text, labels, mentions and signatures too.
    """
    found: list[str] = []
    for value in _unmarked(values, limit)[0]:
        text = without_mail_furniture(_plain(value), keep_signatures=True)
        for paragraph in paragraphs(rejoin_words(without_furniture(without_notation(text)))):
            found += _parts(paragraph)
    return "\n".join({*found, *map(hashtags_as_words, found)})


def _without_markdown(text: str) -> str:
    if "]" in text:
        if "[^" in text:
            text = _FOOTNOTE.sub("", text)
        for _ in range(2):  # a link may hold an image
            if "](" in text or "][" in text:
                text = _MARKDOWN_LINK.sub(lambda link: f" {GAP} " if link[1] else link[2], text)
    for mark, pattern in _EMPHASIS.items():
        if mark in text:
            text = pattern.sub(r"\2", text)
    if "**" in text:
        text = _NESTED_STARS.sub("", text)
    if "``" in text or "''" in text:
        text = text.replace("``", '"').replace("''", '"')
    return _ESCAPED.sub(r"\1", text) if "\\" in text else text


def _without_addresses(text: str) -> str:
    if "://" in text or "doi:" in text or ";base64," in text or _MAYBE_DOMAIN.search(text):
        return _ADDRESS.sub(_gap, text).replace(f"< {GAP} >", GAP)
    return text


def _gap(address: re.Match[str]) -> str:
    """Replaces an address, and leaves the punctuation after it to the sentence."""
    after = address[0][len(address[0].rstrip(".,;:!?')")) :]
    if "(" in address[0]:
        after = after.removeprefix(")")
    return f" {GAP}{after} "


def passages_within(values: Sequence[str], limit: int) -> tuple[Sequence[str], bool]:
    """Returns clean passages of at most `limit` characters in all, and whether any were cut off."""
    unmarked, cut_early = _unmarked(values, limit)
    passages = (
        passage
        for number, value in enumerate(unmarked)
        for passage in _prose_passages(value, is_title=number == 0 and has_title(values))
    )
    found = list(islice(passages, MAX_PASSAGES + 1))
    clean, cut = _within(found[:MAX_PASSAGES], limit)
    return clean, cut_early or cut or len(found) > MAX_PASSAGES


def _unmarked(values: Sequence[str], limit: int) -> tuple[Sequence[str], bool]:
    """Returns the values less cues and markup, and whether any were cut off."""
    values, cut_raw = _within(values, RAW * limit)
    values, cut = _within([without_markup(without_cues(each)) for each in values], UNMARKED * limit)
    return values, cut_raw or cut


def _within(values: Sequence[str], room: int) -> tuple[Sequence[str], bool]:
    for index, value in enumerate(values):
        if len(value) > room:
            # Half a word would make a false phrase.
            space = value.rfind(" ", max(room - 100, 0), room + 1)
            return [*values[:index], value[: space if space >= 0 else room].rstrip()], True
        room -= len(value)
    return values, False
