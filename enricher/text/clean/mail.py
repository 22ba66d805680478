"""Takes out what surrounds a mail's message: headers, greetings, sign-offs and signatures."""

import re
from collections.abc import Sequence, Set
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from enricher.languages.conventions import in_any_language

# These limits were set by judgement. A longer line is the message itself, or a list of recipients.
_LONGEST_LINE = 200
_SHORT_LINE = 40
_MOST_SIGNATURE_LINES = 12
_MOST_WORDS_IN_A_NAME = 4
_LEAST_DISCLAIMER_WORDS = 3
# A line of a signature has at most so many words in lower case, as in "Head of customer care".
_MOST_SMALL_WORDS = 3

_MARGIN = " \t>*"
_WORD = re.compile(r"[^\W\d_]+")
_FIRST_WORD = re.compile(r"[ \t>*_-]*+([^\W\d_]*+)")
_DATE_OR_ADDRESS = re.compile(r"\d[:/.]\d|\d{4}|@")
_NO_SIGNATURE = re.compile(r"[ \t]*+(?:[>#|]|[-*•] |\d[.)] |P\.?S\b|```)|.*[:?]\s*+$")


class _Patterns(NamedTuple):
    """What the lines of a mail look like, and the `first_words` with which they can begin."""

    first_words: frozenset[str]
    header: re.Pattern[str]
    subject: re.Pattern[str]
    quote: re.Pattern[str]
    notice: re.Pattern[str]
    greeting: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    def one_of(*names: str, shortest: int = 1) -> str:
        entries = sorted(in_any_language(*names), key=lambda entry: (-len(entry), entry))
        return f"(?i:{'|'.join(re.escape(each) for each in entries if len(each) >= shortest)})"

    openers = in_any_language(
        *("headers", "subjects", "reply_marks", "quote_openers", "dividers", "sent_from"),
        *("hellos", "dears", "sign_offs", "sign_off_words"),
    )
    addressee = rf"(?:[A-ZÀ-Ý][\w'.-]*+|{one_of('addressees')}\b)"
    addressees = rf"(?:(?:/as?|\(a\))?\.?[ /]{addressee}){{0,5}}+"
    return _Patterns(
        frozenset(_WORD.findall(entry)[0] for entry in openers),
        header=re.compile(rf"({one_of('headers', 'subjects')})\**+ ?:\**+\s"),
        subject=re.compile(
            rf"{one_of('subjects')}\**+ ?:\**+\s*+(?:{one_of('reply_marks')} ?:\s*+)*+"
            rf"|(?:{one_of('reply_marks', shortest=2)} ?:\s++)++"
        ),
        quote=re.compile(
            rf"(?:{one_of('quote_openers')} [^\d]{{0,25}}\d|[^@]*+@).*\b{one_of('quote_verbs')}\b"
            r".{0,100}:$"
        ),
        notice=re.compile(
            rf"[-_ ]*+{one_of('dividers')}[-_ :]*+$"
            rf"|{one_of('sent_from')}(?: [\w-]++){{0,2}}?"
            rf"(?: (?:i?[A-Z\d][\w-]*+|{one_of('device_words')}))*+\.?$"
        ),
        greeting=re.compile(
            rf"{one_of('hellos')}\b{addressees} ?(?:[,!:.]++(?:\s++|$)|(?P<bare>$))"
            rf"|(?:{one_of('dears')}\b{addressees} ?[,!:] ?){{1,2}}+$"
        ),
    )


def without_mail_furniture(text: str, *, keep_signatures: bool = False) -> str:
    """Returns `text` with blank lines in place of all that is not a subject or a message."""
    patterns, lines = _patterns(), text.split("\n")
    if not keep_signatures and not text.endswith("."):
        lines[-1] = _without_last_sign_off(lines[-1])
    as_written = lines.copy()
    for number in _worth_a_look(as_written, patterns.first_words):
        if not (written := lines[number]):
            continue
        line = written.strip(_MARGIN)
        if ":" in line and (subject := patterns.subject.match(line)):
            lines[number] = f"\n{line[subject.end() :]}\n"
        elif ":" in line and _is_header(as_written, number):
            lines[number] = ""
        elif (rest := _after_greeting(as_written, number)) is not None:
            lines[number] = "\n" + rest
        elif len(line) > _LONGEST_LINE:
            continue
        elif length := _notice_length(as_written, number):
            lines[number : number + length] = [""] * length
        elif line == "--" or _is_sign_off(as_written, number):
            length = 1 if keep_signatures else 1 + _signature_length(as_written, number)
            length += 0 if keep_signatures else _disclaimer_length(as_written, number + length)
            lines[number : number + length] = [""] * length
    return "\n".join(lines)


def _without_last_sign_off(line: str) -> str:
    """Returns a line less a sign-off that follows its last sentence: "It leaks. Thanks, Bo"."""
    end = max(line.rfind(". "), line.rfind("? "), line.rfind("! ")) + 1
    is_short = end and len(line) - end <= _SHORT_LINE
    return line[:end] if is_short and _is_sign_off([line[end:]], 0) else line


def _worth_a_look(lines: Sequence[str], first_words: Set[str]) -> list[int]:
    """Returns the numbers of the lines that could be furniture. Most lines of prose cannot."""
    return [
        number
        for number, line in enumerate(lines)
        if line
        and (
            line[-1] in ":-"
            or line == "-- "
            or (
                (len(line) <= _SHORT_LINE or not line[:3].islower())
                and (first := _FIRST_WORD.match(line))
                and first[1].lower() in first_words
            )
        )
    ]


def _header_name(line: str) -> str | None:
    header = _patterns().header.match(line.lstrip(_MARGIN))
    return header[1] if header and header[1][0].isupper() else None


def _is_header(lines: Sequence[str], number: int) -> bool:
    """Whether a line is a header's field. Alone, "A: Yes" and "Data: a survey" are not."""
    if not (name := _header_name(lines[number])):
        return False
    near = map(_header_name, lines[max(number - 2, 0) : number + 3])
    is_short = len(lines[number]) <= _LONGEST_LINE
    has_sign = len(name) > 1 and _DATE_OR_ADDRESS.search(lines[number]) and len(lines[number]) < 60
    return bool(has_sign or (set(near) - {name, None} and (is_short or "@" in lines[number])))


def _after_greeting(lines: Sequence[str], number: int) -> str | None:
    """Returns what follows the greeting with which a line opens, if it does."""
    line = lines[number].strip(_MARGIN)
    greeting = _patterns().greeting.match(line)
    if not greeting or (number and lines[number - 1].strip(_MARGIN) and line[0].islower()):
        return None
    # With no mark and no message after it, it may be a name, such as Hello Kitty.
    is_name = greeting["bare"] is not None and (len(lines) == 1 or _is_long_name(line))
    return None if is_name else line[greeting.end() :]


def _is_long_name(line: str) -> bool:
    return line.count(" ") > 2 and line.istitle() and "." not in line


def _notice_length(lines: Sequence[str], number: int) -> int:
    """Returns the number of lines in "On Monday, Ada wrote:" or the like, if one starts here."""
    patterns, line = _patterns(), lines[number].strip(_MARGIN)
    if patterns.notice.match(line) or patterns.quote.match(line):
        return 1
    wrapped = " ".join(each.strip(_MARGIN)[:_LONGEST_LINE] for each in lines[number : number + 2])
    return 2 if "@" in wrapped and line[:1].isupper() and patterns.quote.match(wrapped) else 0


def _is_sign_off(lines: Sequence[str], number: int) -> bool:
    """Whether a line is a closing formula, perhaps with a name after a comma."""
    line = lines[number].strip(_MARGIN)
    if line[:1].islower() and number and lines[number - 1].rstrip()[-1:].isalpha():
        return False  # The end of a wrapped sentence.
    formula, _, name = line.rpartition(",")
    is_name = formula and name.istitle() and len(name.split()) <= _MOST_WORDS_IN_A_NAME
    return any(
        not in_any_language("sign_offs").isdisjoint(words)
        and in_any_language("sign_offs", "sign_off_words").issuperset(words)
        for words in map(_WORD.findall, (line.lower(), formula.lower() if is_name else ""))
    )


def _signature_length(lines: Sequence[str], sign_off: int) -> int:
    """Returns the number of lines after a sign-off that give the sender's name and the like."""
    if not any(map(str.strip, lines[max(sign_off - 4, 0) : sign_off])):
        return 0  # Thanks can open a mail too.
    is_declared = lines[sign_off] == "-- "
    following = lines[sign_off + 1 : sign_off + 1 + _MOST_SIGNATURE_LINES]
    for length, line in enumerate(following):
        small_words = sum(word.isalpha() and word.islower() for word in line.split())
        is_sentence = small_words > (1 if line.endswith((".", "!")) else _MOST_SMALL_WORDS)
        is_message = is_sentence or len(line) > _LONGEST_LINE or "。" in line
        ends = line.startswith(">") if is_declared else is_message or _NO_SIGNATURE.match(line)
        opens_quote = len(line) <= _LONGEST_LINE and _notice_length(lines, sign_off + 1 + length)
        if ends or opens_quote or _header_name(line) or line == "-- ":
            return length
    return len(following)


def _disclaimer_length(lines: Sequence[str], start: int) -> int:
    """Returns the number of lines in the legal notice that starts here, if one does."""
    paragraph = list(takewhile(str.strip, lines[start : start + _MOST_SIGNATURE_LINES]))
    words = in_any_language("disclaimers").intersection(_WORD.findall(" ".join(paragraph).lower()))
    return len(paragraph) if len(words) >= _LEAST_DISCLAIMER_WORDS else 0
