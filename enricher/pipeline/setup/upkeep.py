"""The changes that a saved profile makes by itself, as its indices grow or are replaced.

Each function returns the profile as it should be now, and saves nothing.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.errors import DeniedError
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mappings
from enricher.enrichment.profile import Profile
from enricher.learnt import read_learnt
from enricher.pipeline.setup import learning
from enricher.pipeline.setup.source_fields import FieldSurvey
from enricher.pipeline.setup.word_counts import with_word_counts
from enricher.pipeline.state import profiles, stamps
from enricher.text.fields import DEFAULT_FIELDS

log = logging.getLogger(__name__)

# A new index holds the collection that was learnt if at least half of this many of its commonest
# keys are among the profile's shared keys.
_COMPARED_KEYS = 50


def after_recreation(
    cluster: Cluster, profile: Profile, covered: Sequence[Index], keep_fields: bool = False
) -> Profile:
    """The profile for indices that have replaced its earlier ones, once they hold documents.

    Raises UnfitIndexError if it cannot tell which fields hold their text.
    """
    if not (profile.recreated or _are_replaced(cluster, profile, covered)):
        return profile
    total = learning.count(cluster, covered)
    if not total:
        return profile if profile.recreated else replace(profile, recreated=True)
    if _is_copy(cluster, profile, covered):
        return replace(profile, recreated=False)
    fields = profile.fields if keep_fields else _new_fields(cluster, profile, covered, total)
    log.info("%r was created anew, so what its old text taught is forgotten.", profile.name)
    anew = replace(
        profile,
        fields=fields,
        options=replace(profile.options, learnt=None),
        learn_at=learning.LEAST_DOCUMENTS if profile.has_learnt or profile.learn_at else 0,
        retaggings=profile.retaggings + 1,
        recreated=False,
    )
    return with_word_counts(cluster, anew, None, covered, recount=True)


def _are_replaced(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> bool:
    """Whether every index is new, and every earlier one deleted. A rollover deletes none."""
    if not covered or any(
        index.created <= profile.newest_index or profiles.holder(cluster, index)
        for index in covered
    ):
        return False
    # An index that has left an alias can have any name.
    by_alias = not all(indices.matches(profile.name, index.name) for index in covered)
    try:
        existing = indices.uuids(cluster, "*" if by_alias else profile.name)
    except DeniedError:
        return False
    return existing.isdisjoint(profiles.claimed(cluster, profile))


def _is_copy(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> bool:
    """Whether the documents came with the profile's tags, and are about what it has learnt."""
    if profile.stamp not in stamps.borne(cluster, covered, profile.output.meta):
        return False
    if not profile.has_learnt:
        return True
    learnt, newest = read_learnt(profile.options.learnt), max(covered, key=lambda i: i.created)
    keys = documents.values(cluster, [newest], profile.output.target, ())[:_COMPARED_KEYS]
    return 2 * sum(learnt.shared_key(key) is not None for key in keys) >= len(keys)


def _new_fields(
    cluster: Cluster, profile: Profile, covered: Sequence[Index], total: int
) -> tuple[str, ...]:
    survey = FieldSurvey(cluster, profile.name, covered, read_mappings(cluster, covered))
    # A few documents may only happen to lack a field, and the user left the others out.
    fields = survey.in_place_of(profile.fields, is_sure=total >= learning.LEAST_DOCUMENTS)
    survey.check(replace(profile, fields=fields), named=not {*DEFAULT_FIELDS} <= {*profile.fields})
    if fields != profile.fields:
        log.warning(
            "%r lacks some of its old fields, so it is read from %s. --fields names others.",
            *(profile.name, ", ".join(filter(survey.has, fields))),
        )
    return fields


def with_growth_learnt(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> Profile:
    """Returns the profile after learning again, if its indices have grown to `learn_at`."""
    if (
        not learning.learns_by_itself(profile)
        or learning.count(cluster, covered) < profile.learn_at
    ):
        return profile
    counted = with_word_counts(cluster, profile, None, covered, recount=True)
    return replace(learning.learnt(cluster, counted, covered), retaggings=profile.retaggings + 1)
