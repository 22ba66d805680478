"""`init`: check the indices, add the mapping, save the profile."""

import logging
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

from enricher.engine import documents, indices, state
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mappings
from enricher.engine.shards import refresh_writable
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import extractor_for
from enricher.enrichment.output_fields import OutputFields
from enricher.enrichment.profile import Profile
from enricher.errors import UsageError
from enricher.pipeline.setup import preflight, upkeep
from enricher.pipeline.setup.learning import learnt_again, learnt_if_wanted
from enricher.pipeline.setup.preview import preview
from enricher.pipeline.setup.source_fields import FieldSurvey
from enricher.pipeline.setup.word_counts import with_word_counts
from enricher.pipeline.state import profiles, stamps
from enricher.subjects.encoders.choice import resolve_encoder
from enricher.text.models import resolve_languages

log = logging.getLogger(__name__)

# What a user states about an index, and which shapes no tag.
_SWITCHES = ("ingest_only", "ignore_versions")
# The fields that a profile changes by itself.
_UPKEEP = ("learn_at", "retaggings", "recreated")


@dataclass(frozen=True)
class Setup:
    """A profile as planned or saved, the one before it, and its indices."""

    profile: Profile
    previous: Profile | None
    indices: list[Index]
    present_fields: list[str]

    @property
    def changed(self) -> bool:
        return self.previous is not None and self.previous.digest != self.profile.digest


def plan(cluster: Cluster, name: str, choices: Choices, learn: bool = True) -> Setup:
    """Returns the profile that the choices lead to. It runs every check, and writes nothing.

    Without `learn`, all learning is left to the caller.
    """
    present = profiles.existing(cluster, name)
    for part in name.split(",") if "," in name else []:
        if not part.startswith("-") and not indices.resolve(cluster, part):
            log.warning("No open index matches %r so far. Check the name.", part)
    previous = profiles.load(cluster, name)
    if previous:
        profiles.check_not_retired(previous)
    else:
        for other, covered in profiles.sharing(cluster, present):
            raise profiles.overlap_error(next(i for i in present if i.uuid in covered), other.name)
    mappings = read_mappings(cluster, present)
    if previous and not choices.afresh:
        stamps.check(cluster, previous, present)
    elif not choices.afresh:
        stamps.check_untagged(cluster, name, present)
    base = previous or Profile(
        name=name, id=uuid4().hex, fields=(), newest_index=max(index.created for index in present)
    )
    profile = _chosen(base, choices, is_new=previous is None)
    for index in present:
        preflight.check(profile, index, mappings[index.name])
    survey = FieldSurvey(cluster, name, present, mappings)
    profile = replace(profile, fields=profile.fields or survey.default_fields())
    if previous:
        profile = upkeep.after_recreation(
            cluster, profile, present, keep_fields=bool(choices.fields)
        )
    if previous is None or profile.settings_hash() != previous.settings_hash():
        survey.check(profile, named=bool(choices.fields))
    profile = with_word_counts(cluster, profile, previous, present, choices.recount)
    if learn and choices.need_learning(base, profile):
        profile = learnt_again(cluster, profile, present)
    elif learn:
        profile = learnt_if_wanted(cluster, profile, present, choices.learn, previous is None)
    profile = profile.succeeding(previous)
    return Setup(profile, previous, present, [f for f in profile.fields if survey.has(f)])


def _chosen(base: Profile, choices: Choices, is_new: bool) -> Profile:
    """Returns `base` with the choices applied, and its languages and encoder resolved."""
    output = OutputFields.named(choices.target or base.output.target)
    if output.target != base.output.target and not is_new:
        raise UsageError(
            f"{base.name!r} keeps its keyphrases in {base.output.target!r}. To move them, first "
            f"run: enricher remove '{base.name}'"
        )
    chosen = choices.over(base)
    # A machine that only watches needs no model, as long as it changes nothing.
    if is_new or chosen.options != base.options:
        chosen = replace(chosen, options=resolve_encoder(resolve_languages(chosen.options)))
        if chosen.output.extras:
            extractor_for(chosen.options)  # It checks their models, and prepares a taxonomy.
    given = {name: value for name in _SWITCHES if (value := getattr(choices, name)) is not None}
    return replace(chosen, target=output.target, **given)


def apply(cluster: Cluster, planned: Setup) -> Setup:
    """Maps the indices, then saves the profile, so one that exists always has its mapping."""
    if planned.profile != planned.previous and not planned.profile.ingest_only:
        for index in [index for index in planned.indices if not index.write_block][-1:]:
            preflight.check_writable(cluster, index, preflight.must_delete(planned.profile, index))
    state.ensure_index(cluster)
    for index in planned.indices:
        if index.write_block:
            log.warning("Index %r is left alone while %s is set.", index.name, index.write_block)
    preflight.prepare(cluster, planned.profile, *(i for i in planned.indices if not i.write_block))
    if planned.previous:
        migrate(cluster, planned.previous, planned.indices)
    stamps.accept(cluster, planned.profile, planned.indices)
    return replace(planned, profile=_saved(cluster, planned))


def migrate(cluster: Cluster, profile: Profile, covered: list[Index]) -> None:
    """Saves a profile of format 1 or 2 in today's, which keeps no sentence of a document."""

    def unchanged(stored: Profile | None) -> Profile:
        if stored is None:
            raise state.MissingStateError(f"The profile of {profile.name!r}")
        return stored

    if not stamps.are_listed(cluster, profile):
        state.check_index(cluster)
        profiles.change(cluster, profile.name, unchanged)
        stamps.accept(cluster, profile, covered)


def kept_up(
    cluster: Cluster, profile: Profile, covered: list[Index], *, learn: bool, save: bool = True
) -> Profile:
    """Returns a saved profile after the changes that it makes by itself, and saves those.

    `covered` must be all of its indices.
    """
    changed = upkeep.after_recreation(cluster, profile, covered)
    changed = upkeep.with_growth_learnt(cluster, changed, covered) if learn else changed
    if changed is profile:
        return profile
    planned = Setup(changed.succeeding(profile), profile, covered, [])
    if not save:
        return planned.profile
    if planned.profile.output != profile.output:
        # Those who tag before indexing may write the new fields as soon as the profile is saved.
        preflight.prepare_each(cluster, planned.profile, [i for i in covered if not i.write_block])
    stamps.note(cluster, [planned.profile.stamp])
    try:
        saved = _saved(cluster, planned)
    except (profiles.ProfileChangedError, profiles.NoProfileError):
        # Another process got there first.
        return profiles.reload(cluster, profile) or profile
    profiles.claim(cluster, saved, covered)  # Even an unfit index is then no longer new.
    return saved


def _saved(cluster: Cluster, planned: Setup) -> Profile:
    """Saves the planned profile, and returns it as it was stored."""
    if planned.profile == planned.previous:
        return planned.profile
    saved = profiles.change(cluster, planned.profile.name, partial(_merged, planned))
    stamps.note(cluster, [saved.stamp], [saved.id])  # It differs if another's edit came between.
    return saved


def _merged(planned: Setup, stored: Profile | None) -> Profile:
    """Returns the planned profile, merged with what another process has saved meanwhile.

    Raises ProfileChangedError if the two clash.
    """
    wanted, before = planned.profile, planned.previous
    if stored:
        profiles.check_not_retired(stored)
    if before is None:
        if stored is None or _asked(stored) == _asked(wanted):
            return stored or wanted
    elif stored and stored.id == before.id:
        vocabulary = stored.options.vocabulary
        hashes = (each.with_vocabulary(vocabulary).settings_hash() for each in (before, wanted))
        if stored.settings_hash() in hashes:
            if before.options.vocabulary == wanted.options.vocabulary:
                wanted = wanted.with_vocabulary(vocabulary)
            saved_meanwhile = {
                name: getattr(stored, name)
                for name in (*_SWITCHES, *_UPKEEP, "drafting")
                if getattr(before, name) == getattr(wanted, name)
            }
            return replace(wanted, generation=stored.generation, **saved_meanwhile).succeeding(
                stored
            )
    raise profiles.ProfileChangedError(
        f"The profile of {wanted.name!r} has changed meanwhile. Run the command again."
    )


def _asked(profile: Profile) -> object:
    """Returns what two first runs of one command share, though each drew its own sample."""
    options = profile.options
    plain = replace(profile, options=replace(options, learnt=None, counts=None))
    switches = [getattr(profile, name) for name in _SWITCHES]
    return plain.settings_hash(), profile.target, switches, profile.drafting, profile.has_learnt


def count_outdated(cluster: Cluster, done: Setup) -> int:
    """Returns how many documents are stale under the profile that was just saved."""
    refresh_writable(cluster, done.indices)
    outdated = documents.count(cluster, done.indices, done.profile.outdated_query)
    if done.changed and done.previous and done.profile.stamp == done.previous.stamp:
        return outdated + preview(cluster, done.indices, done.previous, done.profile, 0).stale
    return outdated
