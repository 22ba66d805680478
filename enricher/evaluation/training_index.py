"""Labelled documents drawn from an index, for training."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import ceil

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster, Json
from enricher.engine.indices import Index
from enricher.enrichment.profile import Profile
from enricher.errors import UsageError
from enricher.evaluation.datasets import Labelled, Layout, labelled
from enricher.files import Document
from enricher.pipeline.state import profiles

# An index's share comes in one answer, so long documents make it smaller.
_MAX_BYTES = 50_000_000
_PROBE = 20


def profile_of(cluster: Cluster, name: str) -> Profile | None:
    """The profile that covers an index, by whatever name it was saved."""
    try:
        return profiles.scope(cluster, name).profile
    except profiles.NoProfileError:
        return None


def layout_of(profile: Profile | None, labels: Sequence[str]) -> Layout:
    """Text is read as the profile reads it. Our own tags are never taken for labels."""
    usual = Layout()
    if profile is None:
        return replace(usual, labels=labels or usual.labels)
    if profile.target in labels:
        raise UsageError(
            f"{profile.target!r} holds the tags that enricher wrote, which can teach it nothing. "
            "Name a field of your own tags with --labels."
        )
    labels = labels or [each for each in usual.labels if each != profile.target]
    return Layout(profile.fields, labels, profile.language_field or usual.language)


def sample_labelled(
    cluster: Cluster, name: str, layout: Layout, most: int, on_error: Callable[[str], None]
) -> list[Labelled]:
    """About `most` documents, from each index behind the name in proportion to what it has."""
    sources = _sources(cluster, profiles.existing(cluster, name), layout, most)
    drawn = (Document(f"sample {at}", source) for at, source in enumerate(sources, 1))
    return labelled(drawn, on_error, layout, f"Index {name!r}")


def _sources(cluster: Cluster, found: list[Index], layout: Layout, most: int) -> Iterator[Json]:
    for index in found:
        if not index.write_block:
            indices.refresh_if_allowed(cluster, index.name)
    has_labels = {"bool": {"should": [{"exists": {"field": each}} for each in layout.labels]}}
    narrowed = [replace(each, filter=documents.all_of(each.filter, has_labels)) for each in found]
    sizes = _sizes(cluster, narrowed)
    if not any(sizes):
        # The labels may be in the sources without being indexed.
        narrowed, sizes = found, _sizes(cluster, found)
    for index, size in zip(narrowed, sizes, strict=True):
        if size and (probe := documents.sample(cluster, index, _PROBE, layout.read_fields)):
            fitting = _MAX_BYTES * len(probe) / len(json.dumps(probe))
            share = ceil(min(most, fitting) * size / sum(sizes))
            yield from documents.sample(cluster, index, share, layout.read_fields)


def _sizes(cluster: Cluster, found: list[Index]) -> list[int]:
    return [documents.count(cluster, each.name, documents.all_of(each.filter)) for each in found]
