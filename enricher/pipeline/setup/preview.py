"""What a change of profile would do to the documents, told from a sample. It writes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.sampling import hits_across
from enricher.enrichment.enrich import LEARNT_FROM, extract_isolated, extractor_for
from enricher.enrichment.output_fields import ENTITY_FIELDS, SUBJECTS, THEME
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


@dataclass
class Tally:
    """How many of the compared documents have one tag `before` and `after`, and its labels."""

    label: str
    new_label: str
    before: int = 0
    after: int = 0


class Tallies(NamedTuple):
    """The tallies by field and key. Each compared document stands for `scale` stale ones."""

    by_field: dict[str, dict[str, Tally]]
    scale: float


class _Tag(NamedTuple):
    field: str
    key: str
    label: str

    def __str__(self) -> str:
        kinds = {SUBJECTS: " (subject)", THEME: " (theme)"}
        return self.label + kinds.get(self.field, "")


def preview(
    cluster: Cluster, covered: list[Index], old: Profile, new: Profile, compared: int = _COMPARED
) -> Preview:
    return preview_and_tallies(cluster, covered, old, new, compared)[0]


def preview_and_tallies(
    cluster: Cluster, covered: list[Index], old: Profile, new: Profile, compared: int = _COMPARED
) -> tuple[Preview, Tallies]:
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
    tagged = list(_tagged_both_ways(to_compare, old, new)) if to_compare else []
    changes = _changes(to_compare, tagged)
    scale = total / max(read, 1)
    for_each = scale * stale / max(len(to_compare), 1)
    is_exact = read == total and len(to_compare) == stale
    counted = round(scale * stale), round(for_each * len(changes))
    previewed = Preview(total, *counted, is_exact, changes[:_EXAMPLES])
    return previewed, Tallies(_tallied(tagged), for_each)


def _tagged_both_ways(
    texts: list[_Compared], old: Profile, new: Profile
) -> Iterator[tuple[list[_Tag], list[_Tag]]]:
    before = extract_isolated(extractor_for(_shaping(old, new)), [text for _, text, _ in texts])
    after = extract_isolated(extractor_for(_shaping(new, old)), [text for _, _, text in texts])
    return zip(map(_tags, before), map(_tags, after), strict=True)


def _changes(texts: list[_Compared], tagged: list[tuple[list[_Tag], list[_Tag]]]) -> list[Json]:
    """Returns the labels that each text loses and gains, for those whose tags differ."""
    changes = []
    for (id, _, text), tags in zip(texts, tagged, strict=True):
        # A name that is also a keyphrase is shown once.
        had, has = ([(tag.key, str(tag)) for tag in each] for each in tags)
        if had != has:
            title = " ".join(" ".join(text.values[:1])[: 4 * _TITLE].split())[:_TITLE]
            removed, added = (
                [tag[1] for tag in dict.fromkeys(a) if tag not in b]
                for a, b in ((had, has), (has, had))
            )
            changes.append({"id": id, "title": title, "removed": removed, "added": added})
    return sorted(changes, key=lambda each: not each["removed"] + each["added"])


def _tallied(tagged: list[tuple[list[_Tag], list[_Tag]]]) -> dict[str, dict[str, Tally]]:
    by_field: dict[str, dict[str, Tally]] = {}

    def tally_of(tag: _Tag) -> Tally:
        return by_field.setdefault(tag.field, {}).setdefault(tag.key, Tally(tag.label, tag.label))

    for had, _ in tagged:
        for tag in had:
            tally_of(tag).before += 1
    for had, has in tagged:
        for tag in has:
            tally = tally_of(tag)
            tally.after += 1
            if tag not in had and any(tag[:2] == each[:2] for each in had):
                tally.new_label = tag.label
    return by_field


def _shaping(profile: Profile, other: Profile) -> Options:
    """Returns the profile's options, less a taxonomy's costly subjects if those cannot differ."""
    are_same = profile.options.taxonomy == other.options.taxonomy and not any(
        each.edits or each.options.themes is not None or each.drafting.tags_from
        for each in (profile, other)
    )
    options = profile.options
    return options.without_taxonomy if options.taxonomy and are_same else options


def _tags(result: Extraction) -> list[_Tag]:
    fields = {type: field for field, type in ENTITY_FIELDS.items()}
    tags = [_Tag("keyphrases", each.key, each.label) for each in result.keyphrases]
    tags += [_Tag(fields[each.type], each.key, each.label) for each in result.entities or ()]
    subjects = [*((each.id, each.label) for each in result.subjects or ()), *result.broader]
    tags += [_Tag(SUBJECTS, id, label) for id, label in subjects]
    return tags + [_Tag(THEME, each.id, each.label) for each in [result.theme] if each]
