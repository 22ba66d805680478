"""Labelled documents drawn from an index, for training."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import sample_across
from enricher.engine.shards import refresh_writable
from enricher.enrichment.profile import Profile
from enricher.errors import UsageError
from enricher.evaluation.datasets import Labelled, Layout, labelled
from enricher.files import Record
from enricher.pipeline.state import profiles
from enricher.types import Json, OnError

# About the most bytes of sources that are read for training.
_MAX_BYTES = 50_000_000


def profile_of(cluster: Cluster, name: str) -> Profile | None:
    """The profile that covers an index, by whatever name it was saved."""
    try:
        return profiles.scope(cluster, name).profile
    except profiles.NoProfileError:
        return None


def layout_of(profile: Profile | None, labels: Sequence[str]) -> Layout:
    """The layout that reads text as the profile does, and never takes our tags for labels."""
    usual = Layout()
    if profile is None:
        return replace(usual, labels=labels or usual.labels)
    for name in set(profile.output.names).intersection(labels):
        raise UsageError(
            f"{name!r} holds the tags that enricher wrote, which can teach it "
            "nothing. Name a field of your own tags with --labels."
        )
    labels = labels or [each for each in usual.labels if each != profile.output.target]
    return Layout(profile.fields, labels, profile.language_field or usual.language)


def sample_labelled(
    cluster: Cluster, name: str, layout: Layout, most: int, on_error: OnError
) -> list[Labelled]:
    """About `most` documents, from each index behind the name in proportion to what it has."""
    sources = _sources(cluster, profiles.existing(cluster, name), layout, most)
    drawn = (Record(f"sample {at}", source) for at, source in enumerate(sources, 1))
    return labelled(drawn, on_error, layout, f"Index {name!r}")


def _sources(cluster: Cluster, covered: list[Index], layout: Layout, most: int) -> Iterator[Json]:
    refresh_writable(cluster, covered)
    has_labels = {"bool": {"should": [{"exists": {"field": each}} for each in layout.labels]}}
    # The labels may be in the sources without being indexed.
    if documents.count(cluster, covered, has_labels):
        covered = [
            replace(each, filter=documents.all_of(each.filter, has_labels)) for each in covered
        ]
    fields = layout.read_fields
    return sample_across(cluster, covered, fields, most, _MAX_BYTES, lambda s: len(json.dumps(s)))
