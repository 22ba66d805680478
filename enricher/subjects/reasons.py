"""Says why a concept is a subject. One with no reason is no subject, whatever its score."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from enricher.subjects.label_matches import LabelMatch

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


def reasons(
    features: Mapping[str, np.float32],
    match: LabelMatch | None,
    is_best: bool,
    encoder: "Encoder | None",
) -> Iterator[str]:
    """Yields a sentence for each thing that speaks for a candidate concept."""
    uses = match.uses if match else None
    is_stressed = uses is not None and (uses.is_in_title or uses.times > 1)
    if encoder and not is_stressed and features["closeness"] < _FAR and not features["votes"]:
        return
    if uses:
        times = "once" if uses.times == 1 else f"{uses.times} times"
        yield f"The text says “{uses.written}” {times}."
    elif match and match.has_all_words:
        yield "The text has all the words of its label."
    # Behind the best, a concept that is only close in meaning is most often the best one's sibling.
    if features["closeness"] >= _CLOSE and (is_best or match or features["votes"]):
        yield "Its meaning is close to the text's."
    # Some training documents are always the nearest, so votes alone show nothing.
    has_votes = features["votes"] >= _MANY_VOTES
    if encoder and has_votes and encoder.closeness(features["nearest"]) >= _SIMILAR:
        yield "Similar training documents have it."
