"""Hides from a tenant the learnt keys that only documents outside its alias spell out.

Learning keeps such keys out of the documents. A mask covers the time from when an alias is added
until the profile has learnt again and the documents have been tagged again.
"""

import time
from dataclasses import dataclass, field, replace
from functools import lru_cache

from enricher.engine.cluster import Cluster
from enricher.enrichment.output_fields import ENTITY_FIELDS
from enricher.enrichment.profile import Profile, short_hash
from enricher.options import Options
from enricher.pipeline.setup import tenants
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json

# Making a mask can take a request for each hundred variants, so one is kept for this long.
_SECONDS = 60
_MOST_KEPT = 256


@dataclass(frozen=True)
class Mask:
    """The `keys` to hide, and the profile's `options` without the variants that give them."""

    keys: frozenset[str]
    options: Options

    def hide_in(self, source: Json, profile: Profile) -> None:
        """Takes the keys out of our fields in a hit's source, with their scores and labels."""
        output = profile.output
        meta, tags = output.stored_meta(source), source.get(output.target)
        scores = meta.get("scores")
        if isinstance(tags, list) and isinstance(scores, list):
            meta["scores"] = [
                s for s, tag in zip(scores, tags, strict=False) if not self._hides(tag)
            ]
        lists = [(source, name) for name in (output.target, *map(output.extra, ENTITY_FIELDS))]
        for holder, name in (*lists, (meta, "labels"), (meta, "further"), (meta, "entities")):
            if isinstance(holder.get(name), list):
                holder[name] = [each for each in holder[name] if not self._hides(each)]

    def _hides(self, tag: object) -> bool:
        key = tag.get("key") if isinstance(tag, dict) else tag
        return isinstance(key, str) and key.lower() in self.keys


@dataclass(frozen=True)
class _Request:
    """A tenant to make a mask for. Requests with the same `identity` share one."""

    identity: tuple[object, ...]
    cluster: Cluster = field(compare=False)
    tenant: Scope = field(compare=False)


def mask_for(cluster: Cluster, tenant: Scope) -> Mask:
    shown = short_hash([(index.uuid, index.filter) for index in tenant.indices])
    period = int(time.monotonic() / _SECONDS)
    identity = tenant.profile.id, tenant.profile.digest, tenant.name, shown, period
    return _mask(_Request(identity, cluster, tenant))


@lru_cache(_MOST_KEPT)
def _mask(request: _Request) -> Mask:
    keys = tenants.foreign_keys(request.cluster, request.tenant)
    options = request.tenant.profile.options
    if keys and options.learnt:
        options = replace(options, learnt=tenants.without_keys(options.learnt, keys))
    return Mask(frozenset(keys), options)
