"""Learns a profile's collection from a sample of its indices, and says when that is due."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mappings
from enricher.engine.shards import refresh_writable
from enricher.enrichment.enrich import LEARNT_FROM, with_learnt
from enricher.enrichment.output_fields import SUBJECT_LABELS, SUBJECTS, THEME
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import EnricherError
from enricher.options import AUTO_THEMES, NO_THEMES
from enricher.pipeline.setup import preflight, tenants
from enricher.pipeline.setup.samples import learning_sample

log = logging.getLogger(__name__)

# Fewer documents hardly show what they share, so nothing is learnt unless the user asks.
LEAST_DOCUMENTS = 36
# About the most characters of text that learning reads.
MOST_CHARACTERS = 150_000_000
# Learning again only after doubling keeps all the retagging under two writes a document.
_GROWTH = 2


def learnt(
    cluster: Cluster, profile: Profile, covered: Sequence[Index], sample: int = LEARNT_FROM
) -> Profile:
    """The profile, with what it learns from the documents inside the indices' filters.

    It is to learn again when they have doubled, unless the sample could not grow with them.
    """
    total = count(cluster, covered)
    if not total:
        raise EnricherError(f"{profile.name!r} has no documents to learn from. Index some first.")
    log.info(
        "Learning the collection from up to %s documents of %r.",
        f"{min(total, sample):,}",
        profile.name,
    )
    earlier, profile = profile.options.learnt, _sparing_own_fields(cluster, profile, covered)
    sizes: list[int] = []

    def texts() -> Iterator[SourceText]:
        for text in learning_sample(cluster, profile, covered, sample, MOST_CHARACTERS):
            sizes.append(text.size)
            yield text

    options = with_learnt(profile.options, texts(), total, profile.drafting)
    learn_at = 0
    if total < sample and _GROWTH * sum(sizes) <= MOST_CHARACTERS:
        if (now := count(cluster, covered)) >= _GROWTH * total:
            return learnt(cluster, profile, covered, sample)  # It is outgrown before it is saved.
        learn_at = _next_at(now)
    taught = replace(profile, options=options, learn_at=learn_at)
    return tenants.confined(cluster, taught, earlier)


def _sparing_own_fields(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> Profile:
    """Returns the profile, set to draft nothing whose field an index has mapped as its own."""
    output, drafting = profile.output, profile.drafting
    mappings = read_mappings(cluster, covered).values()
    taken = {name for each in mappings for name in preflight.others_fields(each)}
    if drafting.subjects and not drafting.tags_from:
        for name in taken & {output.extra(SUBJECTS), output.extra(SUBJECT_LABELS)}:
            log.warning("%r has its own field %r, so it gets no subjects.", profile.name, name)
            drafting = replace(drafting, subjects=False)
    if drafting.themes == AUTO_THEMES and (name := output.extra(THEME)) in taken:
        log.warning("%r has its own field %r, so it gets no themes.", profile.name, name)
        drafting = replace(drafting, themes=NO_THEMES)
    return replace(profile, drafting=drafting)


def learnt_again(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> Profile:
    """The profile after a choice that takes learning. With no documents, it learns later."""
    if count(cluster, covered):
        return learnt(cluster, profile, covered)
    return replace(profile, learn_at=LEAST_DOCUMENTS)


def learnt_if_wanted(
    cluster: Cluster, profile: Profile, covered: Sequence[Index], asked: bool | None, is_new: bool
) -> Profile:
    """The profile after `--learn`, `--no-learn` or neither. Only a new one learns unasked."""
    if asked is False:
        return replace(profile, learn_at=0)
    if profile.has_learnt or not (asked or is_new):
        return profile
    total = count(cluster, covered)
    if total < (1 if asked else LEAST_DOCUMENTS):
        return replace(profile, learn_at=LEAST_DOCUMENTS)
    if not asked:
        if documents.count(cluster, covered, profile.succeeding(None).current_query):
            # A removed profile left these tags, and learning would make them stale.
            return replace(profile, learn_at=_next_at(total))
        log.info("A new profile first learns its collection. --no-learn would leave that out.")
    return learnt(cluster, profile, covered)


def learns_by_itself(profile: Profile) -> bool:
    """Whether the profile learns again as its indices grow.

    One that only tags before indexing does not, as its stored documents could not follow.
    """
    return bool(profile.learn_at) and not profile.ingest_only


def advice(profile: Profile, total: int) -> str | None:
    """Returns advice to run `learn`, if that is due and the profile will not do it by itself."""
    then = profile.options.learnt["total"] if profile.options.learnt else 0
    if learns_by_itself(profile) or total < _next_at(then):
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


def count(cluster: Cluster, covered: Sequence[Index]) -> int:
    """Returns how many documents lie inside the indices' filters, after a refresh."""
    refresh_writable(cluster, covered)
    return documents.count(cluster, covered)


def _next_at(total: int) -> int:
    """Returns the number of documents at which to learn again, after learning from `total`."""
    return max(LEAST_DOCUMENTS, _GROWTH * total)
