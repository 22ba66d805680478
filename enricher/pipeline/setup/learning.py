"""Learns a profile's collection from a sample of its indices, and says when that is due."""

import logging
from dataclasses import replace

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import sample_across
from enricher.enrichment.enrich import LEARNT_FROM, with_learnt
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError

log = logging.getLogger(__name__)

# With fewer documents, few subjects are shared, so nothing is learnt unless the user asks.
LEAST_DOCUMENTS = 200
MOST_CHARACTERS = 150_000_000
_OUTGROWN = 2


def learnt(
    cluster: Cluster, profile: Profile, found: list[Index], sample: int = LEARNT_FROM
) -> Profile:
    """The profile, with what it learns from the documents inside the indices' filters."""
    total = _count(cluster, found)
    if not total:
        raise EnricherError(f"{profile.name!r} has no documents to learn from. Index some first.")
    log.info(
        "Learning the collection from up to %s documents of %r.",
        f"{min(total, sample):,}",
        profile.name,
    )
    sources = sample_across(
        cluster,
        found,
        profile.input_fields,
        sample,
        MOST_CHARACTERS,
        lambda s: profile.text(s).size,
    )
    return replace(profile, options=with_learnt(profile.options, map(profile.text, sources), total))


def learnt_if_wanted(
    cluster: Cluster, profile: Profile, found: list[Index], asked: bool | None, is_new: bool
) -> Profile:
    """A saved profile learns only if asked, and only once, since that rewrites the index."""
    if asked is None and is_new and _count(cluster, found) >= LEAST_DOCUMENTS:
        # Tags that outlived their profile stay fresh.
        asked = not documents.count(cluster, found, profile.succeeding(None).current_query)
        if asked:
            log.info("A new profile first learns its collection. --no-learn would leave that out.")
    return learnt(cluster, profile, found) if asked and not profile.options.learnt else profile


def advice(profile: Profile, count: int) -> str | None:
    """Why to learn, if the profile never has, or its indices have outgrown what it did."""
    then = profile.options.learnt["total"] if profile.options.learnt else 0
    if count < max(LEAST_DOCUMENTS, _OUTGROWN * then):
        return None
    cause = (
        f"It has grown from {then:,} documents since it was learnt"
        if then
        else "Nothing was learnt from it"
    )
    return (
        f"{cause}, so its facets could be better. "
        f"To see, run: enricher learn '{profile.name}' --dry-run"
    )


def _count(cluster: Cluster, found: list[Index]) -> int:
    indices.refresh_writable(cluster, found)
    return documents.count(cluster, found)
