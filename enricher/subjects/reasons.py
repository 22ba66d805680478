"""Says why a concept is a subject. One with no reason is no subject, whatever its score."""

from collections.abc import Iterator, Mapping

import numpy as np

from enricher.subjects.evidence import Reading, Said
from enricher.subjects.senses import SHORT_TEXT, Senses

# These were all set by hand. All but the last are on the scale of `Encoder.closeness`.
# Below this, a text is about something else than the concept.
_FAR = 0.3
# The same for what is left of a short text without a label that it says in passing.
_FAR_REST = 0.24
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
    if said.times == 1:
        return f"The text says “{said.written}” once."
    return f"The text names it {said.times} times, first as “{said.written}”."


def reasons(
    reading: Reading,
    concept: int,
    features: Mapping[str, np.float32],
    is_best: bool,
    senses: Senses,
) -> Iterator[str]:
    """Yields a sentence for each thing that speaks for a candidate concept of a user's taxonomy."""
    said, encoder, has_votes = reading.said(concept), senses.encoder, bool(features["votes"])
    if said and not has_votes and not _is_meant(reading, concept, said, senses):
        return
    # A label's words count apart only if one sentence has them, or the title has some.
    has_some_in_title = features["all_words"] and features["share_in_title"]
    has_all_words = features["words_together"] or has_some_in_title
    closeness, has_words = float(features["closeness"]), bool(features["share_of_words"])
    is_stressed = said is not None and (said.is_in_title or said.times > 1)
    if encoder and not (is_stressed or has_votes):
        is_up_front = reading.opens_with(said) if said else has_all_words
        # A short text is close to any label whose words it has, so it is judged without them.
        is_swayed = len(reading.tokens) <= SHORT_TEXT and not is_up_front
        if is_swayed:
            closeness, has_words = senses.closeness_of_rest(concept, reading), False
        if closeness < (_FAR_REST if is_swayed else _FAR):
            return
    if said:
        yield _says(said)
    elif has_all_words:
        yield "The text has all the words of its label."
    # Behind the best, a concept that is only close in meaning is most often the best one's sibling.
    if closeness >= _CLOSE and (is_best or said or has_words or has_votes):
        yield "Its meaning is close to the text's."
    # Some training documents are always the nearest, so votes alone show nothing.
    has_many_votes = features["votes"] >= _MANY_VOTES
    if encoder and has_many_votes and encoder.closeness(features["nearest"]) >= _SIMILAR:
        yield "Similar training documents have it."


def _is_meant(reading: Reading, concept: int, said: Said, senses: Senses) -> bool:
    """Whether a text says a label by itself, does not deny it, and means this concept by it."""
    if not said.plain_times:
        return False
    # Where concepts share the label, the text means the one that it fits best, if it fits any.
    fits = {each: senses.fit(each, reading) for each in reading.rivals(said)}
    fit, others = fits.pop(concept), [each for each in fits.values() if each is not None]
    if fit is not None and others and (fit < max(others) or fit <= 0):
        return False
    return said.is_phrase or not senses.is_other_sense(concept, reading)
