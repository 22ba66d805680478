"""Tags a tenant's document as a worker does, and then hides what the tenant may not see.

Tagging with fewer entries or less learning would change scores, and so which tags are chosen.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.keys.typed import as_key
from enricher.results import Entity, Extraction, Keyphrase
from enricher.search.masks import Mask
from enricher.search.tenant_subjects import Shown
from enricher.types import Json

Tag = TypeVar("Tag", Keyphrase, Entity)

# A reason puts another key in these marks.
_QUOTED = re.compile("(?<=“)[^”]+(?=”)")


@dataclass(frozen=True, kw_only=True)
class TenantProfile(Profile):
    """A profile that writes a key or a label of the `mask` only for a text that has it."""

    mask: Mask
    # The subjects, themes and labels of theirs to leave out, as `Shown` has them.
    hidden: Mapping[str, frozenset[str]]
    hidden_labels: frozenset[str]

    @cached_property
    def _shown(self) -> Shown:
        return Shown(self, self.hidden, self.hidden_labels)

    def output_values(self, text: SourceText, extraction: Extraction) -> Json:
        keyphrases = self._seen(text, extraction.keyphrases)
        further = (self.mask.shown(k) if self._hides(text, k) else k for k in extraction.further)
        taken = {"", *(each.key for each in keyphrases)}
        seen = replace(
            self._shown.seen(extraction),
            keyphrases=keyphrases,
            further=tuple(key for key in dict.fromkeys(further) if key not in taken),
            entities=extraction.entities and self._seen(text, extraction.entities),
        )
        return super().output_values(text, seen)

    def reasons(self, text: SourceText, explained: Iterable[Json]) -> list[Json]:
        """Returns an explanation's keyphrases, as the tenant sees them."""
        firsts: dict[str, Json] = {}
        for each in explained:
            key, label = self._key_and_label(text, each["key"], each["label"], each["phrase"])
            why = _QUOTED.sub(lambda quoted: self.mask.shown(quoted[0]) or "…", each["why"])
            firsts.setdefault(key, each | {"key": key, "label": label, "why": why})
        return list(firsts.values())

    def _seen(self, text: SourceText, tags: Iterable[Tag]) -> tuple[Tag, ...]:
        firsts: dict[str, Tag] = {}
        for each in tags:
            key, label = self._key_and_label(text, each.key, each.label, each.phrase)
            firsts.setdefault(key, replace(each, key=key, label=label))
        return tuple(firsts.values())

    def _key_and_label(
        self, text: SourceText, key: str, label: str, phrase: str
    ) -> tuple[str, str]:
        if self._hides(text, key):
            written = self.mask.stand_ins.get(key, phrase)
            return as_key(written), written
        if label in self.mask.labels and not any(label in value for value in text.values):
            return key, phrase if phrase.lower() == key else key
        return key, label

    def _hides(self, text: SourceText, key: str) -> bool:
        whole = rf"(?i)(?<!\w){re.escape(key)}(?!\w)"
        return key in self.mask.keys and not any(re.search(whole, each) for each in text.values)
