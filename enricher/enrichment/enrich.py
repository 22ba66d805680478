"""Tags sources. The workers, `KeyphraseIndex` and the HTTP service all do so through here."""

import logging
import random
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import tee
from typing import Any, TypeVar

import enricher
from enricher.batching import batched
from enricher.enrichment.drafting import Drafting
from enricher.enrichment.own_tags import with_own_tags
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import EnricherError, UsageError
from enricher.options import Options
from enricher.results import Extraction
from enricher.subjects.encoders.choice import subjects_use_encoder
from enricher.types import Json

log = logging.getLogger(__name__)

T = TypeVar("T")
# The most documents that learning reads.
LEARNT_FROM = 20_000

# Surrounds extraction alone, so that a slow engine or a loading model is never taken for a hang.
Watchdog = Callable[[], AbstractContextManager[None]]

# A limit on time holds for a group of texts that is no more work than one text of this length.
_PART_CHARACTERS, _PART_DOCUMENTS = 100_000, 200
# An encoder takes about as long over one document as the keyphrases of so many characters do.
_ENCODER_CHARACTERS = 15_000

_extractors: deque[tuple[Options, "enricher.Extractor"]] = deque(maxlen=64)


def extractor_for(options: Options) -> "enricher.Extractor":
    """An extractor with its models loaded, kept for the next call with equal options."""
    extractor = next(
        (cached for cached_options, cached in _extractors.copy() if cached_options == options), None
    )
    if extractor is None:
        extractor = enricher.Extractor.from_options(options)
        extractor.load()
        _extractors.appendleft((options, extractor))
    return extractor


def with_counts(options: Options, texts: Iterable[SourceText]) -> Options:
    """The options with the word counts of these texts, which are read one at a time."""
    first, second = tee(texts)
    extractor = enricher.Extractor.from_options(replace(options.keyphrases_only, counts=None))
    counts = extractor.count_words((t.values for t in first), (t.language for t in second))
    return replace(options, counts=counts)


def sampled(items: Sequence[T]) -> list[T]:
    """Returns up to `LEARNT_FROM` of the items, in a random order that is always the same."""
    return random.Random(0).sample(items, min(len(items), LEARNT_FROM))


def with_learnt(
    options: Options, texts: Iterable[SourceText], total: int, drafting: Drafting | None = None
) -> Options:
    """Returns the options with `learnt` filled from a random sample of `total` documents."""
    from enricher.subjects.edits import with_former_names  # It brings numpy.

    drafting = drafting or Drafting()
    # The tags teach nothing beside a taxonomy of the user's, and only name its concepts.
    has_tags = drafting.tags_from and not options.taxonomy
    first, second, *third = tee(texts, 3 if has_tags else 2)
    extractor = enricher.Extractor.from_options(options)
    learnt = extractor.learn(
        (text.values for text in first),
        (text.language for text in second),
        subjects=drafting.subjects,
        themes=drafting.themes,
        tags=(text.tags for text in third[0]) if third else None,
    )
    return replace(options, learnt=with_former_names(extractor.options, learnt) | {"total": total})


def extract_isolated(
    extractor: "enricher.Extractor", texts: Sequence[SourceText], watchdog: Watchdog = nullcontext
) -> list[Extraction]:
    """Extracts each text. One that makes extraction raise is `failed`, and spares the others.

    The watchdog starts anew for each long text, or for a few short ones, so that any number of
    texts has the time that it needs.
    """
    encoding = _ENCODER_CHARACTERS if subjects_use_encoder(extractor.options) else 0
    parts = batched(texts, lambda text: text.size + encoding, _PART_DOCUMENTS, _PART_CHARACTERS)
    results = [each for part in parts for each in _extract_part(extractor, part, watchdog)]
    return [
        with_own_tags(extractor.stages.edits, result, text.tags) if text.tags else result
        for text, result in zip(texts, results, strict=True)
    ]


def _extract_part(
    extractor: "enricher.Extractor", texts: Sequence[SourceText], watchdog: Watchdog
) -> list[Extraction]:
    """Extracts the texts together, or one by one if that raises."""
    try:
        with watchdog():
            return extractor.extract_many([t.values for t in texts], [t.language for t in texts])
    except EnricherError:
        raise  # Such as a model that will not load, which is no document's fault.
    except Exception as error:
        if len(texts) == 1:
            # Only its kind: the message might quote the text.
            log.warning(
                "A document is marked as failed: extraction raised %s.", type(error).__name__
            )
            return [Extraction("failed", None, reason=f"Extraction raised {error!r}")]
    return [_extract_part(extractor, [text], watchdog)[0] for text in texts]


def enrich_many(profile: Profile, sources: Sequence[Mapping[str, Any]]) -> list[Json]:
    """Returns our fields for each source."""
    texts = list(map(profile.text, sources))
    extractions = extract_isolated(extractor_for(profile.options), texts) if texts else []
    return list(
        map(profile.output.replacing, sources, map(profile.output_values, texts, extractions))
    )


def enrich(profile: Profile, source: Mapping[str, Any]) -> Json:
    """Returns our fields for one source. Raises UsageError if a user's value is in the way."""
    if profile.output.holds_user_value(source):
        raise UsageError(
            f"{profile.output.user_value_reason(source)}, which tagging would overwrite. "
            "Take it out, or index the document as it is."
        )
    return enrich_many(profile, [source])[0]
