"""The changes that a saved profile makes by itself, as its indices grow or are replaced.

Each function returns the profile as it should be now, and saves nothing.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.enrichment.profile import Profile
from enricher.pipeline.setup import learning
from enricher.pipeline.setup.source_fields import FieldSurvey
from enricher.pipeline.setup.word_counts import with_word_counts
from enricher.pipeline.state import profiles, stamps

log = logging.getLogger(__name__)


def with_old_collection_forgotten(
    cluster: Cluster, profile: Profile, found: Sequence[Index]
) -> Profile:
    """The profile without what it learnt, if its indices hold another collection now."""
    if profile.recreated or not _are_replaced(cluster, profile, found):
        return profile
    log.info(
        "%r was created anew, so nothing learnt from its old text holds. The vocabulary stays.",
        profile.name,
    )
    learns = profile.options.learnt or profile.learn_at
    return replace(
        profile,
        options=replace(profile.options, learnt=None),
        learn_at=learning.LEAST_DOCUMENTS if learns else 0,
        recreated=True,
    )


def _are_replaced(cluster: Cluster, profile: Profile, found: Sequence[Index]) -> bool:
    """Whether every index is new to the profile. A rollover keeps one, and a copy its tags."""
    return (
        bool(found)
        and all(index.created > profile.newest_index for index in found)
        and all(profiles.holder(cluster, index) != profile.name for index in found)
        and not indices.closed(cluster, profile.name)
        and profile.stamp not in _stamps(cluster, profile, found)
    )


def _stamps(cluster: Cluster, profile: Profile, found: Sequence[Index]) -> list[str]:
    indices.refresh_writable(cluster, found)
    return stamps.borne(cluster, found, [profile.output.meta])


def with_new_fields(cluster: Cluster, profile: Profile, found: Sequence[Index]) -> Profile:
    """The profile, reading the fields that its recreated indices have, once they hold documents.

    Raises UnfitIndexError if it cannot tell which those are.
    """
    if not (profile.recreated and learning.count(cluster, found)):
        return profile
    survey = FieldSurvey(cluster, profile.name, found, indices.mappings(cluster, found))
    fitted = replace(profile, fields=survey.in_place_of(profile.fields), recreated=False)
    survey.check(fitted, named=False)
    if fitted.fields != profile.fields:
        log.warning(
            "%r lacks some of its old fields, so it is read from %s. --fields names others.",
            *(profile.name, ", ".join(filter(survey.has, fitted.fields))),
        )
    counted = with_word_counts(cluster, fitted, None, found, recount=True)
    return replace(counted, retaggings=profile.retaggings + 1)


def with_growth_learnt(cluster: Cluster, profile: Profile, found: Sequence[Index]) -> Profile:
    """The profile, having learnt again if its indices have reached the size at which it does."""
    if not learning.learns_by_itself(profile) or learning.count(cluster, found) < profile.learn_at:
        return profile
    counted = with_word_counts(cluster, profile, None, found, recount=True)
    return replace(learning.learnt(cluster, counted, found), retaggings=profile.retaggings + 1)
