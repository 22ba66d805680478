"""Spells a phrase that a user typed as a key. It needs no model, and loads no numpy."""

from enricher.text.clean.passages import clean_phrase


def as_key(phrase: str) -> str:
    """Returns a typed phrase, cleaned as a text would be, and in lower case."""
    return clean_phrase(phrase).lower()
