"""Brings the output that a page shows up to date.

In a `console` block, each line that starts with `$ ` is a command, and the lines below it are its
output. An `sh` block is never run. Where a command of the tutorial picks its examples at
random, put `<!-- compare the first N lines -->` above the block.
"""

import re
from collections.abc import Callable

_BLOCK = re.compile(
    r"^(?P<opening>(?:<!-- compare the first (?P<lines>\d+) lines -->\n)?```console\n)"
    r"(?P<session>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
# A command goes on in the next line after a backslash, or inside single quotes.
_STEP = re.compile(
    r"^\$ (?P<command>(?:'[^']*'|\\\n|[^'\n])*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE
)
# The engine's scores count deleted copies of documents, and it merges those away when it likes.
_SEARCH_SCORE = re.compile(r"(?<=  )\d+\.\d\d\b")
# The lighter words of an expansion change places with those scores.
_LIGHTER_WORDS = re.compile(r"^(Expanded with: (?:\S+ ){3}).*")


def with_real_output(page: str, run: Callable[[str], str]) -> str:
    """The page with the output that `run` gives for each of its commands, in order."""

    def step(shown: re.Match[str]) -> str:
        return f"$ {shown['command']}\n{run(shown['command'])}"

    return _BLOCK.sub(
        lambda block: f"{block['opening']}{_STEP.sub(step, block['session'])}```", page
    )


def steady_lines(page: str) -> list[str]:
    """The lines of a page's examples, without what differs from one run to the next."""
    lines = []
    for block in _BLOCK.finditer(page):
        compared = int(block["lines"]) if block["lines"] else None
        for step in _STEP.finditer(block["session"]):
            # A table's cell goes on in an indented line, at a place that a score's width can move.
            rows = re.split(r"\n(?! )", step["output"].removesuffix("\n"))
            lines += [step["command"], *rows[:compared]]
    masked = (_LIGHTER_WORDS.sub(r"\1", _SEARCH_SCORE.sub("score", line)) for line in lines)
    return [" ".join(line.split()) for line in masked]
