"""A large index's commonest keys, kept for a few minutes so that completion need not read all."""

import time
from dataclasses import dataclass, field
from functools import lru_cache

from enricher.enrichment.hashing import short_hash
from enricher.search import counts
from enricher.search.view import View
from enricher.types import Json

# With no more documents than this, the engine goes through all their keys between two keystrokes.
LARGE = 20_000
# How many keys of a field are kept, for how long, and for how many fields of all names.
KEPT, _SECONDS, _MOST_LISTS = 10_000, 300, 32


@dataclass(frozen=True)
class _Asked:
    """A field of a view. Views of one `identity` share its list."""

    identity: tuple[object, ...]
    tag_field: str
    view: View = field(compare=False)


def common_keys(view: View, tag_field: str) -> list[str] | None:
    """Returns a field's commonest keys, the commonest first, or None if the view is not large."""
    shown = short_hash([(index.uuid, index.filter) for index in view.indices])
    identity = view.profile.id, view.profile.digest, shown, int(time.monotonic() / _SECONDS)
    return _listed(_Asked(identity, tag_field, view))


@lru_cache(_MOST_LISTS)
def _listed(asked: _Asked) -> list[str] | None:
    everything: Json = {"match_all": {}}
    if asked.view.count_up_to(LARGE + 1, everything) <= LARGE:
        return None
    by_key = next(counts.deepening(asked.view, everything, asked.tag_field, KEPT)).by_key
    return sorted(by_key, key=lambda key: (-by_key[key], key))
