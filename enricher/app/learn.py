"""`learn`: learns an index's collection, and previews or saves the result."""

from collections.abc import Sequence
from dataclasses import replace

from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import sample_across
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import LEARNT_FROM
from enricher.enrichment.profile import Profile
from enricher.learnt import read_learnt
from enricher.pipeline.setup import init, learning, tenants
from enricher.pipeline.setup.preview import preview
from enricher.pipeline.state import profiles
from enricher.text.documents import MAX_CHARACTERS, clean_texts
from enricher.text.sentences import form_of
from enricher.types import Json

# How many examples of each kind are shown.
_SHOWN = 10
# The most documents, and characters, that are read for examples of boilerplate.
_EXAMPLE_SAMPLE = (200, 2_000_000)


def learn(cluster: Cluster, name: str, sample: int | None, forget: bool, dry_run: bool) -> Json:
    """Returns what was learnt, and its effect. A name with no profile gets one."""
    try:
        scope = profiles.scope(cluster, name)
        planned = init.plan(cluster, scope.profile.name, Choices())
    except profiles.NoProfileError:
        planned = init.plan(cluster, name, Choices(learn=False))
        scope = profiles.Scope(name, planned.profile, planned.indices)
    old = planned.profile
    if forget:
        forgotten = replace(old, options=replace(old.options, learnt=None))
        new = tenants.confined(cluster, forgotten, old.options.learnt)
    else:
        new = learning.learnt(cluster, old, scope.indices, sample or LEARNT_FROM)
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
    `subjects` tells of the shared keys.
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
    }


def _counted_with_examples(items: list[str]) -> Json:
    return {"count": len(items), "examples": items[:_SHOWN]}
