"""The word counts that a method may need, taken from a sample of the index."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import sample_across
from enricher.engine.shards import refresh_writable
from enricher.enrichment.enrich import with_counts
from enricher.enrichment.profile import Profile
from enricher.methods import uses

log = logging.getLogger(__name__)

# The most documents, and characters, whose words are counted.
SAMPLE = 2000
_MAX_CHARACTERS = 30_000_000
# Counts from fewer documents than this draw a warning.
_FEW = 20


def with_word_counts(
    cluster: Cluster,
    profile: Profile,
    previous: Profile | None,
    covered: Sequence[Index],
    recount: bool,
) -> Profile:
    """Returns the profile with the word counts that its method needs, if it needs any.

    Saved counts stay for as long as the same text is read, so that tags stay fresh.
    """
    options = profile.options
    if not uses(options.method, "counts"):
        return replace(profile, options=replace(options, counts=None))
    if options.counts is None or recount or (previous and _reads(previous) != _reads(profile)):
        refresh_writable(cluster, covered)
        sources = sample_across(
            cluster,
            covered,
            profile.read_fields,
            SAMPLE,
            _MAX_CHARACTERS,
            lambda s: profile.text(s).size,
        )
        options = with_counts(options, map(profile.text, sources))
    sampled = sum(each["documents"] for each in (options.counts or {})["languages"].values())
    if sampled < _FEW:
        log.warning(
            "The word counts of %r come from %d documents, so %s can hardly tell rare words "
            "from common ones. Once the index has more, run: enricher init '%s' --recount",
            *(profile.name, sampled, options.method, profile.name),
        )
    return replace(profile, options=options)


def _reads(profile: Profile) -> tuple[object, ...]:
    """Returns the settings that decide which text is counted."""
    options = profile.options
    return profile.fields, profile.language_field, options.language, options.languages
