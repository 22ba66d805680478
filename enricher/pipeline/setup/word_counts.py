"""The word counts that `tfidf` needs, taken from a sample of the index."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import tee
from math import ceil

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.enrichment.profile import Profile, Text

log = logging.getLogger(__name__)

SAMPLE = 2000
# The sample comes in one answer, so long documents make it smaller.
_MAX_CHARACTERS = 30_000_000
_PROBE = 20
_FEW = 20


def with_counts(
    cluster: Cluster, profile: Profile, previous: Profile | None, found: list[Index], recount: bool
) -> Profile:
    """Saved counts stay while the same text is read, because new ones make every tag stale."""
    options = profile.options
    if options.method != "tfidf":
        return replace(profile, options=replace(options, counts=None))
    if options.counts is None or recount or (previous and _reads(previous) != _reads(profile)):
        from enricher.extractor import Extractor

        first, second = tee(_sample(cluster, profile, found))
        counts = Extractor.from_options(replace(options, counts=None)).count_words(
            (text.values for text in first), (text.language for text in second)
        )
        options = replace(options, counts=counts)
    sampled = sum(each["documents"] for each in (options.counts or {})["languages"].values())
    if sampled < _FEW:
        log.warning(
            "The word counts of %r come from %d documents, so tfidf can hardly tell rare words "
            "from common ones. Once the index has more, run: enricher init '%s' --recount",
            *(profile.name, sampled, profile.name),
        )
    return replace(profile, options=options)


def _reads(profile: Profile) -> tuple[object, ...]:
    options = profile.options
    return profile.fields, profile.language_field, options.language, options.languages


def _sample(cluster: Cluster, profile: Profile, found: Sequence[Index]) -> Iterator[Text]:
    """From each index in proportion to its size."""
    for index in found:
        if not index.write_block:
            indices.refresh_if_allowed(cluster, index.name)
    sizes = [documents.count(cluster, i.name, documents.all_of(i.filter)) for i in found]
    for index, size in zip(found, sizes, strict=True):
        if size:
            probe = documents.sample(cluster, index, _PROBE, profile.read_fields)
            length = sum(profile.text(source).size for source in probe) / max(len(probe), 1)
            share = ceil(min(SAMPLE, _MAX_CHARACTERS / max(length, 1)) * size / sum(sizes))
            yield from map(
                profile.text, documents.sample(cluster, index, share, profile.read_fields)
            )
