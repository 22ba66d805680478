"""What a change of profile would do to the documents, told from a sample. It writes nothing."""

from dataclasses import dataclass

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import hits_across
from enricher.enrichment.enrich import LEARNT_FROM, extract_isolated, extractor_for
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.pipeline.setup.learning import MOST_CHARACTERS
from enricher.types import Json

# The most documents, and characters, that are tagged under both profiles.
_COMPARED, _COMPARED_CHARACTERS = 400, 2_000_000
# How many changed documents are shown, each with this many characters of its title.
_EXAMPLES = 5
_TITLE = 80


@dataclass(frozen=True)
class Preview:
    """How many of all `documents` become `stale`, and how many have tags or labels `changed`.

    The counts are estimates unless `exact`.
    """

    documents: int
    stale: int
    changed: int
    exact: bool
    examples: list[Json]


def preview(
    cluster: Cluster, covered: list[Index], old: Profile, new: Profile, compared: int = _COMPARED
) -> Preview:
    total = documents.count(cluster, covered)
    # Under another stamp every document is stale, so only those to compare are read.
    most = LEARNT_FROM if old.stamp == new.stamp else compared
    read = stale = size = 0
    to_compare: list[tuple[str, SourceText]] = []
    for hit in hits_across(
        cluster, covered, new.input_fields, most, MOST_CHARACTERS, lambda s: new.text(s).size
    ):
        text = new.text(hit.get("_source", {}))
        read += 1
        if old.fingerprint(text) != new.fingerprint(text):
            stale += 1
            if len(to_compare) < compared and size < _COMPARED_CHARACTERS:
                to_compare.append((hit["_id"], text))
                size += text.size
    changes = _changes(to_compare, old, new) if to_compare else []
    scale = total / max(read, 1)
    changed = round(scale * stale * len(changes) / max(len(to_compare), 1))
    return Preview(
        total,
        round(scale * stale),
        changed,
        read == total and len(to_compare) == stale,
        changes[:_EXAMPLES],
    )


def _changes(texts: list[tuple[str, SourceText]], old: Profile, new: Profile) -> list[Json]:
    """Returns the labels that each text loses and gains, for those whose tags differ."""
    before, after = (
        extract_isolated(extractor_for(p.options.without_taxonomy), [text for _, text in texts])
        for p in (old, new)
    )
    changes = []
    for (id, text), *results in zip(texts, before, after, strict=True):
        had, has = (
            [(e.key, e.label) for e in result.keyphrases]
            + [(e.key, e.label) for e in result.entities or ()]
            for result in results
        )
        if had != has:
            title = " ".join(" ".join(text.values[:1])[: 4 * _TITLE].split())[:_TITLE]
            removed, added = (
                [tag[1] for tag in dict.fromkeys(a) if tag not in b]
                for a, b in ((had, has), (has, had))
            )
            changes.append({"id": id, "title": title, "removed": removed, "added": added})
    return sorted(changes, key=lambda each: not each["removed"] + each["added"])
