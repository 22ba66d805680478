"""Says why a concept is a subject. One with no reason is no subject, whatever its score."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from enricher.subjects.evidence import Said

if TYPE_CHECKING:
    from enricher.subjects.encoders.running import Encoder

# All four were set by hand. The first three are on the scale of `Encoder.closeness`.
# Below this, a text is about something else than the concept.
_FAR = 0.3
# From this on, a concept's meaning is a reason.
_CLOSE = 0.45
# From this on, a training document is similar to the text.
_SIMILAR = 0.6
# From this value of the feature `votes` on, enough of the text's neighbours have the subject.
_MANY_VOTES = 0.3


def reason_for_learnt(said: Said | None) -> str:
    """Returns why a concept that was learnt is a subject. Its score has weighed all the rest."""
    return _says(said) if said else "Its words are like those of the documents that have it."


def _says(said: Said) -> str:
    times = "once" if said.times == 1 else f"{said.times} times"
    return f"The text says “{said.written}” {times}."


def reasons(
    features: Mapping[str, np.float32], said: Said | None, is_best: bool, encoder: "Encoder | None"
) -> Iterator[str]:
    """Yields a sentence for each thing that speaks for a candidate concept of a user's taxonomy."""
    if said and not said.plain_times and not features["votes"]:
        return
    is_stressed = said is not None and (said.is_in_title or said.times > 1)
    if encoder and not is_stressed and features["closeness"] < _FAR and not features["votes"]:
        return
    if said:
        yield _says(said)
    elif features["words_together"]:
        yield "The text has all the words of its label."
    # Behind the best, a concept that is only close in meaning is most often the best one's sibling.
    has_words = features["share_of_words"] > 0
    if features["closeness"] >= _CLOSE and (is_best or has_words or features["votes"]):
        yield "Its meaning is close to the text's."
    # Some training documents are always the nearest, so votes alone show nothing.
    has_votes = features["votes"] >= _MANY_VOTES
    if encoder and has_votes and encoder.closeness(features["nearest"]) >= _SIMILAR:
        yield "Similar training documents have it."
