"""`learn`: learns an index's collection, and previews or saves the result."""

from dataclasses import replace

from enricher.collection.learnt import read_learnt
from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import LEARNT_FROM
from enricher.enrichment.profile import Profile
from enricher.pipeline.setup import init, learning
from enricher.pipeline.setup.preview import preview
from enricher.pipeline.state import profiles
from enricher.types import Json

_SHOWN = 10


def learn(cluster: Cluster, name: str, sample: int | None, forget: bool, dry_run: bool) -> Json:
    """Returns what was learnt, and its effect. A name with no profile gets one."""
    try:
        scope = profiles.scope(cluster, name)
        planned = init.plan(cluster, scope.profile.name, Choices())
    except profiles.NoProfileError:
        planned = init.plan(cluster, name, Choices(learn=False))
        scope = profiles.Scope(name, planned.profile, planned.indices)
    old = planned.profile
    new = replace(old, options=replace(old.options, learnt=None))
    new = new if forget else learning.learnt(cluster, new, scope.indices, sample or LEARNT_FROM)
    planned = replace(planned, profile=new.succeeding(planned.previous))
    if dry_run:
        return summary(planned.profile) | vars(
            preview(cluster, planned.indices, old, planned.profile)
        )
    return summary(planned.profile) | {
        "stale": init.count_outdated(cluster, init.apply(cluster, planned))
    }


def summary(profile: Profile) -> Json:
    learnt = read_learnt(profile.options.learnt)
    subjects = [
        s for keys in learnt.languages.values() for s in keys.subjects.values() if s.about > 1
    ]
    subjects.sort(key=lambda each: -(each.about**2) / each.mention)
    variants = sorted(
        learnt.variants, key=lambda each: -getattr(learnt.subject(each.key), "about", 0)
    )
    return {
        "profile": profile.name,
        "sampled": learnt.documents,
        "boilerplate": _some(sorted(learnt.boilerplate, key=lambda each: (-len(each), each))),
        "subjects": _some([each.label for each in subjects]),
        "variants": _some([f"{each.form} → {each.key}" for each in variants]),
    }


def _some(found: list[str]) -> Json:
    return {"count": len(found), "examples": found[:_SHOWN]}
