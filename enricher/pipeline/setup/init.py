"""`init`: check the indices, add the mapping, save the profile."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from uuid import uuid4

from enricher.engine import documents, indices, state
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.enrichment.output_fields import outdated_query
from enricher.enrichment.profile import DEFAULT_TARGET, Profile
from enricher.errors import UsageError
from enricher.options import Options
from enricher.pipeline.setup import preflight
from enricher.pipeline.setup.source_fields import Survey
from enricher.pipeline.setup.word_counts import with_counts
from enricher.pipeline.state import profiles
from enricher.text.models import resolve_languages

log = logging.getLogger(__name__)

VERSION_NOTICE = (
    "Tagging a document is a write: it raises _seq_no and _version. Writers that use if_seq_no, "
    "and by-query jobs, must retry on conflict. Writers that use version_type=external must "
    "change to external_gte, with versions that leave gaps, or tag before indexing. "
    "See docs/pipeline.md."
)


@dataclass(frozen=True)
class Choices:
    """What the user asked for. Whatever they left out stays as the saved profile has it."""

    options: Callable[[Options], Options] = lambda saved: saved
    fields: tuple[str, ...] = ()
    language_field: str | None = None
    target: str | None = None
    ingest_only: bool | None = None
    recount: bool = False


@dataclass(frozen=True)
class Setup:
    profile: Profile
    previous: Profile | None
    indices: list[Index]
    present_fields: list[str]

    @property
    def changed(self) -> bool:
        return self.previous is not None and self.previous.digest != self.profile.digest


def plan(cluster: Cluster, name: str, choices: Choices) -> Setup:
    """Runs every check, and writes nothing."""
    found = profiles.existing(cluster, name)
    for part in name.split(",") if "," in name else []:
        if not part.startswith("-") and not indices.resolve(cluster, part):
            log.warning("No open index matches %r so far. Check the name.", part)
    previous = profiles.load(cluster, name)
    if previous:
        profiles.check_not_retired(previous)
    else:
        for other, own in profiles.sharing(cluster, found):
            raise profiles.overlap_error(next(i for i in found if i.uuid in own), other.name)
    mappings = {index.uuid: indices.mapping(cluster, index.name) for index in found}
    base = previous or Profile(
        name, uuid4().hex, (), Options(), newest_index=max(index.created for index in found)
    )
    profile = _chosen(base, choices, is_new=previous is None)
    for index in found:
        preflight.check(profile, index, mappings[index.uuid])
    survey = Survey(cluster, name, found, mappings)
    profile = replace(profile, fields=profile.fields or survey.default_fields())
    if previous is None or profile.shape_digest() != previous.shape_digest():
        survey.check(profile, named=bool(choices.fields))
    profile = with_counts(cluster, profile, previous, found, choices.recount)
    if previous is None or profile.shape_digest() != previous.shape_digest():
        profile = profile.sealed()
    return Setup(profile, previous, found, [f for f in profile.fields if survey.has(f)])


def _chosen(base: Profile, choices: Choices, is_new: bool) -> Profile:
    target = choices.target or base.target
    if not re.fullmatch(r"[A-Za-z][\w-]*", target):
        raise UsageError(
            f"{target!r} cannot be the target field. Use a plain name such as {DEFAULT_TARGET}."
        )
    if target != base.target and not is_new:
        raise UsageError(
            f"{base.name!r} keeps its keyphrases in {base.target!r}. To move them, first run: "
            f"enricher remove '{base.name}'"
        )
    options = choices.options(base.options)
    if choices.recount and options.method != "tfidf":
        raise UsageError(f"{options.method} uses no word counts. --recount is for --method tfidf.")
    language_field = (
        base.language_field if choices.language_field is None else choices.language_field
    )
    return replace(
        base,
        fields=choices.fields or base.fields,
        # A machine that only watches needs no model, as long as it changes nothing.
        options=resolve_languages(options) if is_new or options != base.options else options,
        language_field=language_field or None,
        target=target,
        ingest_only=base.ingest_only if choices.ingest_only is None else choices.ingest_only,
    )


def apply(cluster: Cluster, planned: Setup) -> Setup:
    """The profile is saved last, so one that exists always has its mapping."""

    def merged(stored: Profile | None) -> Profile:
        """Another process may have run `init`, or raised the generation, meanwhile."""
        if stored is None:
            return planned.profile
        profiles.check_not_retired(stored)
        return replace(planned.profile, id=stored.id, generation=stored.generation)

    if planned.profile != planned.previous and not planned.profile.ingest_only:
        for index in [index for index in planned.indices if not index.write_block][-1:]:
            preflight.check_writable(cluster, index)
    state.ensure_index(cluster)
    for index in planned.indices:
        if index.write_block:
            log.warning("Index %r is left alone while %s is set.", index.name, index.write_block)
        else:
            preflight.prepare(cluster, planned.profile, index)
    if planned.profile == planned.previous:
        return planned
    return replace(planned, profile=profiles.change(cluster, planned.profile.name, merged))


def count_outdated(cluster: Cluster, profile: Profile, found: list[Index]) -> int:
    total = 0
    for index in found:
        if not index.write_block:
            indices.refresh_if_allowed(cluster, index.name)
        query = documents.all_of(index.filter, outdated_query(profile))
        total += documents.count(cluster, index.name, query)
    return total
