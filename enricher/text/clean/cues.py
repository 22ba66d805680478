"""Turns subtitles, in SRT or WebVTT, into running text, so that a phrase goes on across cues."""

import re

_TIMING = re.compile(r"[ \t]*+(?:\d++:)?\d\d?:\d\d(?:[.,]\d++)? ?--> ?\d")
_HEADER = re.compile(r"\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)\b")
_BLANK_LINE = re.compile(r"\n\n+")
# Voices, styles and times inside a cue, sounds in brackets, and a speaker's name in capitals.
_NOT_SPOKEN = re.compile(
    r"</?(?:[vcibu]|lang|font)\b[^<>]{0,80}+>|<[\d:.]++>|\{\\[^{}]{0,40}+\}|\[[^\[\]]{1,40}+\]"
    r"|^\([^()]{1,40}+\)$|(?:^|(?<=^>> )|(?<=^- ))[A-Z][A-Z ]{1,20}+: "
)
_NEW_SPEAKER = re.compile(r"(?:-|>>|&gt;&gt;) ?")


def without_cues(text: str) -> str:
    """Returns subtitles as the words that are spoken, and any other text as it is."""
    if "-->" not in text:
        return text
    blocks = [block.split("\n") for block in _BLANK_LINE.split(text.replace("\r\n", "\n"))]
    if not any(_TIMING.match(line) for block in blocks for line in block):
        return text
    pieces: list[str] = []
    previous = ""
    for block in blocks:
        is_timing = [bool(_TIMING.match(line)) for line in block]
        if not any(is_timing):
            pieces += [] if _HEADER.match(block[0]) else ["\n\n", "\n".join(block), "\n\n"]
            continue
        for number, line in enumerate(block):
            precedes_timing = any(is_timing[number + 1 : number + 2])
            is_id = precedes_timing and (number == 0 or line.strip().isdigit())
            spoken = "" if is_timing[number] or is_id else _NOT_SPOKEN.sub("", line).strip()
            # Captions that roll up show each line twice.
            if spoken and spoken != previous:
                turn = _NEW_SPEAKER.match(spoken)
                pieces += ["\n\n", spoken[turn.end() :]] if turn else [" ", spoken]
                previous = spoken
    return "".join(pieces)
