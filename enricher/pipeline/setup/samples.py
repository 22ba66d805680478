"""The documents that a profile learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import hits_across, sample
from enricher.enrichment.own_tags import no_tags_error, read_tags
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.text.fields import text_fields
from enricher.types import Json

# The most documents whose field of tags is read to find those that have some.
_MOST_SEARCHED = 500_000
# How many documents are read to tell a user which fields there are.
_SURVEYED = 100


def learning_sample(
    cluster: Cluster, profile: Profile, covered: Sequence[Index], most: int, characters: int
) -> Iterator[SourceText]:
    """Yields up to about `most` texts, or `characters` of text, in random order.

    If people's tags are to teach the subjects, up to half is drawn from the documents that have
    some, however few of all they are. Raises UsageError if there is none.
    """

    def hits(sampled: Sequence[Index], budget: int) -> Iterator[Json]:
        fields = profile.input_fields
        return hits_across(cluster, sampled, fields, most, budget, lambda s: profile.text(s).size)

    chosen = hits(covered, characters)
    if (field := profile.drafting.tags_from) and not profile.options.taxonomy:
        if not (tagged := tagged_hits(cluster, covered, field, max(most // 2, 1))):
            sources = sample(cluster, max(covered, key=lambda each: each.created), _SURVEYED, None)
            raise no_tags_error(field, chain.from_iterable(map(text_fields, sources)))
        if documents.count(cluster, covered) > most:
            ids = set(map(_identity, tagged))
            others = (hit for hit in chosen if _identity(hit) not in ids)
            turns = zip_longest(hits(_only(covered, tagged), characters // 2), others)
            chosen = islice(filter(None, chain.from_iterable(turns)), most)
    return (profile.text(hit.get("_source", {})) for hit in chosen)


def tagged_hits(cluster: Cluster, covered: Sequence[Index], field: str, most: int) -> list[Json]:
    """Returns up to `most` hits that have a tag in the field, drawn at random."""
    # The engine knows which documents have the field only if it is indexed, and not nested.
    exists = {"exists": {"field": field}}
    searched = covered
    if documents.count(cluster, covered, exists):
        searched = [replace(each, filter=documents.all_of(each.filter, exists)) for each in covered]
    hits = hits_across(cluster, searched, [field], _MOST_SEARCHED, _MOST_SEARCHED, lambda _: 1)
    return list(islice((hit for hit in hits if read_tags(hit.get("_source", {}), field)), most))


def _only(covered: Sequence[Index], hits: Sequence[Json]) -> list[Index]:
    """Returns the indices that have some of the hits, each with a filter that shows only those."""
    ids: dict[str, list[str]] = {}
    for hit in hits:
        ids.setdefault(hit["_index"], []).append(hit["_id"])
    return [
        replace(index, filter=documents.all_of(index.filter, {"terms": {"_id": ids[index.name]}}))
        for index in covered
        if index.name in ids
    ]


def _identity(hit: Json) -> tuple[str, str]:
    return hit["_index"], hit["_id"]
