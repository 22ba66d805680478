"""Takes out the citations of papers and of court cases.

A citation is made of ordinary names and numbers, so only their order gives it away.
"""

import re

from enricher.text.clean.notation import GAP

_AUTHOR = r"(?:(?:van|von|de|der) )*+[A-ZÀ-Ý][\w'-]{1,30}+"
_WORK = rf"{_AUTHOR}(?:(?:,| and| et|,? &) {_AUTHOR}){{0,5}}+(?: et al\.?)?,? (?:19|20)\d\d[a-z]?"
_AUTHOR_AND_YEAR = re.compile(
    rf"[(\[](?:(?:see|voir|cf\.|e\.g\.,?) (?:also )?)?{_WORK}(?:[,:] (?:pp?\. ?)?[\d-]++)*+"
    rf"(?: ?[;,] {_WORK})*+[)\]]"
)
_AUTHORS = re.compile(rf"(?<![\w'-]){_AUTHOR} et al\b\.?")

# The next five go into a verbose pattern.
_PAGES = r"\d{1,8}+(?:\ ?[-–]\ ?\d{1,6}+)?"
_ABBREVIATION = r"(?:[A-Z][A-Za-z']{0,7}+\.\ ?|\d(?:d|th)\b\ ?)"
_PARTY = r"[A-Z][\w.'&-]{0,30}+(?:,?\ (?:[A-Z][\w.'&-]{0,30}+|of|&)){0,5}+"
_PLACE = (
    rf"(?:§++\ ?|at\ )?{_PAGES}(?:\.\d++)?(?:\(\w{{1,3}}\))*+"
    rf"(?:,\ (?:at\ \*?)?{_PAGES}(?![\d\ ]++[A-Z]))*+"
)
_COURT_AND_YEAR = r"(?:\ \([^()]{0,40}?\d{4}\))?"
# Every source has one of these signs, which are far quicker to look for.
_SIGNS = (
    (".", re.compile(r"\.(?:(?<=[A-Za-z]\.)(?: ?[\d§]| at \d)|(?<=[Ii]d\.)(?<![ac-z]id\.))")),
    (":", re.compile(r":(?<=[\d)]:) ?\d++-\d")),
    (")", re.compile(r"\)(?<=\d\)), ?\d++-\d")),
    ("supra", re.compile(r"supra,? at")),
    ("]", re.compile(r"\](?<=\d{4}\]) ")),
)
_SOURCE = re.compile(
    rf"""(?<![\w.'-])(?:
        (?:(?:See|see|Cf\.|Accord|quoting|citing)(?:\ also)?,?\ (?:e\.g\.,\ )?)?
        (?:{_PARTY}\ v\.?\ {_PARTY},?\ (?:\(\d{{4}}\)\ )?)?                  # Hale v. Orr,
        (?: \d{{1,4}}+\ (?![A-Z][a-z]++\.\ \d++(?!d)){_ABBREVIATION}{{1,5}}+  # 12 F.3d 118
          | (?=[A-Z][a-z]{{2}}){_ABBREVIATION}{{3,5}}+                       # Fed. R. Evid. 403
          | \[\d{{4}}\]\ (?:\d\ )?[A-Z]{{2,5}}+(?:\ [A-Z][a-z]++)?\          # [2019] UKSC 41
          | \d{{4}}\ [A-Z]{{2}}\ (?=\d{{5}})                                 # 2019 WL 123456
          | (?:{_AUTHOR},\ )?supra,?\ (?=at)
        ){_PLACE}{_COURT_AND_YEAR}
      | (?:[A-Z][a-z]{{0,12}}+\.?\ ){{1,5}}+(?:\d{{4}};\ ?)?            # J. Ecol. 12(3):45-67
        \d{{1,4}}+(?:\(\d{{1,2}}\)[:,]\ ?|:(?=\d++-\d{{2}}))\d++-\d++(?![:\d])
      | (?:Id|id(?=\.\ at)|[Ii]bid)\.(?:,?\ at\ {_PAGES})?
    )""",
    re.VERBOSE,
)
# An entry of a bibliography opens with authors, each with initials, and has a year.
_INITIALS = r"(?:[A-ZÀ-Ý]\.[ -]?){1,3}+"
_ENTRY = re.compile(
    rf"(?:{_AUTHOR}, {_INITIALS}(?:,? ?(?:&|and) |, )?){{1,12}}+(?:et al\.,? )?\((?:19|20)\d\d"
)
_LONGEST_ENTRY = 400


def without_short_citations(passage: str) -> str:
    """Returns `passage` less citations such as "(Park and Lee, 2019)" and "Park et al."."""
    if "(" in passage or "[" in passage:
        passage = _AUTHOR_AND_YEAR.sub(GAP, passage)
    return _AUTHORS.sub(GAP, passage) if " et al" in passage else passage


def without_sources(passage: str) -> str:
    """Returns `passage` less its volumes and pages, or nothing if it is a bibliography's entry."""
    if "(" in passage and len(passage) <= _LONGEST_ENTRY and _ENTRY.match(passage):
        return ""
    for character, sign in _SIGNS:
        if character in passage and sign.search(passage):
            return _SOURCE.sub(GAP, passage)
    return passage
