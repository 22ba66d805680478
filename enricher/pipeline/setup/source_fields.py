"""Which of an index's fields hold the text."""

import logging
from collections.abc import Mapping, Sequence

from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.mappings import mapped_fields
from enricher.engine.sampling import sample
from enricher.enrichment.own_tags import check_tags_field
from enricher.enrichment.profile import Profile
from enricher.errors import UsageError
from enricher.pipeline.state.profiles import UnfitIndexError
from enricher.text.fields import DEFAULT_FIELDS, has_field, text_fields, unread_warning
from enricher.types import Json

log = logging.getLogger(__name__)

_TEXT_TYPES = ("text", "match_only_text", "search_as_you_type", "semantic_text", "annotated_text")
# How many documents are read for the fields that the mapping lacks.
_SAMPLE = 20
_MOST_LISTED = 30


class FieldSurvey:
    """The fields of some indices: those mapped, and those seen in a few of their documents."""

    def __init__(
        self, cluster: Cluster, name: str, indices: Sequence[Index], mappings: Mapping[str, Json]
    ) -> None:
        self._name = name
        self._mapped = {
            path: field for each in mappings.values() for path, field in mapped_fields(each)
        }
        newest = max(indices, key=lambda index: index.created)
        self._sources = sample(cluster, newest, _SAMPLE, None)

    def has(self, field: str) -> bool:
        return field in self._mapped or any(has_field(each, field) for each in self._sources)

    def default_fields(self) -> tuple[str, ...]:
        """Returns the usual source fields, less those mapped as an alias or as binary.

        Absent ones are kept, as documents may bring them later.
        """
        return tuple(f for f in DEFAULT_FIELDS if self._is_text(f))

    def _is_text(self, field: str) -> bool:
        return bool(self._mapped.get(field, {}).get("type") not in ("binary", "alias"))

    def in_place_of(self, fields: Sequence[str], is_sure: bool) -> tuple[str, ...]:
        """Returns the fields to read in a new index, for a profile that read `fields`.

        The usual fields are added if all the old ones are gone. If only some are, they are added
        only where `is_sure` says that there are documents enough to tell.
        """
        usable = [each for each in fields if self._is_text(each)]
        present = list(filter(self.has, usable))
        if len(present) == len(fields) or (present and not is_sure):
            return tuple(usable)
        added = [each for each in self.default_fields() if each not in fields and self.has(each)]
        # A title comes first, and is known by that.
        titles = [each for each in added if each in DEFAULT_FIELDS[:2]]
        return tuple(dict.fromkeys([*titles, *usable, *added])) or tuple(fields)

    def check(self, profile: Profile, named: bool) -> None:
        """Raises if the profile's fields cannot be read, and warns of those that are missing."""
        if tags_from := profile.drafting.tags_from:
            check_tags_field(tags_from, profile.output)
        for field in profile.input_fields:
            self._check_form(profile, field)
        missing = [field for field in profile.fields if not self.has(field)]
        available = self._text_fields(profile)
        # An index with no text yet says nothing against any choice.
        if len(missing) == len(profile.fields) and (available or self._sources):
            raise UnfitIndexError(
                f"{self._name!r} has none of the fields {', '.join(missing)}. Its text fields "
                f"are: {', '.join(available[:_MOST_LISTED]) or 'none'}. Name some with --fields."
            )
        if profile.language_field and not self.has(profile.language_field):
            log.warning("%r has no field %r so far.", self._name, profile.language_field)
        is_default = profile.fields == self.default_fields() and not named
        if is_default and (unread := unread_warning(self._sources, profile.fields)):
            log.warning("%r: %s", self._name, unread)
        if named and missing:
            log.warning("%r has no field %s so far.", self._name, ", ".join(map(repr, missing)))

    def _check_form(self, profile: Profile, field: str) -> None:
        parent, _, last = field.rpartition(".")
        if "*" in field or "" in field.split("."):
            raise UsageError(f"{field!r} is not a field's name. Name each field in full.")
        if field.split(".")[0] in profile.output.names:
            raise UsageError(f"{field!r} is where the keyphrases go. Read the text from another.")
        if last in self._mapped.get(parent, {}).get("fields", {}):
            raise UsageError(f"{field!r} is a multi-field, which _source lacks. Use {parent!r}.")
        if (mapped := self._mapped.get(field, {})).get("type") == "alias":
            raise UsageError(f"{field!r} is an alias, which _source lacks. Use {mapped['path']!r}.")

    def _text_fields(self, profile: Profile) -> list[str]:
        mapped = [path for path, each in self._mapped.items() if each.get("type") in _TEXT_TYPES]
        seen = {path for each in self._sources for path in text_fields(each)}
        return [f for f in mapped or sorted(seen) if f.split(".")[0] not in profile.output.names]
