"""Takes out what surrounds prose in mail, transcripts and paged documents."""

import re
from collections import Counter

_LINE = re.compile(
    r"""\n[ \t>]*+(?:
        (?:Subject|Objet)\ ?:\ *+ (?i:(?:re|fwd?|tr|aw)\ ?:\ *+)*+ (?P<subject>.*+)
      | (?i:(?:re|fwd?)\ ?:\ ++)++
      | (?:From|To|Cc|CC|Bcc|Sent|Date|Reply-To|Message-ID|De|À|Envoyé)\ ?:\ .{1,160}$
      | (?:On|Le)\ [^\n\d]{0,20}\d.{4,160}(?:wrote|a\ écrit)\ ?:\s*?$
      | (?:Sent\ from\ my|Envoyé\ de(?:puis)?\ mon|(?:Get|Sent\ from)\ Outlook)\b.{0,40}$
      | -++\ ?(?i:(?:original|forwarded)\ message|message\ (?:d'origine|transféré))\ ?-++
      | (?:Hi|Hello|Dear|Bonjour)\b[\w .]{0,30},\ *+$
      | (?i:(?:(?:kind|best|warm|many|yours|bien)\ )?
            (?:regards|wishes|thanks|sincerely|cheers|cordialement))[,.!]?\ *+$
      | (?i:page)\ \d++(?:\ ?(?:of|sur|/)\ ?\d++)?\ *+$
      | WEBVTT\b.*+
      | \[[^\W\d_][\w ]{1,30}\]\ *+$
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d++)?"
_CAPTION_MARK = re.compile(
    rf"""\n(?:\d++\n)?{_TIME}\ -->.*+
      | \n\[?{_TIME}\]?\ ++(?:[A-Z][\w ]{{1,20}}:\ )?
      | \n(?i:speaker)[ _]?\w{{1,3}}:
      | \[(?i:music|musique|applause|applaudissements|laughter|laughs|rires|inaudible|crosstalk)\]
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d+")
_FEWEST_PAGES = 3


def without_furniture(text: str) -> str:
    """Returns `text` less mail headers, greetings, caption marks and page numbers."""
    text = _LINE.sub(lambda line: f"\n\n{line['subject'] or ''}\n\n", "\n" + text)
    return _CAPTION_MARK.sub("\n", text).lstrip("\n")


def without_running_heads(text: str) -> str:
    """Returns `text` less the line that opens or closes most of its form-fed pages."""
    pages = [page.strip().splitlines() for page in text.split("\f") if page.strip()]
    for edge in (0, -1):
        lines = [_NUMBER.sub("", page[edge]) if len(page) > 1 else None for page in pages]
        counts = Counter(lines)
        for page, line in zip(pages, lines, strict=True):
            if line is not None and counts[line] >= max(_FEWEST_PAGES, len(pages) / 2):
                del page[edge]
    return "\f".join(map("\n".join, pages))
