"""Made-up stories, no two alike."""

import random

from tests.extraction.test_extractor import NOUNS

_PLACES = "attic barn cellar depot field garage hangar inn jetty kiosk lodge mill".split()  # noqa: SIM905


def story(number, extra=""):
    draw = random.Random(number)
    first, *others = (
        " ".join((draw.choice(_PLACES), draw.choice(NOUNS.split()))) for _ in range(7)
    )
    pairs = zip(others[::2], others[1::2], strict=True)
    text = " ".join(f"The {one} is near the {other}." for one, other in pairs)
    return {"title": f"The {first}", "text": f"{text} {extra}".strip()}


def texts(count, extra="", start=0):
    return [list(story(n, extra.format(n=n)).values()) for n in range(start, start + count)]
