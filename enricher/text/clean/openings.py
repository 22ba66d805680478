"""What the start of a line says about who wrote the whole of it.

A log's message is made of ordinary words, so only what stands before it gives it away. The weights
were set by judgement, on the scale that `shapes.py` describes.
"""

import re
from functools import cache
from typing import NamedTuple


class Opening(NamedTuple):
    """The `evidence` that a line's start gives, and the weight that its words still have."""

    evidence: float
    word_weight: float
    # Whether the line is surely pasted from a program, and so may be the lines around it.
    is_output: bool = False


ORDINARY = Opening(0, 1)
_OUTPUT = Opening(5, 0, True)
_CERTAIN = Opening(5, 0)
# A record with much prose in it may be all that the field holds.
_RECORD = Opening(6, 0.1, True)
# Prose can begin so too, so such a line goes only in company.
_LIKELY = Opening(2, 0.35)
_POSSIBLE = Opening(0.7, 0.6)
# A comment looks like a heading, so it goes only where it stands amid code or straight above it.
_COMMENT = Opening(-0.1, 0)
# Patterns see this many characters of a line, which keeps their time bounded.
_LINE_CHARACTERS = 300

_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|SEVERE|CRIT(?:ICAL)?|FATAL)\b"
_CLOCK = r"\d\d?:\d\d:\d\d"
_DATE = r"(?:\d{2,4}[-/.]\d\d(?:[-/.]\d{2,4})?|(?:[A-Z][a-z]{2} ){1,2} ?\d\d?)"
_ELAPSED = r"(?:\d++:\d\d\.\d\d|\d{13})"
_TYPE = (
    "(?:static|unsigned|const|void|int|double|float|char|byte|bool|var|let|public|private|final)"
)

_LOG_RECORDS = (
    rf"\[?{_DATE}[T ]{_CLOCK}(?:[.,]\d{{3}}|Z| [a-z\[])",  # 2031-04-02T08:15:01Z
    rf"{_DATE} {_CLOCK} [a-z]\S*+ \S++: ",  # Apr 2 08:15:01 host program:
    rf"[\[\d].{{0,45}}?(?<=[\d\]Z|-])[ \[:|]++{_LEVEL}",  # 08:15 WARN
    rf"\[ ?{_LEVEL} *+\]|\[[^\]]{{1,40}}+\] ?\[[\w:. ]*?(?i:{_LEVEL})",  # [WARN]
    rf"(?:[a-z]{{2,8}} )?{_LEVEL}(?:!|:\w| ++[\[\d]| ++\w++[.:]\w)",  # WARN [main]
    rf"[VDIWEF](?:/[\w.]++ *+[(:]|\d{{4}} {_CLOCK})",  # W/Camera:
    r"[A-Za-z]++ \[[\w./-]++:\d++\]",  # Error [spool.cc:12]
    r"\[[\w./-]++\] (?:Error|Warning|Info|Debug): ",  # [spool] Error:
    r"1[3-9]\d{8}(?:\d{3}|\.\d{3,}+) ",  # seconds or milliseconds since 1970
    r"[-dlcbps](?:[-r][-w][-xsStT]){3}[.+@]? ++\d",  # a folder's listing
    r"\[ *+\d++(?:\.\d{3,}+|s)\]",  # [ 12.004511]
    r"(?:\d{1,3}\.){3}\d{1,3} \S++ \S++ \[",  # 192.0.2.7 - - [
    r"[\w+.-]++(?:\[[\w-]*?\d\]: |: \*\*\*)|[a-z][\w./-]*+: [\w./-]++: [A-Za-z]",  # program[412]:
    rf"\[?(?:[A-Z][a-z]{{2}} )?{_DATE},?(?: \d{{4}})? {_CLOCK}(?:\.\d{{3}}| [AP]M [a-z]++\.\w)",
    r"==\d++==|#\d++ (?:\[|\d++\.\d{3} )|[a-z][\w.-]*?[_-]\d++ ++\| ",  # ==412==, or web_1 |
    r"(?:[a-z]\w*+=\S++ ){2}|\w++=\"[^\"]*+\" \w++=",  # level=warn ts=1
    r"(?:npm|yarn|pnpm) (?i:err|warn)|(?:fail|info|warn|crit|dbug): \w++\.\w",  # npm error
    r"(?:TEST-[A-Z]|FAIL(?:ED)?(?:$| ++\S*?[/.:]\w)|BUILD (?:FAIL|SUCCESS)|(?:Task|TASK) [:\[])",
    r".{0,80}?\w ?\.\.\. ?(?i:done|ok|failed|error)$",  # Reading lists... Done
    r"(?:[\w ]{0,25}+: ++)?\d++ (?:failed|passed|errors?|warnings?), \d",  # 1 failed, 4 passed
    r"##\[[a-z]++\]|debug\d: |\d++>[-\w]|\[\w++ @ 0x|\d++:\d++ {2,}+(?:error|warning) ",
    r"[│╷╵╰╭├└]",  # the frame around a message
)
_DIAGNOSTICS = (
    r"[^\s:]++(?:(?<![\d.]):\d++(?::\d++)?:|(?<=\d\)): (?:error|warning))",  # spool.c:12:5:
    r"\w++ (?:Error|Warning) at \S+?:\d|what\(\): |\[\d++\][+-]? ++\d{3,}+ ",
    r"\w++\.[a-z]{1,3}: In |(?:ERROR|FATAL|DEBUG|error|fatal): ",
    r"(?i:(?:\w++ )?fatal error:|error ?\[?[a-z]{1,3}\d{3})",  # error C2065
    r"\d++ ++\|(?: [^|]*+)?$|\| ++[~^-]*?\^",  # a quoted line of source, and the mark under it
    r"[\w ]{0,30}?\b(?:signal SIG[A-Z]|[Ee]xit(?:ed with)? (?:status|code):? -?\d++$)",
    r"(?:SEVERE|FAILURE|DETAIL|hint|remote): |[EW]: [A-Z]\w++ \w++ |[A-Z]{3}-0\d{4}: ",
    r"[a-z][\w.-]*+: (?:\(\d++\) |(?:error|warning|fatal):|[a-z]++ [a-z]++: )",  # curl: (60)
    r"[A-Z]\w++ (?:[Ee]rror|Warning|Notice|Deprecated): .*?(?:\bline \d|[/\\]\w++[/\\.])",
    r"[\w ]{0,30}+: (?:\w*?Error|\w++Exception): |Assertion fail\w++[:.]|In file included from ",
    r"At line:\d|\d++ ++\S++ ++0x[0-9a-f]{8}",
)
_TRACES = (
    r"(?:[A-Z][a-z]++(?: [a-z]++)?:? )?[\w.$:\\]{3,120}(?:Error|Exception|Warning)(?:: |:?$| \[)",
    r"Exception(?::| in) |Unhandled [Ee]xception[.:]|Uncaught [\w(]|thread '|goroutine \d|panic:",
    r"(?i:traceback \(|(?:stack ?|back|stack back)trace:$)",
    r"(?:During handling of t|T)he above exception.*:$",
    r'File "[^"]++", line|\w++ {3,}+Traceback \(|-{2,}+> ++(?:\d|\w++\.\w)|--- End of ',
    r"(?:at|from) (?:async |new )?\S*?(?:\w\.[\w$<>]++ ?\(|(?<!\d):\d++(?:[:)]|$))",  # at a.b(
    r"#\d++ ++(?:0x|/|\{|[\w:]++ ?\(.*\) at )",  # #0 0x5555
    r"\.\.\. \d++ \w++(?: \w++){0,2}$",  # ... 7 more
)
_PROMPTS = (
    r"[a-z][\w:-]{1,30}+> \S|(?<=>>> )[a-z]\w*+(?:[.(]| =)",
    r"\$ [a-z./]|\(gdb\)|\[?[\w.-]++@[\w.-]++[: ]\S*?[$#] |(?:PS )?[A-Z]:\\[^>]*+>",
)
_CODE = (
    r"(?:GET|POST|PUT|PATCH|DELETE|HEAD) (?:/|http)|HTTP/\d",
    r"(?:SELECT|FROM|WHERE|(?:[A-Z]++ )?JOIN|INSERT INTO|[A-Z]++ TABLE|[A-Z]++ BY) (?=[a-z*])"
    r"(?=.*(?:[=*_;(]|\w\.\w|FROM))",
    r"@@ -|diff -|(?:---|\+\+\+) \S*?/",
    r'# ?(?:include ?[<"]|(?:define|ifn?def) [a-z]*+[A-Z_\d]|endif|pragma)|(?://|/\*).*[^/]',
    r"from [\w.]++ import [\w*]|(?:def|func|fn|function) \w++\(",
    r"import [\w.]++(?:;| as \w++)?(?: *+#.*)?$|(?:export|set) [A-Z_][A-Z\d_]++=",
    r"(?:for|while|(?:else )?if) ?\(++[^()]*?(?:;|[=!<>]=|&&|\|\|)",
    rf"{_TYPE} ++\w++(?:, ?\w++)*+;|(?:package|using|global) [\w.]++;",
    rf"{_TYPE} (?:[\w<>*&\[\],]++ ){{0,3}}[\w*&\[\]]++ ?(?:= ?\S|\(.*[){{;,]$|;)",
)
# A label with nothing after it but an address, a long number or a time to the second.
_FIELD = (
    r"[*-]*+ ?(?:[\w()/-]++ ?){1,3}+\**:\**[ \t]++"
    rf"(?:\w++://\S++|\d{{12,}}+|[\d/.-]++,? {_CLOCK}[A-Z\d +:]*+)$"
)
_STATEMENTS = (
    rf"{_LEVEL}|Caused by|(?:[Ee]rror|warning|fatal|note|help|[EW]): ",
    r"[A-Z][a-z]++(?:-[A-Z][a-z]++)++: [^A-Z]|Host: ",  # Content-Type: text/plain
    r"[-+]?\s*+[A-Za-z_][\w.\[\]-]*+ ?[-+:]?= ?\S",  # tray = 2
    r"[-=_*]{3,}+ .* [-=_*]{3,}+$|(?:===|---) [A-Z]{3}|-- [A-Z]",  # === summary ===
    r"\S.*?\S {3,}+\S.*?\S {3,}+\S|[A-Z][\w ]{2,30}+: {3,}+\S",  # columns
    r"\[[a-z][\w.-]*+\]$|[a-z]++[A-Z_.][\w.-]*+:(?: \S++)?$",  # [printer], or max_size: 2
)
# A command with no prompt: a few bare words, of which one is an option, a path or an identifier.
_COMMAND = (
    r"[a-z][\w.-]*+ (?:[a-z][a-z\d-]*+ ){0,2}(?:--?[a-z]|[a-z\d]*+_\w|[.~]?/\w)\S*+"
    r"(?: [a-z\d]++)?(?: \S*?[-_/=.]\S++(?: [a-z\d]++)?)*+(?<![.,:?!])$"
)
_DECLARATION = r"[ \t]*+[a-z][\w:<>]*+ ++[\w*&]++;$"
_INDENTED_KEY = r"[ \t]++(?:- )?[a-z][\w.-]*+:(?: \S++)?$"
_STATEMENT_END = r".*+(?:(?<=\{)|(?<=[)\]\d];)|(?<=\*/))"
_INDENTED = r"(?:\t|  )[ \t]*+(?![-*•] |\w[.)] )[^A-Z].{0,60}$"

_JSON = r"""\[?\{ ?"[^"]++" ?:|"[\w@.-]++" ?: ?["\[{\d]"""

_BY_GROUP = {
    "output": _OUTPUT,
    "record": _RECORD,
    "certain": _CERTAIN,
    "likely": _LIKELY,
    "possible": _POSSIBLE,
    "comment": _COMMENT,
}


def opening_of(line: str) -> Opening:
    """Returns what a line's start says about all of it."""
    found = _pattern().match(line[:_LINE_CHARACTERS].rstrip())
    return _BY_GROUP[found.lastgroup] if found and found.lastgroup else ORDINARY


@cache
def _pattern() -> re.Pattern[str]:
    output = "|".join((*_LOG_RECORDS, *_DIAGNOSTICS, *_TRACES, *_PROMPTS, *_CODE))
    return re.compile(
        rf"(?P<output>[ \t>]*+(?:{_ELAPSED} ++)?(?:{output}))"
        rf"|(?P<record>[ \t>]*+(?:{_JSON}))|(?P<certain>[ \t>]*+{_FIELD})"
        rf"|(?P<likely>[ \t>]*+(?:{'|'.join((*_STATEMENTS, _COMMAND))})"
        rf"|{_INDENTED_KEY}|{_STATEMENT_END})"
        r"|(?P<comment>[ \t]*+#(?: [a-z]|(?<=[ \t]#) |(?: \S++){6})|[ \t]*+%++ ?[A-Za-z])"
        rf"|(?P<possible> *+{_ELAPSED} |{_DECLARATION}|{_INDENTED})"
    )
