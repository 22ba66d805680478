"""The two fields that an enriched document gains, and what they say about its freshness."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from enricher.engine.cluster import Json
from enricher.enrichment.profile import Profile, Text
from enricher.results import Extraction

FORMAT = 1

_LONGEST_REASON = 500


@dataclass(frozen=True)
class Redo:
    """Which documents to tag again although their fingerprint matches.

    Those written at `generation` or later have been redone, which lets the work resume.
    """

    which: Literal["none", "failed", "all"] = "none"
    generation: int = 0


def stamp(profile: Profile, text: Text, extraction: Extraction, generation: int) -> Json:
    """Every key is always there, since an update merges objects and keeps old keys."""
    return {
        profile.target: [each.key for each in extraction.keyphrases],
        profile.meta_field: {
            "status": extraction.status,
            "reason": extraction.reason and extraction.reason[:_LONGEST_REASON],
            "language": extraction.language,
            "scores": [each.score for each in extraction.keyphrases],
            "further": list(extraction.further),
            "fingerprint": profile.fingerprint(text),
            "profile": profile.digest,
            "generation": generation,
            "format": FORMAT,
        },
    }


def our_meta(profile: Profile, source: Mapping[str, Any]) -> Json | None:
    meta = source.get(profile.meta_field)
    return meta if isinstance(meta, dict) and meta.get("fingerprint") and "format" in meta else None


def holds_own_value(profile: Profile, source: Mapping[str, Any]) -> bool:
    """Whether the user has put something of their own where we would write."""
    return our_meta(profile, source) is None and any(
        source.get(name) not in (None, [], {}, "") for name in (profile.target, profile.meta_field)
    )


def is_stale(profile: Profile, source: Mapping[str, Any], text: Text, redo: Redo) -> bool:
    meta = our_meta(profile, source)
    if meta is None or meta["fingerprint"] != profile.fingerprint(text):
        return True
    if meta.get("scores") and not source.get(profile.target):
        return True  # A writer kept the meta object and dropped the keyphrases.
    generation = meta.get("generation")
    redone = isinstance(generation, int) and generation >= redo.generation
    return not redone and redo.which in ("all", meta.get("status"))


def without_stamp(profile: Profile, source: Json) -> Json:
    if holds_own_value(profile, source):
        return source
    return {k: v for k, v in source.items() if k not in (profile.target, profile.meta_field)}


def tagged_query(profile: Profile) -> Json:
    """Matches documents that bear our fields, stale or not."""
    return {"exists": {"field": f"{profile.meta_field}.status"}}


def current_query(profile: Profile) -> Json:
    """Matches documents tagged under the present profile; their text may have changed since."""
    return {"term": {f"{profile.meta_field}.profile": profile.digest}}


def outdated_query(profile: Profile) -> Json:
    """Matches documents never tagged, or tagged under an earlier profile."""
    return {"bool": {"must_not": current_query(profile)}}
