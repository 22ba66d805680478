"""What a name shows: its profile, its indices and their filters, and the fields to search."""

import re
import time
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.documents import search_as_one_shard
from enricher.engine.errors import EngineError
from enricher.engine.indices import Index
from enricher.engine.mappings import mapped_fields, read_mappings
from enricher.engine.text_fields import TextFields, text_fields
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.profile import Profile
from enricher.errors import UsageError
from enricher.keys.labels import Labels
from enricher.keys.typed import as_key
from enricher.learnt import Learnt, read_learnt
from enricher.name_types import NameType
from enricher.options import Vocabulary
from enricher.pipeline.setup import tenants
from enricher.pipeline.setup.preflight import clash_error
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import NoProfileError, Scope
from enricher.search.masks import Mask, make_mask
from enricher.search.searched_fields import fields_with_tags
from enricher.search.tenant_phrases import TenantPhrases, find_tenant_phrases
from enricher.search.tenant_profile import TenantProfile
from enricher.search.tenant_subjects import Shown, find_shown
from enricher.types import Json

_TOO_MANY_CLAUSES = re.compile(r"too.many.(nested.)?clauses|maxClauseCount")
# The engine raises these before it looks at an index, so they quote nothing but the request.
_SYNTAX_ERRORS = (
    "parsing_exception",
    "x_content_parse_exception",
    "named_object_not_found_exception",
)
# Finding what a tenant may see can take a request for each hundred keys, so it is kept this long.
_TENANT_SECONDS = 300
_MOST_TENANTS = 256


class NoIndexError(NoProfileError):
    """No open index, alias or data stream has the name."""


class QueryTooLongError(UsageError):
    """More clauses than the engine takes."""


@dataclass(frozen=True)
class _Tenant:
    """What one tenant may see, found when first needed. Views of one `identity` share it."""

    identity: tuple[object, ...]
    cluster: Cluster = field(compare=False)
    scope: Scope = field(compare=False)

    @cached_property
    def mask(self) -> Mask:
        return make_mask(self.cluster, self.scope)

    @cached_property
    def phrases(self) -> TenantPhrases:
        return find_tenant_phrases(self.cluster, self.scope, self.mask)

    @cached_property
    def shown(self) -> Shown:
        return find_shown(self.cluster, self.scope, self.mask)


@lru_cache(_MOST_TENANTS)
def _first_equal_to(tenant: _Tenant) -> _Tenant:
    """Returns the cached tenant with the same identity, or caches this one."""
    return tenant


@dataclass(frozen=True)
class View(Scope):
    """A scope that can be searched, with what its mappings say.

    `clashing` are the indices that mapped our keys as text, which cannot be counted. A view
    `is_tenant` if a filtered alias gives it only a part of its profile's documents.
    """

    cluster: Cluster
    fields: TextFields
    clashing: list[tuple[Index, Json]]
    has_source: bool
    is_tenant: bool
    fields_with_tags: frozenset[str]
    date_fields: frozenset[str]

    @cached_property
    def _tenant(self) -> _Tenant:
        """What this tenant may see. It is found anew after a change, and every few minutes."""
        shown = short_hash([(index.uuid, index.filter) for index in self.indices])
        period = int(time.monotonic() / _TENANT_SECONDS)
        identity = self.profile.id, self.profile.digest, self.name, shown, period
        scope = Scope(self.name, self.profile, self.indices)
        return _first_equal_to(_Tenant(identity, self.cluster, scope))

    @cached_property
    def mask(self) -> Mask:
        """What no answer may hold, as its words come from outside the alias."""
        return self._tenant.mask if self.is_tenant else Mask()

    @cached_property
    def tagging(self) -> Profile:
        """The profile to try on a caller's text. A tenant's knows only its own phrases."""
        if not self.is_tenant:
            return self.profile
        return replace(self.profile, options=self.shown.in_options(self._tenant.phrases.options))

    @cached_property
    def storing(self) -> Profile:
        """The profile for this name's documents. It tags as a worker does, but for the mask."""
        if not self.is_tenant:
            return self.profile
        labels = self.mask.labels | self._tenant.phrases.foreign_labels
        mask = Mask(self.mask.keys, self.mask.stand_ins, labels)
        return TenantProfile(
            **self.profile.__getstate__(),
            mask=mask,
            hidden=self.shown.hidden,
            hidden_labels=self.shown.labels,
        )

    @property
    def vocabulary(self) -> Vocabulary:
        """The vocabulary; for a tenant, the entries whose words its text or its tags have."""
        if not self.is_tenant:
            return self.profile.options.vocabulary
        return self._tenant.phrases.vocabulary

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.mask.options or self.profile.options)

    @cached_property
    def _meanings(self) -> Labels:
        """The labels by which a caller's words are read. A tenant's have only its own entries."""
        return Labels(self.tagging.options)

    @cached_property
    def learnt(self) -> Learnt:
        return read_learnt(self.profile.options.learnt)

    @property
    def language(self) -> str:
        """The language that most documents have, or the profile's first until that is learnt."""
        counts = {code: keys.documents for code, keys in self.learnt.languages.items()}
        return max(self.profile.options.languages, key=lambda code: counts.get(code, 0))

    @cached_property
    def shown(self) -> Shown:
        """The subjects and themes. A tenant's are only those whose words its documents have."""
        if not self.is_tenant:
            return Shown.whole(self.profile)
        return self._tenant.shown if self.profile.output.has_assigned else Shown.none(self.profile)

    def label_of_name(self, key: str, stored: str | None) -> str:
        """An entity's label, given the one that a document has stored for it."""
        written = None if stored in self.mask.labels else stored
        return self.labels.of_name(key, self.mask.names.get(key, written))

    def keys_for(self, typed: str, field: str) -> list[str]:
        """Returns the keys that a typed filter means. A stored key means only itself."""
        extra = self.profile.output.extra
        types = {extra("people"): NameType.PERSON, extra("organizations"): NameType.ORGANIZATION}
        meant = self._meanings.keys_for(typed, types.get(field))
        return [typed] if meant == [typed] or self._has_tag(field, typed) else meant

    def keys_in_query(self, text: str) -> list[str]:
        """The keys that a query's whole text may mean, to be written into Query DSL.

        The caller can see that, so a tenant gets another word only if it has it as a tag.
        """
        target = self.profile.output.target
        return [
            key
            for key in self._meanings.keys_for(text)
            if not self.is_tenant or key == as_key(text) or self._has_tag(target, key)
        ]

    def _has_tag(self, field: str, key: str) -> bool:
        return bool(self.count_up_to(1, {"terms": {field: [key]}}))

    def count_up_to(self, most: int, query: Json) -> int:
        """Returns how many documents match, but no more than `most`, which is quicker."""
        answer = self.search(query, size=0, terminate_after=most, track_total_hits=True)
        return min(most, int(answer["hits"]["total"]["value"]))

    @property
    def alias_filter(self) -> Json | None:
        return documents.alias_filter(self.indices)

    @property
    def bounds(self) -> Json | None:
        """The filter that picks this view's documents out of all that the profile covers."""
        if self.name == self.profile.name:
            return self.alias_filter
        return documents.all_of(documents.among(self.indices), self.alias_filter)

    @property
    def shards(self) -> int:
        return sum(index.shards for index in self.indices)

    @property
    def result_window(self) -> int:
        return min(index.result_window for index in self.indices)

    def search(self, query: Json, preference: str | None = None, **body: Any) -> Json:
        """Searches by the profile's own name, so the engine applies that filter as it is now.

        Searches with one `preference` go to the same copies of the shards, and so score alike.
        The keys in `terms` clauses and in hits are those that a tenant sees, not the stored ones.
        """
        if self.mask.keys:
            query = self.mask.over_stored(query, set(tenants.key_fields(self.profile)))
        if self.name != self.profile.name:
            query = {"bool": {"must": query, "filter": self.bounds}}
        is_scored = self.shards > 1 and body.get("size") != 0
        search = search_as_one_shard if is_scored else documents.search
        try:
            answer = search(self.cluster, self.profile.name, {"query": query, **body}, preference)
        except EngineError as error:
            raise self._explained(error) from None
        for hit in answer["hits"]["hits"] if self.mask.keys else ():
            self.mask.hide_in(hit.get("_source", {}), self.profile)
        for hit in answer["hits"]["hits"] if self.is_tenant else ():
            self.shown.hide_in(hit.get("_source", {}))
        return answer

    def _explained(self, error: EngineError) -> Exception:
        """Returns the error to raise for a failed search. It tells a tenant nothing of others."""
        if _TOO_MANY_CLAUSES.search(f"{error.kind} {error}"):
            return QueryTooLongError(
                "The query has more words than the engine takes: each counts once in each of "
                f"the {self.fields.count} source fields, against a limit that can be as low as "
                "1,024. Shorten it."
            )
        if error.kind == "index_not_found_exception":
            return NoIndexError(f"{error} Check the name, or create the index first.")
        # Where only some shards fail, the engine's answer is a success that lacks them.
        if self.clashing and re.search("fielddata|did not answer", str(error)):
            return clash_error(self.profile, *self.clashing[0])
        if self.alias_filter and _may_name_fields(error):
            # Dynamic mapping takes the names of fields from documents, whoever's they are.
            said = f"The engine could not run the query ({error.kind})."
            error = type(error)(said, error.status, error.kind)
        if error.status == 400 and type(error) is EngineError:
            return UsageError(f"{error} Correct the query.")
        return error


def _may_name_fields(error: EngineError) -> bool:
    return error.status in (400, 500) and error.kind not in ("", *_SYNTAX_ERRORS)


def load_view(cluster: Cluster, name: str) -> View:
    """Returns what a name shows now. Raises NoIndexError or NoProfileError."""
    if not indices.resolve(cluster, name):
        raise NoIndexError(
            f"No open index, alias or data stream matches {name!r}. "
            "Check the name, or create the index first."
        )
    scope = profiles.scope(cluster, name)
    profile = scope.profile
    mappings = read_mappings(cluster, scope.indices)
    mapped = [(index, mappings.get(index.name, {})) for index in scope.indices]
    clashing = [
        (index, each)
        for index, each in mapped
        for name in profile.output.names
        if each.get("properties", {}).get(name, {}).get("type") == "text"
    ]
    fields = text_fields(profile.fields, [each for _, each in mapped])
    has_source = all(each.get("_source", {}).get("enabled", True) for _, each in mapped)
    is_tenant = tenants.is_tenant(cluster, scope)
    with_tags = fields_with_tags(profile.output, mappings.values())
    dates = frozenset(
        path
        for each in mappings.values()
        for path, field in mapped_fields(each)
        if field.get("type") in ("date", "date_nanos") and field.get("doc_values", True)
    )
    said = fields, clashing, has_source, is_tenant, with_tags, dates
    return View(name, profile, scope.indices, cluster, *said)
