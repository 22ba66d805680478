"""Made-up incident reports: a template whose slots are filled with stock sentences."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# Each cause's key, and its sentence.
CAUSES = {
    "expired certificate": "An expired certificate made every handshake fail.",
    "memory leak": "A memory leak exhausted the heap.",
    "disk failure": "The root cause was a disk failure.",
    "power cut": "The root cause was a power cut.",
    "firewall rule": "A mistyped firewall rule dropped the packets.",
    "deadlock": "Two transactions ran into a deadlock.",
    "schema migration": "It began when a schema migration locked a table.",
    "session cookie": "An oversized session cookie was refused by the proxy.",
    "clock drift": "Clock drift invalidated the tokens.",
    "fibre cut": "A digger caused a fibre cut.",
    "retry storm": "A retry storm overwhelmed the gateway.",
    "feature flag": "Someone enabled a feature flag too early.",
    "cache stampede": "A cache stampede followed the restart.",
    "kernel panic": "The host suffered a kernel panic.",
    "routing loop": "A routing loop formed between two switches.",
    "ransomware": "Ransomware encrypted a shared volume.",
    "water leak": "A water leak reached the racks.",
    "race condition": "A race condition corrupted the counters.",
    "connection pool": "The connection pool ran dry.",
    "cron job": "A forgotten cron job deleted the indexes.",
}
# The other ways in which a report may give its cause.
WORDINGS = {
    "cause with no stop": "{unstopped}",
    "bare cause": "{name}",
    "dated cause": "2025-03-{day:02} 09:{day:02} Cause: {name}.",
    "coded cause": "Cause [R{number}/{day}-2025]: {name}",
}
_REMEDIES = (
    *("We rolled back the release.", "Traffic was moved to the standby region."),
    *("The vendor supplied a patch.", "Engineers restored last night's backup."),
    *("The cluster was given more capacity.", "We restarted the affected machines."),
    *("A hotfix went out that evening.", "The faulty part was swapped."),
)
_IMPACTS = ("Orders were delayed.", "Some payments failed.", "Dashboards showed old figures.")
_OPTIONAL = ("A review is planned for next week.", "The duty manager was informed.")
_SERVICES = "billing checkout search payroll booking shipping catalogue messaging".split()  # noqa: SIM905
_TOWNS = "Leeds Lyon Porto Dublin Oslo Madrid Turin Geneva Munich Vienna Bristol Naples".split()  # noqa: SIM905
_PEOPLE = "customers drivers nurses teachers auditors suppliers students pilots clerks".split()  # noqa: SIM905
_SAW = "noticed reported saw described mentioned".split()  # noqa: SIM905
_KINDS = "blank slow missing duplicate garbled frozen stale wrong partial late".split()  # noqa: SIM905
_THINGS = "invoices maps receipts forms charts labels alerts exports photos tickets".split()  # noqa: SIM905

FOOTER = "This report is confidential. Send any questions to the Reliability Office."
FOOTER_KEYS = frozenset(("reliability office", "question", "report"))


class Report(NamedTuple):
    values: list[str]
    cause: str | None

    def is_kept_by(self, keys: Iterable[str]) -> bool:
        """Whether some key names the cause, if there is one."""
        return self.cause is None or any(self.cause in key for key in keys)


@dataclass(frozen=True)
class Template:
    """How reports are filled in. `parts` names a report's parts in order; any other is fixed text.

    The cause of rank r is drawn in proportion to 1 / r ** `skew`, and `filled` of the reports have
    one. The `remedy` is drawn freely, and the `cure` goes with the cause. A cause in one of the
    `WORDINGS` has a paragraph to itself, and `next field` begins another field.
    """

    parts: Sequence[str] = ("opening", "free", "cause", "footer")
    causes: int = 8
    skew: float = 0
    filled: float = 1
    between: str = " "
    footers: Sequence[str] = (FOOTER,)

    def reports(self, count: int, seed: int = 0) -> list[Report]:
        draw = random.Random(seed)
        return [self._report(draw, number) for number in range(count)]

    def _report(self, draw: random.Random, number: int) -> Report:
        keys = list(CAUSES)[: self.causes]
        (rank,) = draw.choices(range(len(keys)), [(r + 1) ** -self.skew for r in range(len(keys))])
        cause = keys[rank] if draw.random() < self.filled else None
        service, town = draw.choice(_SERVICES), draw.choice(_TOWNS)

        def sentences(part: str) -> list[str]:
            if part in WORDINGS:
                return [f"\n\n{worded(part, cause, number)}\n\n"] if cause else []
            return {
                "opening": [f"The {service} service in {town} was down for {number + 5} minutes."],
                "free": list(_free_sentences(draw)),
                "cause": [CAUSES[cause]] if cause else [],
                "second cause": [CAUSES[draw.choice([each for each in keys if each != cause])]],
                "remedy": [draw.choice(_REMEDIES)],
                "cure": [_REMEDIES[rank % len(_REMEDIES)]],
                "impact": [draw.choice(_IMPACTS)],
                "optional": [each for each in _OPTIONAL if draw.random() < 0.4],
                "next field": ["\0"],
                "footer": [draw.choice(self.footers)],
            }.get(part, [part])

        text = self.between.join(filter(None, (" ".join(sentences(p)) for p in self.parts)))
        return Report([f"Incident {number}: {service} in {town}", *text.split("\0")], cause)


def worded(wording: str, cause: str, number: int = 0) -> str:
    """A cause in one of the `WORDINGS`, as the report with this number has it."""
    return WORDINGS[wording].format(
        unstopped=CAUSES[cause].removesuffix("."),
        name=cause.capitalize(),
        number=100 + number,
        day=1 + number % 28,
    )


def _free_sentences(draw: random.Random) -> Iterator[str]:
    for _ in range(draw.randint(1, 4)):
        people, saw, kind, things = map(draw.choice, (_PEOPLE, _SAW, _KINDS, _THINGS))
        yield f"Some {people} {saw} {kind} {things}."


LAYOUTS = {
    "plain": ("opening", "free", "cause", "footer"),
    "cause first": ("cause", "opening", "free", "footer"),
    "cause last": (FOOTER, "opening", "free", "cause"),
    "amid free text": ("opening", "free", "cause", "free", "footer"),
    "several slots": ("opening", "impact", "cause", "remedy", "free", "footer"),
    "optional sentences": ("free", "optional", "cause", "optional", "remedy", "footer"),
    "linked slots": ("opening", "cause", "free", "cure", "footer"),
    "headings": ("Summary:", "free", "Cause:", "cause", "Remedy:", "remedy", "footer"),
    "two causes": ("opening", "cause", "second cause", "free", "footer"),
    "no free text": ("impact", "cause", "footer"),
    "cause in its own field": ("opening", "free", "footer", "next field", "bare cause"),
    "cause last, with no stop": ("opening", "free", "footer", "cause with no stop"),
    "bare cause last": (FOOTER, "opening", "free", "bare cause"),
    "dated cause": ("opening", "free", "dated cause", "footer"),
    "coded cause": ("opening", "free", "coded cause", "footer"),
}
