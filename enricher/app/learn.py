"""`learn`: learns an index's collection, and previews or saves the result."""

from collections.abc import Sequence
from dataclasses import replace

from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import sample_across
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import LEARNT_FROM
from enricher.enrichment.profile import Profile
from enricher.errors import UsageError
from enricher.keys.typed import as_key
from enricher.learnt import read_learnt
from enricher.options import Options
from enricher.pipeline.setup import init, learning, tenants
from enricher.pipeline.setup.preview import preview
from enricher.pipeline.state import profiles
from enricher.subjects.edits import Edits
from enricher.text.documents import MAX_CHARACTERS, clean_texts
from enricher.text.sentences import form_of
from enricher.types import Json

# How many examples of each kind are shown.
_SHOWN = 10
# The most documents, and characters, that are read for examples of boilerplate.
_EXAMPLE_SAMPLE = (200, 2_000_000)


def learn(
    cluster: Cluster,
    name: str,
    sample: int | None,
    forget: bool,
    dry_run: bool,
    choices: Choices | None = None,
) -> Json:
    """Returns what was learnt, and its effect. A name with no profile gets one."""
    choices = choices or Choices()
    if forget and choices:
        raise UsageError("--forget drops all that was learnt. Leave out the other flags.")
    try:
        scope = profiles.scope(cluster, name)
        planned = init.plan(cluster, scope.profile.name, choices, learn=False)
    except profiles.NoProfileError:
        planned = init.plan(cluster, name, choices, learn=False)
        scope = profiles.Scope(name, planned.profile, planned.indices)
    chosen = planned.profile
    old = planned.previous if planned.previous and choices else chosen
    if forget:
        forgotten = replace(old, options=replace(old.options, learnt=None))
        forgotten = replace(forgotten, drafting=replace(old.drafting, tags_from=None))
        new = tenants.confined(cluster, forgotten, old.options.learnt)
    else:
        new = learning.learnt(cluster, chosen, scope.indices, sample or LEARNT_FROM)
    if forget or scope.name != old.name:  # Learning by itself would undo the user's choice.
        new = replace(new, learn_at=0)
    planned = replace(planned, profile=new.succeeding(planned.previous))
    report = summary(planned.profile, boilerplate_examples(cluster, new, scope.indices))
    if dry_run:
        return report | vars(preview(cluster, scope.indices, old, planned.profile))
    return report | {"stale": init.count_outdated(cluster, init.apply(cluster, planned))}


def boilerplate_examples(cluster: Cluster, profile: Profile, indices: list[Index]) -> list[str]:
    """The boilerplate of some documents, longest first. The profile holds only its hashes."""
    hashes = read_learnt(profile.options.learnt).boilerplate
    if not hashes:
        return []
    sources = sample_across(
        cluster, indices, profile.input_fields, *_EXAMPLE_SAMPLE, lambda s: profile.text(s).size
    )
    documents = clean_texts((profile.text(each).values for each in sources), None, MAX_CHARACTERS)
    by_form = {
        form_of(s): s.strip() for each in documents for s in each.without(hashes).boilerplate
    }
    return sorted(by_form.values(), key=lambda each: (-len(each), each))


def summary(profile: Profile, boilerplate: Sequence[str] = ()) -> Json:
    """Returns how much a profile has learnt of each kind, with examples.

    The examples of boilerplate are passed in, as a profile holds only hashes of it. The member
    `subjects` tells of the shared keys, as it did in 0.1.0, and `taxonomy` of the subjects.
    """
    learnt = read_learnt(profile.options.learnt)
    shared_keys = [
        s for keys in learnt.languages.values() for s in keys.shared.values() if s.about > 1
    ]
    shared_keys.sort(key=lambda each: -(each.about**2) / each.mention)
    variants = sorted(
        learnt.variants, key=lambda each: -getattr(learnt.shared_key(each.key), "about", 0)
    )
    return {
        "profile": profile.name,
        "sampled": learnt.documents,
        "boilerplate": {"count": len(learnt.boilerplate), "examples": list(boilerplate[:_SHOWN])},
        "subjects": _counted_with_examples([each.label for each in shared_keys]),
        "variants": _counted_with_examples([f"{each.form} → {each.key}" for each in variants]),
    } | drafted(profile.options)


def drafted(options: Options) -> Json:
    """Returns the `taxonomy` and the `themes` that were learnt, each with a count and examples.

    A taxonomy of people's tags also says how well it did on the documents that were `held_out`.
    """
    edits, report = Edits(options), {}
    if edits.taxonomy and not options.taxonomy:
        stored = options.taxonomy_in_use or {}
        held_out = {"held_out": stored["held_out"]} if "held_out" in stored else {}
        labels = edits.subjects.listed(each.id for each in edits.taxonomy.concepts)
        learnt = read_learnt(options.learnt)
        labels.sort(key=lambda label: -getattr(learnt.shared_key(as_key(label)), "about", 0))
        report["taxonomy"] = _counted_with_examples(labels) | held_out
    if options.themes is not None:
        report["themes"] = _counted_with_examples(edits.themes.listed(edits.theme_labels))
    return report


def _counted_with_examples(items: list[str]) -> Json:
    return {"count": len(items), "examples": items[:_SHOWN]}
