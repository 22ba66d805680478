"""Keeps what a profile learns from carrying words across the filtered aliases of its indices.

A variant puts its key into a document that has only its form: "Blair" becomes "tony blair". Tags
depend on nothing but a source and the profile, so that happens behind every alias alike. A variant
is therefore kept only if the documents of each filtered alias have its key in their text.

What was learnt gains two members. `aliases` lists those that it was checked against, and
`withheld` the keys that failed, which documents can hold until they are tagged again.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from enricher.collection.learnt import Kind, Variant, read_learnt
from enricher.engine import documents, indices
from enricher.engine.aliases import filters_by_alias
from enricher.engine.cluster import Cluster
from enricher.engine.documents import all_of
from enricher.engine.indices import Index
from enricher.engine.phrases import occurring
from enricher.enrichment.profile import Profile, short_hash
from enricher.extraction.lexicon.grammar import grammar_for
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json

LearntJson = Mapping[str, Any]


def confined(cluster: Cluster, profile: Profile, earlier: LearntJson | None) -> Profile:
    """Returns a profile that has just learnt, less the variants that would cross an alias.

    `earlier` is what the profile had learnt before. With no filtered alias, nothing changes.
    """
    learnt = profile.options.learnt
    if not learnt or not (aliases := _aliases(cluster, profile)):
        return profile
    indices.refresh_writable(cluster, covered := indices.resolve(cluster, profile.name))
    filters = {index.uuid: index.filter for index in covered}
    shared = keys = _brought_keys(learnt) | _brought_keys(earlier) | _withheld(earlier)
    for alias in aliases:
        if not shared:
            break
        shown = [
            replace(index, filter=all_of(index.filter, filters[index.uuid]))
            for index in indices.resolve(cluster, alias)
            if index.uuid in filters
        ]
        shared = in_text(cluster, profile, shown, shared)
    checked = {"aliases": sorted(aliases.values()), "withheld": "\n".join(sorted(keys - shared))}
    learnt = without_keys(learnt, keys - shared) | checked
    return replace(profile, options=replace(profile.options, learnt=learnt))


def predates_aliases(cluster: Cluster, profile: Profile) -> bool:
    """Whether a filtered alias is new or changed since the variants were learnt. One request."""
    learnt = profile.options.learnt
    if not (learnt and _brought_keys(learnt)):
        return False
    return not set(_aliases(cluster, profile).values()) <= set(learnt.get("aliases", ()))


def advice(cluster: Cluster, profile: Profile) -> str | None:
    """Returns why to learn again, if the profile's learning `predates_aliases`."""
    if not predates_aliases(cluster, profile):
        return None
    return (
        "It was learnt without regard to a filtered alias, so the tags stored behind that alias "
        "can hold words from outside it. Our own searches leave those tags out. To replace them, "
        f"run: enricher learn '{profile.name}' && enricher backfill '{profile.name}'"
    )


def is_tenant(cluster: Cluster, scope: Scope) -> bool:
    """Whether the name is that of a filtered alias, and shows only a part of its profile."""
    return (
        scope.name != scope.profile.name
        and any(index.filter for index in scope.indices)
        # The scope's filters include that of the profile's name.
        and any(index.filter for index in indices.resolve(cluster, scope.name))
    )


def foreign_keys(cluster: Cluster, tenant: Scope) -> set[str]:
    """Returns the keys that learning may give a tenant's documents, though none has the words."""
    profile, learnt = tenant.profile, tenant.profile.options.learnt
    if not learnt:
        return set()
    keys = _brought_keys(learnt)
    if keys and _aliases(cluster, profile).get(tenant.name) in learnt.get("aliases", ()):
        keys = set()
    tagged_earlier = all_of(profile.output.tagged_query, profile.outdated_query)
    if (withheld := _withheld(learnt)) and documents.count(cluster, tenant.indices, tagged_earlier):
        keys |= withheld
    return keys - in_text(cluster, profile, tenant.indices, keys)


def in_text(cluster: Cluster, profile: Profile, found: Sequence[Index], keys: Set[str]) -> set[str]:
    """Returns the keys that a document inside the indices' filters has, in either number."""
    singular = occurring(cluster, found, profile.fields, keys)
    plurals = {
        key.removesuffix(base) + ending: key
        for code in profile.options.languages
        for ending, base in grammar_for(code).endings
        for key in keys - singular
        if key.endswith(base)
    }
    return singular | {plurals[each] for each in occurring(cluster, found, profile.fields, plurals)}


def without_keys(learnt: LearntJson, keys: Set[str]) -> Json:
    """Returns what was learnt, with no variant that brings one of the keys into a document."""

    def kept(variants: list[Variant]) -> list[Variant]:
        # An acronym can still take its long form in a document that has both.
        return [
            each._replace(kind=Kind.DEFINED) if each.key in keys else each
            for each in variants
            if each.key not in keys or each.kind in (Kind.ACRONYM, Kind.DEFINED)
        ]

    read = read_learnt(learnt)
    languages = {
        code: replace(each, variants=kept(list(each.variants)))
        for code, each in read.languages.items()
    }
    return {**learnt, "languages": replace(read, languages=languages).to_json()["languages"]}


def _aliases(cluster: Cluster, profile: Profile) -> dict[str, str]:
    """The filtered aliases that divide a profile's documents, each with a hash of its filters."""
    return {
        alias: short_hash([alias, filters])
        for alias, filters in filters_by_alias(cluster, profile.name).items()
        if alias != profile.name
    }


def _brought_keys(learnt: LearntJson | None) -> set[str]:
    """The keys that variants give to documents which lack their words."""
    return {each.key for each in read_learnt(learnt).variants if each.kind != Kind.DEFINED}


def _withheld(learnt: LearntJson | None) -> set[str]:
    return set(filter(None, (learnt or {}).get("withheld", "").split("\n")))
