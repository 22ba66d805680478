"""Hides from a tenant the keys and labels whose words only documents outside its alias have.

An editor's merge or label can give such words to any document. So can a learnt variant, from when
an alias is added until the profile has learnt again and the documents have been tagged again.

The tenant sees a hidden key as its stand-in: a phrase of its own text that was merged into the key.
"""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import capwords
from typing import Any

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.enrichment.profile import Profile
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.edits import Entry, entries, vocabulary_of
from enricher.learnt import LearntKeys, VariantKind
from enricher.options import Options
from enricher.pipeline.setup import tenants
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json


@dataclass(frozen=True)
class Mask:
    """The keys and labels to hide from one tenant.

    `stand_ins` gives a hidden key's stand-in as it is written, where it has one. `options` are the
    profile's, changed to give what the tenant sees, or None if they need no change.
    """

    keys: frozenset[str] = frozenset()
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    labels: frozenset[str] = frozenset()
    options: Options | None = None

    @cached_property
    def standing_for(self) -> dict[str, list[str]]:
        """The hidden keys, by the key of their stand-in."""
        by_stand_in: dict[str, list[str]] = {}
        for hidden, written in self.stand_ins.items():
            by_stand_in.setdefault(as_key(written), []).append(hidden)
        return by_stand_in

    @cached_property
    def names(self) -> dict[str, str]:
        """Each stand-in's label as an entity, by its key."""
        return {as_key(w): capwords(w) if w.islower() else w for w in self.stand_ins.values()}

    def shown(self, key: str) -> str:
        """The key that the tenant sees for a stored one. It is empty if the tenant sees none."""
        return as_key(self.stand_ins.get(key, "")) if key in self.keys else key

    def stored(self, keys: Iterable[str]) -> list[str]:
        """The stored keys that the tenant sees as one of these."""
        shown = [key for key in keys if key not in self.keys]
        return [*shown, *(hidden for key in shown for hidden in self.standing_for.get(key, ()))]

    def over_stored(self, query: Any, fields: Set[str]) -> Any:
        """Returns a query in which each `terms` clause on the fields has the `stored` keys."""
        if isinstance(query, list):
            return [self.over_stored(each, fields) for each in query]
        if not isinstance(query, dict):
            return query
        if isinstance(terms := query.get("terms"), dict) and terms.keys() <= fields:
            return {"terms": {name: self.stored(keys) for name, keys in terms.items()}}
        return {name: self.over_stored(each, fields) for name, each in query.items()}

    def hide_in(self, source: Json, profile: Profile) -> None:
        """Gives our fields in a hit's source the keys that the tenant sees, each once."""
        output = profile.output
        meta, tags = output.stored_meta(source), source.get(output.target)
        if isinstance(tags, list) and isinstance(scores := meta.get("scores"), list):
            meta["scores"] = [scores[at] for at in self._seen(tags) if at < len(scores)]
        if isinstance(tags, list) and isinstance(labels := meta.get("labels"), list):
            # A label is found by its spelling, and the last one counts.
            labels += [self.stand_ins[key] for key in map(_key, tags) if key in self.stand_ins]
        lists = [(source, name) for name in tenants.key_fields(profile)]
        for holder, name in (*lists, (meta, "further"), (meta, "entities")):
            if isinstance(holder.get(name), list):
                holder[name] = list(self._seen(holder[name]).values())

    def _seen(self, tags: list[Any]) -> dict[int, Any]:
        """The keys or entities that the tenant sees, by their places in the stored list."""
        firsts: dict[str, tuple[int, Any]] = {}
        for at, tag in enumerate(tags):
            if key := self.shown(_key(tag)):
                firsts.setdefault(key, (at, tag | {"key": key} if isinstance(tag, dict) else key))
        return dict(firsts.values())


def _key(tag: object) -> str:
    key = tag.get("key") if isinstance(tag, dict) else tag
    return key if isinstance(key, str) else ""


def make_mask(cluster: Cluster, tenant: Scope) -> Mask:
    """Returns the tenant's mask. It can take a request for each hundred keys."""
    profile, options = tenant.profile, tenant.profile.options
    listed = list(entries(options.vocabulary))
    given = [each for each in listed if each.into and as_key(each.into) != as_key(each.phrase)]
    labelled = {as_key(each.phrase) for each in listed if each.kind == "label"}
    labelled -= tenants.in_tags(cluster, profile, tenant.indices, labelled)
    of_others = _of_others(cluster, tenant, labelled | {as_key(each.into) for each in given})
    merged_into = {as_key(each.into) for each in given if each.kind == "merge"}
    hidden = frozenset(tenants.foreign_keys(cluster, tenant) | (merged_into & of_others))
    hidden_labels = {
        each
        for each in listed
        if each.kind == "label" and {as_key(each.phrase), as_key(each.into)} & (hidden | of_others)
    }
    if not (hidden or hidden_labels):
        return Mask()
    merges = {as_key(each.phrase): each for each in listed if each.kind == "merge"}
    stand_ins = _stand_ins(cluster, tenant, hidden, merges)
    mask = Mask(hidden, stand_ins, frozenset(each.into for each in hidden_labels))
    shown_entries = [each for each in listed if each not in hidden_labels]
    learnt = options.learnt and tenants.with_each_language(
        options.learnt, lambda keys: _masked_keys(keys, mask, merges)
    )
    vocabulary = vocabulary_of(_masked_entries(shown_entries, mask))
    return replace(mask, options=replace(options, learnt=learnt, vocabulary=vocabulary))


def _of_others(cluster: Cluster, tenant: Scope, phrases: set[str]) -> set[str]:
    """Returns the phrases that the tenant lacks and others have, whole or in one word.

    A phrase that no document has is the editor's own wording, which anyone may see.
    """
    profile = tenant.profile
    if not (phrases := phrases - tenants.in_text(cluster, profile, tenant.indices, phrases)):
        return set()
    words = {word for phrase in phrases for word in phrase.split()} - phrases
    lacked = phrases | (words - tenants.in_text(cluster, profile, tenant.indices, words))
    theirs = tenants.in_text(cluster, profile, indices.resolve(cluster, profile.name), lacked)
    return {phrase for phrase in phrases if not theirs.isdisjoint([phrase, *phrase.split()])}


def _stand_ins(
    cluster: Cluster, tenant: Scope, hidden: Set[str], merges: Mapping[str, Entry]
) -> dict[str, str]:
    """Returns each hidden key's stand-in: the first phrase merged into it that the tenant has."""
    leading = [(as_key(each.into), each.phrase) for each in merges.values()]
    leading += [
        (_merged(key, merges), form)
        for key, form in sorted(tenants.forms(tenant.profile.options.learnt))
        if form and as_key(form) not in merges
    ]
    leading = [(key, phrase) for key, phrase in leading if key in hidden]
    phrases = {as_key(phrase) for _, phrase in leading}
    in_tenant_text = tenants.in_text(cluster, tenant.profile, tenant.indices, phrases)
    return {key: phrase for key, phrase in reversed(leading) if as_key(phrase) in in_tenant_text}


def _merged(key: str, merges: Mapping[str, Entry]) -> str:
    """Returns the key that documents store for a learnt key, after the vocabulary's merges."""
    return as_key(merges[key].into) if key in merges else key


def _masked_entries(listed: list[Entry], mask: Mask) -> Iterator[Entry]:
    """Yields the entries, with each hidden key's merges, block or preference on its stand-in."""
    for each in listed:
        key = as_key(each.into if each.kind == "merge" else each.phrase)
        if key not in mask.keys:
            yield each
        elif each.kind != "merge" and key in mask.stand_ins:
            yield each._replace(phrase=mask.stand_ins[key])
        elif key in mask.stand_ins and as_key(each.phrase) != key:
            yield each._replace(into=mask.stand_ins[key])


def _masked_keys(keys: LearntKeys, mask: Mask, merges: Mapping[str, Entry]) -> LearntKeys:
    """What was learnt of a language, with each stand-in in the place of its hidden key."""
    bringing = [e for e in keys.variants if e.key in mask.keys and e.kind != VariantKind.DEFINED]
    turned = [each._replace(key=mask.shown(_merged(each.key, merges))) for each in bringing]
    variants = [
        *tenants.without_keys(keys, mask.keys).variants,
        *(each for each in turned if each.key not in ("", each.form)),
    ]
    shared, types, uses = dict(keys.shared), dict(keys.types), dict(keys.uses)
    given = {each.key for each in bringing} | {as_key(each.into) for each in merges.values()}
    for key in sorted(given & mask.stand_ins.keys()):
        shown = mask.shown(key)
        if key in shared:
            shared[shown] = shared[key]._replace(key=shown, label=mask.stand_ins[key])
        if key in types:
            types[shown] = types[key]
        if key in uses:
            uses[shown] = uses[key]
    return replace(keys, shared=shared, variants=variants, types=types, uses=uses)
