"""Tags a stream of bulk actions, in the forms that both clients' bulk helpers take."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from enricher.engine import exact
from enricher.engine.cluster import Cluster
from enricher.enrichment.enrich import enrich_many
from enricher.enrichment.profile import Profile
from enricher.ingest.destinations import Destinations
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json

# The most actions, and characters of text, that are held back to be tagged together.
CHUNK_ACTIONS = 100
CHUNK_CHARACTERS = 200_000


@dataclass(frozen=True, slots=True)
class _Held:
    """An action that waits in a chunk. `source` is None if it passes as it is."""

    action: Any
    source: Mapping[str, Any] | None = None
    size: int = 0


def enriched(
    cluster: Cluster, actions: Iterable[Any], current_scope: Callable[[], Scope]
) -> Iterator[Any]:
    """Yields the actions in order, with our fields added to each document that needs them."""
    stream, destinations = iter(actions), Destinations(cluster)
    more = True
    while more:
        scope = current_scope()
        chunk: list[_Held] = []
        size = 0
        try:
            for action in stream:
                chunk.append(_hold(action, scope, destinations))
                size += chunk[-1].size
                # Anything else is a helper's own signal, such as one to flush now.
                is_signal = not isinstance(action, Mapping | str | bytes)
                if len(chunk) >= CHUNK_ACTIONS or size >= CHUNK_CHARACTERS or is_signal:
                    break
            else:
                more = False
        except Exception:
            # What the stream gave before it broke would have been sent without us.
            yield from _tagged(scope.profile, chunk)
            raise
        yield from _tagged(scope.profile, chunk)


def _hold(action: Any, scope: Scope, destinations: Destinations) -> _Held:
    """Returns the action, with its parsed source if that is to be tagged."""
    body, index = action, None
    if isinstance(action, Mapping):
        # Copies, as a generator may fill one dict again for each action.
        action = {k: dict(v) if isinstance(v, dict) else v for k, v in action.items()}
        if action.get("_op_type", "index") not in ("index", "create"):
            return _Held(action)
        body, index = action.get("_source", action), action.get("_index")
    source = _parsed(body) if isinstance(body, str | bytes) else body
    if not isinstance(source, Mapping) or not destinations.is_ours(scope, index):
        return _Held(action)
    if not scope.profile.needs_tags(source):
        return _Held(action)
    return _Held(action, source, scope.profile.text(source).size)


def _parsed(body: str | bytes) -> Any:
    """The body's JSON, or None: the engine will say what is wrong with it."""
    with suppress(ValueError, RecursionError):
        return exact.loads_source(body)
    return None


def _tagged(profile: Profile, chunk: list[_Held]) -> Iterator[Any]:
    our_fields = iter(
        enrich_many(profile, [each.source for each in chunk if each.source is not None])
    )
    for each in chunk:
        if each.source is None:
            yield each.action
        elif isinstance(each.action, Mapping) and "_source" in each.action:
            body = _with(each.action["_source"], each.source, next(our_fields))
            yield {**each.action, "_source": body}
        else:
            yield _with(each.action, each.source, next(our_fields))


def _with(body: Any, source: Mapping[str, Any], fields: Json) -> Any:
    """The source and our fields, in the form that the body came in."""
    if isinstance(body, Mapping):
        return {**source, **fields}
    encoded = exact.dumps({**source, **fields}, source).encode(errors="backslashreplace")
    return encoded if isinstance(body, bytes) else encoded.decode()
