"""Hides from a tenant the keys and labels whose words only documents outside its alias have.

An editor's merge or label can give such words to any document. So can a learnt variant, from when
an alias is added until the profile has learnt again and the documents have been tagged again.
"""

import time
from dataclasses import dataclass, field, replace
from functools import lru_cache

from enricher.collection.edits import entries, vocabulary_of
from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.enrichment.output_fields import ENTITY_FIELDS
from enricher.enrichment.profile import Profile, short_hash
from enricher.options import Options
from enricher.pipeline.setup import tenants
from enricher.pipeline.state.profiles import Scope
from enricher.text.clean.passages import as_key
from enricher.types import Json

# Making a mask can take a request for each hundred keys, so one is kept for this long.
_SECONDS = 300
_MOST_KEPT = 256


@dataclass(frozen=True)
class Mask:
    """What to hide. `options` are the profile's, less whatever gives it; None if nothing does."""

    keys: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    options: Options | None = None

    def hide_in(self, source: Json, profile: Profile) -> None:
        """Takes the keys out of our fields in a hit's source, with their scores."""
        output = profile.output
        meta, tags = output.stored_meta(source), source.get(output.target)
        scores = meta.get("scores")
        if isinstance(tags, list) and isinstance(scores, list):
            meta["scores"] = [
                s for s, tag in zip(scores, tags, strict=False) if not self._hides(tag)
            ]
        lists = [(source, name) for name in (output.target, *map(output.extra, ENTITY_FIELDS))]
        for holder, name in (*lists, (meta, "further"), (meta, "entities")):
            if isinstance(holder.get(name), list):
                holder[name] = [each for each in holder[name] if not self._hides(each)]

    def _hides(self, tag: object) -> bool:
        key = tag.get("key") if isinstance(tag, dict) else tag
        return isinstance(key, str) and key in self.keys


@dataclass(frozen=True)
class _Request:
    """A tenant to make a mask for. Requests with the same `identity` share one."""

    identity: tuple[object, ...]
    cluster: Cluster = field(compare=False)
    tenant: Scope = field(compare=False)


def mask_for(cluster: Cluster, tenant: Scope) -> Mask:
    """Returns the tenant's mask, which is made anew when its profile or its filter changes."""
    shown = short_hash([(index.uuid, index.filter) for index in tenant.indices])
    period = int(time.monotonic() / _SECONDS)
    identity = tenant.profile.id, tenant.profile.digest, tenant.name, shown, period
    return _mask(_Request(identity, cluster, tenant))


@lru_cache(_MOST_KEPT)
def _mask(request: _Request) -> Mask:
    cluster, tenant = request.cluster, request.tenant
    options = tenant.profile.options
    listed = list(entries(options.vocabulary))
    given = {each: as_key(each.into) for each in listed if each.into}
    given = {each: words for each, words in given.items() if words != as_key(each.phrase)}
    of_others = _of_others(cluster, tenant, set(given.values()))
    dropped = {each for each, words in given.items() if words in of_others}
    learnt_keys = tenants.foreign_keys(cluster, tenant)
    if not (dropped or learnt_keys):
        return Mask()
    return Mask(
        frozenset(learnt_keys | {given[each] for each in dropped if each.kind == "merge"}),
        frozenset(each.into for each in dropped),
        replace(
            options,
            learnt=options.learnt and tenants.without_keys(options.learnt, learnt_keys),
            vocabulary=vocabulary_of(each for each in listed if each not in dropped),
        ),
    )


def _of_others(cluster: Cluster, tenant: Scope, phrases: set[str]) -> set[str]:
    """The phrases that only other documents have, or of which only they have a word.

    A phrase that no document has is the editor's own wording, which anyone may see.
    """
    profile = tenant.profile
    if not (phrases := phrases - tenants.in_text(cluster, profile, tenant.indices, phrases)):
        return set()
    words = {word for phrase in phrases for word in phrase.split()} - phrases
    lacked = phrases | (words - tenants.in_text(cluster, profile, tenant.indices, words))
    theirs = tenants.in_text(cluster, profile, indices.resolve(cluster, profile.name), lacked)
    return {phrase for phrase in phrases if not theirs.isdisjoint([phrase, *phrase.split()])}
