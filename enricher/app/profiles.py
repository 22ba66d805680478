"""`init`, and the profile that `run`, `watch` and `backfill` find or set up."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError, UnavailableError
from enricher.enrichment.choices import Choices
from enricher.enrichment.output_fields import ENTITY_FIELDS
from enricher.enrichment.own_tags import held_out_report
from enricher.enrichment.profile import Profile
from enricher.options import Options
from enricher.pipeline.setup import init, preflight, writers
from enricher.pipeline.state import profiles, stamps
from enricher.search.view import load_view
from enricher.subjects.concepts import taxonomy_of
from enricher.subjects.themes.stored import theme_labels
from enricher.types import Json

log = logging.getLogger(__name__)

# A function that is called with a new profile's options, before the profile starts to learn.
IfNew = Callable[[Options], None]


def set_up(cluster: Cluster, name: str, choices: Choices) -> init.Setup:
    return save(cluster, _plan(cluster, name, choices))


def save(cluster: Cluster, planned: init.Setup) -> init.Setup:
    """Saves a planned profile, and logs what follows from it."""
    done = init.apply(cluster, planned)
    profile = done.profile
    held_out = (profile.options.taxonomy_in_use or {}).get("held_out")
    if held_out and (not done.previous or done.previous.options.learnt != profile.options.learnt):
        log.info("%s", held_out_report(held_out))
    if done.previous is None:
        read = ", ".join(done.present_fields or profile.fields)
        log.info("Saved a profile for %r: %s from %s.", profile.name, profile.output.target, read)
    elif done.changed:
        stale = init.count_outdated(cluster, done)
        log.info(
            "The profile of %r changed, which leaves %s documents stale. New writes get the new "
            "profile; `enricher backfill` tags the rest.",
            *(profile.name, f"{stale:,}"),
        )
    return done


def _plan(cluster: Cluster, name: str, choices: Choices) -> init.Setup:
    planned = init.plan(cluster, name, choices)
    _warn_of_writers(cluster, planned.profile, planned.indices)
    return planned


def _warn_of_writers(cluster: Cluster, profile: Profile, covered: Sequence[indices.Index]) -> None:
    with suppress(EngineError):  # It is only advice, which a shard that is down must not stop.
        for index, warning in writers.warnings(cluster, profile, covered, tagged=False):
            log.warning("Index %r: %s", index, warning)


def profile_of(cluster: Cluster, name: str) -> Profile:
    """The profile to tag with under a name, which gives a tenant no other tenant's words."""
    return load_view(cluster, name).tagging


def summary(cluster: Cluster, done: init.Setup) -> Json:
    profile = done.profile
    return {
        "profile": profile.name,
        "indices": [each.name for each in done.indices],
        "fields": done.present_fields or list(profile.fields),
        "target": profile.output.target,
        "method": profile.options.method,
        "top": profile.options.top,
        "languages": list(profile.options.languages),
        **_extras(profile),
        "stale": init.count_outdated(cluster, done),
    }


def _extras(profile: Profile) -> Json:
    options = profile.options
    extras: Json = {"entities": list(ENTITY_FIELDS)} if options.entities else {}
    if options.taxonomy:
        concepts = taxonomy_of(options.taxonomy).concepts
        linked = sum(bool(each.parents) for each in concepts)
        trained = ", trained" * ("trained" in options.taxonomy)
        extras["taxonomy"] = f"{len(concepts):,} concepts, {linked:,} with a parent{trained}"
        extras["encoder"] = options.encoder
    elif options.taxonomy_in_use:
        count, field = (
            len(taxonomy_of(options.taxonomy_in_use).concepts),
            profile.drafting.tags_from,
        )
        extras["taxonomy"] = (
            f"{count:,} concepts, learnt from {repr(field) if field else 'the text'}"
        )
    if options.themes is not None:
        extras["themes"] = len(theme_labels(options.themes))
    return extras


def scope_for(
    cluster: Cluster, name: str, choices: Choices, if_new: IfNew | None = None
) -> tuple[profiles.Scope, init.Setup | None]:
    """Returns the scope to work on, and the plan of its profile if that is not saved yet.

    A profile is planned if the name has none, or if any choice was made.
    """
    if not choices:
        with suppress(profiles.NoProfileError):
            saved = profiles.scope(cluster, name)
            stamps.check(cluster, saved.profile, saved.indices)
            _warn_of_writers(cluster, saved.profile, saved.indices)
            return saved, None
    if if_new and not profiles.load(cluster, name):
        if_new(choices.config().options)
    planned = _plan(cluster, name, choices)
    return profiles.Scope(name, planned.profile, planned.indices), planned


def to_watch(
    cluster: Cluster, names: Sequence[str], choices: Choices, if_new: IfNew | None = None
) -> list[Profile]:
    """Returns each name's profile, saving one first where there is none or a choice was made."""
    watched = []
    for name in dict.fromkeys(names):
        # A saved profile's indices may come and go, or be unfit; the watcher reports on each.
        earlier = profiles.load(cluster, name)
        if if_new and not earlier:
            if_new(choices.config().options)
        saved = None if choices else earlier
        profile = saved or set_up(cluster, name, choices).profile
        profiles.check_not_retired(profile)
        preflight.check_updatable(profile)
        if saved:
            with suppress(UnavailableError):  # The watcher waits that out.
                present = indices.granted(cluster, name)
                stamps.check(cluster, saved, present)
                _warn_of_writers(cluster, saved, present)
        watched.append(profile)
    return watched
