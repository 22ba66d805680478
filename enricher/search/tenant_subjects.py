"""Which learnt subjects and themes a tenant may not see, and hiding them in what is stored.

They are learnt from every tenant's documents, and a document can get one that it does not name.
So each is hidden from a tenant unless that tenant's own documents have its words.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.enrichment.output_fields import SUBJECT_LABELS, SUBJECTS, THEME
from enricher.enrichment.own_tags import read_tags
from enricher.enrichment.profile import Profile
from enricher.keys.roots import WORD
from enricher.keys.typed import as_key
from enricher.options import Options
from enricher.pipeline.setup import tenants
from enricher.pipeline.setup.samples import tagged_hits
from enricher.pipeline.state.profiles import Scope
from enricher.results import Extraction
from enricher.search.masks import Mask
from enricher.subjects.edits import HIDDEN, OF_SUBJECTS, OF_THEMES, Edits
from enricher.types import Json

# How many of a tenant's documents are read for the tags that its people use.
_TAGGED_READ = 5000


@dataclass(frozen=True)
class Shown:
    """A profile's edited subjects and themes, as one name shows them.

    `hidden` has the ids that it leaves out, by kind. In the place of one of the editors' `labels`
    it shows the label from before.
    """

    profile: Profile
    hidden: Mapping[str, frozenset[str]]
    labels: frozenset[str] = frozenset()

    @classmethod
    def whole(cls, profile: Profile) -> "Shown":
        return cls(profile, {})

    @classmethod
    def none(cls, profile: Profile) -> "Shown":
        """For a tenant of a profile that has neither, whose documents may still have old ones."""
        return cls(profile, {OF_THEMES: frozenset()})

    @property
    def hides_any(self) -> bool:
        return bool(self.labels or any(self.hidden.values()))

    @cached_property
    def edits(self) -> Edits:
        """The profile's edits, which also block what is hidden."""
        if not self.hides_any:
            return self.profile.edits
        edits = Edits(self.in_options(self.profile.options))
        for kind in (edits.subjects, edits.themes):
            kind.labels = {
                id: label for id, label in kind.labels.items() if label not in self.labels
            }
        return edits

    def in_options(self, options: Options) -> Options:
        """Returns options under which no text gets a hidden subject or theme."""
        if not (options.learnt and any(self.hidden.values())):
            return options
        hidden = {kind: sorted(ids) for kind, ids in self.hidden.items()}
        return replace(options, learnt={**options.learnt, HIDDEN: hidden})

    @cached_property
    def _stored_themes(self) -> dict[str, str]:
        """Each theme's id by the label that documents store. An edited label comes first."""
        edits = self.profile.edits
        ids = list(reversed(edits.theme_labels))
        return {edits.themes.label_of(id): id for id in ids} | {
            edits.themes.label(id): id for id in ids if edits.themes.target(id) == id
        }

    def theme_id(self, stored: str) -> str | None:
        """Returns the id of the theme whose label a document stores, or None if it is hidden.

        A label that no theme has now is its own id, until the document is tagged again.
        """
        id = self._stored_themes.get(stored)
        if id is None:
            return None if self.hidden else stored
        return None if id in self.hidden.get(OF_THEMES, ()) else id

    def theme_values(self, ids: Iterable[str]) -> list[str]:
        """Returns the labels that these themes' documents store, now or until tagged again."""
        wanted = set(ids)
        known = [label for label, id in self._stored_themes.items() if id in wanted]
        return known + sorted(wanted - self.profile.edits.theme_labels.keys())

    def has_subject(self, id: str) -> bool:
        """Whether a stored subject is shown. A tenant sees none that an earlier learning left."""
        taxonomy = self.profile.edits.taxonomy
        if not self.hidden:
            return True
        is_known = taxonomy is not None and id in taxonomy.numbers
        return is_known and id not in self.hidden.get(OF_SUBJECTS, ())

    def hide_in(self, source: Json) -> None:
        """Takes what is hidden out of our fields in a hit's source."""
        output, edits = self.profile.output, self.edits
        meta = output.stored_meta(source)
        ids, labels, theme = map(output.extra, (SUBJECTS, SUBJECT_LABELS, THEME))
        if not (self.hidden and meta):
            return
        if isinstance(stored := source.get(ids), list) and stored:
            source[ids] = [id for id in stored if isinstance(id, str) and self.has_subject(id)]
            source[labels] = list(dict.fromkeys(map(edits.subjects.label, source[ids])))
        if isinstance(listed := meta.get(SUBJECTS), list):
            meta[SUBJECTS] = [
                each | {"label": edits.subjects.label(each["id"])}
                for each in listed
                if isinstance(each, dict) and each.get("id") in (source.get(ids) or ())
            ]
        if isinstance(ours := meta.get(THEME), dict):
            id = self.theme_id(str(ours.get("label")))
            source[theme] = id and edits.themes.label(id)
            meta[THEME] = id and ours | {"id": id, "label": source[theme]}

    def seen(self, result: Extraction) -> Extraction:
        """Returns a worker's result less what is hidden, in a form that workers leave alone."""
        if not self.hides_any:
            return result
        edits, before = self.edits, result.unedited or result
        subjects = [each for each in before.subjects or () if self.has_subject(each.id)]
        theme = before.theme and before.theme.id not in self.hidden[OF_THEMES] and before.theme
        plain = replace(result, theme=theme or None, unedited=None)
        seen = (
            edits.applied(plain)
            if result.subjects is None
            else edits.with_subjects(plain, subjects)
        )
        return replace(seen, unedited=self.profile.edits.unedited(subjects, plain.theme))


def find_shown(cluster: Cluster, tenant: Scope, mask: Mask) -> Shown:
    """Returns what a tenant is shown of the subjects and themes."""
    profile, edits = tenant.profile, tenant.profile.edits
    is_learnt = edits.taxonomy and not profile.options.taxonomy
    subjects = {
        concept.id: edits.subjects.label_of(concept.id)
        for concept in (edits.taxonomy.concepts if edits.taxonomy and is_learnt else ())
    }
    given = {*edits.subjects.labels.values(), *edits.themes.labels.values()}
    names = [*subjects, *edits.theme_labels, *edits.theme_labels.values(), *given]
    words = {word for name in names for word in _words(name)}
    phrases = set(map(as_key, subjects.values()))
    own = tenants.in_text(cluster, profile, tenant.indices, words | phrases)
    own |= tenants.in_tags(cluster, profile, tenant.indices, phrases - own) - mask.keys
    # A word that no document has, such as a stop word or an editor's own, is nobody's.
    everywhere = indices.resolve(cluster, profile.name)
    theirs = tenants.in_text(cluster, profile, everywhere, words - own)
    theirs -= {word for phrase in own for word in _words(phrase)}

    def is_theirs(*names: str) -> bool:
        return any(word in theirs for name in names for word in _words(name))

    in_use = set(_own_tags(cluster, tenant)) if subjects else set()
    hidden = {
        OF_THEMES: frozenset(
            id
            for id, label in edits.theme_labels.items()
            if is_theirs(id, label) or own.isdisjoint(_words(label))
        )
    }
    if is_learnt:
        hidden[OF_SUBJECTS] = frozenset(
            id
            for id, label in subjects.items()
            if id not in in_use and (is_theirs(id) or as_key(label) not in own)
        )
    return Shown(profile, hidden, frozenset(filter(is_theirs, given)))


def _words(name: str) -> list[str]:
    return WORD.findall(name.lower())


def _own_tags(cluster: Cluster, tenant: Scope) -> Iterable[str]:
    """Returns the ids of the subjects that the tenant's own people have given as tags."""
    field, taxonomy = tenant.profile.drafting.tags_from, tenant.profile.edits.taxonomy
    if not (field and taxonomy):
        return ()
    hits = tagged_hits(cluster, tenant.indices, field, _TAGGED_READ)
    tags = {tag for hit in hits for tag in read_tags(hit["_source"], field)}
    return (id for tag in tags for id in taxonomy.ids_for(tag))
