"""Short texts whose keyphrases differ from one to the next."""

import random

_QUALITIES = ["solar", "rural", "digital", "coastal", "thermal", "urban", "nuclear", "medical"]
_KINDS = ["water", "steel", "grain", "traffic", "battery", "timber", "glass", "railway", "cotton"]
_THINGS = ["pump", "market", "network", "factory", "engine", "policy", "sensor", "tunnel", "museum"]
_VERBS = ["needs", "replaces", "follows", "protects", "resembles"]
_PEOPLE = ["Tony Blair", "Angela Merkel", "Kofi Annan"]
_PLACES = ["Paris", "Berlin", "Madrid", "Tokyo"]
TAXONOMY = "label,parent\n" + "".join(
    f"{kind},\n" + "".join(f"{kind} {thing},{kind}\n" for thing in _THINGS) for kind in _KINDS
)


def distinct_texts(documents):
    """Few enough for the audit to extract each afresh, and enough that an edit shows."""
    return max(3000, documents // 40)


def text(chance, distinct):
    own = random.Random(chance.randrange(distinct))
    first, second, third = (
        " ".join(map(own.choice, (_QUALITIES, _KINDS, _THINGS))) for _ in range(3)
    )
    said = f"{own.choice(_PEOPLE)} told the European Commission in {own.choice(_PLACES)}"
    body = f"Every {second} {own.choice(_VERBS)} the {third}, {said}."
    return {"title": f"The {first}", "body": body}
