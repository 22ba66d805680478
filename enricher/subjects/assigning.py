"""Gives a document its subjects: a logistic regression over each concept's labels and meaning."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from math import log
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.special import expit

from enricher.arrays import Floats, Indices
from enricher.errors import UsageError
from enricher.keys.lexicon import Lexicon
from enricher.options import MAX_SUBJECTS
from enricher.results import Extraction, Subject
from enricher.subjects import examples, mentions
from enricher.subjects.concepts import taxonomy_of
from enricher.subjects.encoders import encoder_digest, encoder_name
from enricher.subjects.examples import Examples
from enricher.subjects.mentions import LabelIndex, Mention
from enricher.text.documents import CleanText

if TYPE_CHECKING:
    from enricher.subjects.encoder import Encoder

# A subject needs this score, and this share of the best one's squared, so a sure one is choosy.
LEAST_SCORE, _LEAST_SHARE = 0.07, 0.35
# Some concept is always the closest in meaning, so then the best needs more, and so does each.
_LEAST_BEST, _LEAST_WITH_MEANING = 0.17, 0.12
_OF_MEANING = ("closeness", "lead", "rank", "closeness_if_said", "stray")
# A label's words are stray in a text whose closeness to the concept falls short of this.
_ON_TOPIC = 0.6
FEATURES = ("offset", *mentions.FEATURES, *_OF_MEANING, *examples.FEATURES)
# The shipped weights are for a taxonomy of this size. In a smaller one, each concept is likelier.
_USUAL_SIZE, _SIZE_EFFECT = 2000, 0.25
_CLOSEST = 40
_UNMENTIONED = Mention((0,) * len(mentions.FEATURES))
_SAID, _IN_TITLE, _SHARE, _ALL_WORDS, _CLOSENESS, _VOTES, _NEAREST = map(
    FEATURES.index,
    ("said", "in_title", "share_of_words", "all_words", "closeness", "votes", "nearest"),
)
_FAR, _CLOSE, _MANY_VOTES, _SIMILAR = 0.3, 0.45, 0.3, 0.6


class Reading(NamedTuple):
    """A text's mentions by concept, and its vector, which is empty with no encoder."""

    mentions: Mapping[int, Mention]
    vector: Floats


@cache
def shipped_weights(kind: str) -> Floats:
    """The weights for `labels` alone, or with `meaning`."""
    stored = json.loads(files("enricher.subjects").joinpath("data/weights.json").read_bytes())
    return weights_of(stored[kind])


def weights_of(named: Mapping[str, float]) -> Floats:
    return np.array([named.get(each, 0) for each in FEATURES], np.float32)


# Each vocabulary makes a new extractor, and at 100,000 concepts an index takes 300 MB.
_label_index = lru_cache(8)(LabelIndex)


@lru_cache(8)
def _encoder(folder: Path, digest: str) -> "Encoder":
    from enricher.subjects.encoder import Encoder  # Its libraries are an extra.

    return Encoder(folder, digest)


class Assigner:
    """One language's subjects. `languages` are the profile's, which choose the labels shown."""

    def __init__(
        self,
        stored: Mapping[str, Any],
        language: str,
        languages: Sequence[str],
        lexicon: Lexicon,
        folder: Path | None,
    ) -> None:
        self.taxonomy, self._languages = taxonomy_of(stored), languages
        self.encoder_name = encoder_name(folder) if folder else ""
        self._index = _label_index(self.taxonomy, language, lexicon)
        self._encoder = _encoder(folder, encoder_digest(folder)) if folder else None
        self._vectors = self._encoder.concepts(self.taxonomy, language) if self._encoder else None
        size = len(self.taxonomy.concepts)
        self.weights = shipped_weights("meaning" if folder else "labels").copy()
        self.weights[0] += _SIZE_EFFECT * max(0, log(_USUAL_SIZE / size))
        self.examples: Examples | None = None
        if trained := stored.get("trained", {}).get(language):
            self.examples = Examples.from_json(trained, size)
            width = 0 if self._vectors is None else self._vectors.shape[1]
            # The first release recorded a folder's name alone.
            names = (self.encoder_name, folder.name if folder else "")
            if trained["encoder"] not in names or self.examples.vectors.shape[1] != width:
                raise UsageError(
                    f"The taxonomy was trained with the encoder {trained['encoder'] or 'none'}. "
                    "Name that with --encoder, or train it again."
                )
            self.weights = weights_of(trained["weights"])

    def read(self, document: CleanText) -> Reading:
        text = " ".join(document.passages[:200])
        vector = self._encoder.text(text) if self._encoder else np.zeros(0, np.float32)
        return Reading(self._index(document.passages, document.titled), vector)

    def __call__(self, reading: Reading) -> tuple[Subject, ...]:
        concepts, features = self.candidates(reading)
        scores = expit(features @ self.weights)
        best = scores.max(initial=0)
        if self._encoder and best < _LEAST_BEST:
            return ()
        least = max(_LEAST_WITH_MEANING if self._encoder else LEAST_SCORE, _LEAST_SHARE * best**2)
        return tuple(
            Subject(id, self.label(id), round(float(scores[at]), 4), reason)
            for at in np.argsort(-scores, kind="stable")[:MAX_SUBJECTS]
            if scores[at] >= least
            for mention in [reading.mentions.get(concepts[at])]
            if (reason := " ".join(self._reasons(features[at], mention, scores[at] == best)))
            for id in [self.taxonomy.concepts[concepts[at]].id]
        )

    def assign(self, document: CleanText, found: Extraction) -> Extraction:
        """A document's result, with its subjects and their ancestors."""
        subjects = self(self.read(document))
        ancestors = self.taxonomy.with_ancestors(each.id for each in subjects)[len(subjects) :]
        broader = tuple((id, self.label(id)) for id in ancestors)
        return replace(found, subjects=subjects, broader=broader)

    def label(self, id: str) -> str:
        return self.taxonomy.label(id, self._languages)

    def candidates(self, reading: Reading, without: int | None = None) -> tuple[Indices, Floats]:
        """The concepts worth scoring, and a row of `FEATURES` for each."""
        found, vector = reading
        chosen = {at for at, each in found.items() if each.features[_ALL_WORDS - 1]}
        chosen.update(self.examples.voted(vector, without) if self.examples else ())
        if self._encoder and self._vectors is not None:
            closeness = self._encoder.closeness(self._vectors @ vector)
            closest = np.argpartition(-closeness, min(_CLOSEST, len(closeness)) - 1)[:_CLOSEST]
            chosen.update(closest.tolist())
        concepts = np.array(sorted(chosen), np.intp)
        features = np.zeros((len(concepts), len(FEATURES)), np.float32)
        if not chosen:
            return concepts, features
        features[:, :_CLOSENESS] = [(1, *found.get(at, _UNMENTIONED).features) for at in concepts]
        said = features[:, _SAID]
        if self._encoder:
            own = closeness[concepts]
            ranks = (closeness[closest] > own[:, None]).sum(axis=1)
            stray = (_ON_TOPIC - own).clip(0) * (features[:, _ALL_WORDS] - features[:, _IN_TITLE])
            columns = (own, own - closeness.max(), np.log1p(ranks), own * said, stray)
            features[:, _CLOSENESS : _CLOSENESS + len(columns)] = np.column_stack(columns)
        if self.examples:
            known = self.examples.features(vector, concepts, said, without)
            features[:, -known.shape[1] :] = known
        return concepts, features

    def _reasons(self, features: Floats, mention: Mention | None, is_best: bool) -> Iterator[str]:
        """What speaks for a concept. One that nothing does is no subject, however it ranks."""
        is_passing = not features[_IN_TITLE] and not (mention and mention.times > 1)
        if self._encoder and is_passing and features[_CLOSENESS] < _FAR and not features[_VOTES]:
            return
        if mention and mention.times:
            times = "once" if mention.times == 1 else f"{mention.times} times"
            yield f"The text says “{mention.written}” {times}."
        elif features[_ALL_WORDS]:
            yield "The text has all the words of its label."
        # Behind the best, a concept that is only close is most often its sibling.
        if features[_CLOSENESS] >= _CLOSE and (is_best or features[_SHARE] or features[_VOTES]):
            yield "Its meaning is close to the text's."
        # Some training documents are always the nearest.
        is_similar = self._encoder and self._encoder.closeness(features)[_NEAREST] >= _SIMILAR
        if is_similar and features[_VOTES] >= _MANY_VOTES:
            yield "Similar training documents have it."
