"""What a change of profile would do to the documents, told from a sample. It writes nothing."""

from dataclasses import dataclass

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import hits_across
from enricher.enrichment.enrich import LEARNT_FROM, extract_isolated, extractor_for
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.options import Options
from enricher.pipeline.setup.learning import MOST_CHARACTERS
from enricher.results import Extraction
from enricher.types import Json

# The most documents, and characters, that are tagged under both profiles.
_COMPARED, _COMPARED_CHARACTERS = 400, 2_000_000
# How many changed documents are shown, each with this many characters of its title.
_EXAMPLES = 5
_TITLE = 80

# A document's id, and its text as the old profile and the new one read it.
_Compared = tuple[str, SourceText, SourceText]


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
    fields = [*new.input_fields, *old.input_fields, new.output.meta]
    read = stale = size = 0
    to_compare: list[_Compared] = []
    for hit in hits_across(
        cluster, covered, fields, most, MOST_CHARACTERS, lambda s: new.text(s).size
    ):
        source = hit.get("_source", {})
        text, assigned = new.text(source), new.output.assigned(source)
        read += 1
        had, has = ((each.fingerprint(text), each.effect_on(assigned)) for each in (old, new))
        if had != has:
            stale += 1
            if len(to_compare) < compared and size < _COMPARED_CHARACTERS:
                to_compare.append((hit["_id"], old.text(source), text))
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


def _changes(texts: list[_Compared], old: Profile, new: Profile) -> list[Json]:
    """Returns the labels that each text loses and gains, for those whose tags differ."""
    before = extract_isolated(extractor_for(_shaping(old, new)), [text for _, text, _ in texts])
    after = extract_isolated(extractor_for(_shaping(new, old)), [text for _, _, text in texts])
    changes = []
    for (id, _, text), *results in zip(texts, before, after, strict=True):
        had, has = map(_tags, results)
        if had != has:
            title = " ".join(" ".join(text.values[:1])[: 4 * _TITLE].split())[:_TITLE]
            removed, added = (
                [tag[1] for tag in dict.fromkeys(a) if tag not in b]
                for a, b in ((had, has), (has, had))
            )
            changes.append({"id": id, "title": title, "removed": removed, "added": added})
    return sorted(changes, key=lambda each: not each["removed"] + each["added"])


def _shaping(profile: Profile, other: Profile) -> Options:
    """Returns the profile's options, less a taxonomy's costly subjects if those cannot differ."""
    are_same = profile.options.taxonomy == other.options.taxonomy and not any(
        each.edits or each.options.themes is not None or each.drafting.tags_from
        for each in (profile, other)
    )
    options = profile.options
    return options.without_taxonomy if options.taxonomy and are_same else options


def _tags(result: Extraction) -> list[tuple[str, str]]:
    """Returns each tag's key or id, and how a preview shows it."""
    tags = [(each.key, each.label) for each in result.keyphrases]
    tags += [(each.key, each.label) for each in result.entities or ()]
    subjects = [*((each.id, each.label) for each in result.subjects or ()), *result.broader]
    tags += [(id, f"{label} (subject)") for id, label in subjects]
    return tags + [(each.id, f"{each.label} (theme)") for each in [result.theme] if each]
