"""Keeps what a profile learns from carrying words across the filtered aliases of its indices.

A variant puts its key into a document that has only its form: "Blair" becomes "tony blair". Tags
depend on nothing but a source and the profile, so that happens behind every alias alike. A variant
is therefore kept only if the documents of each filtered alias have its key in their text.

What was learnt gains two members. `aliases` lists those that it was checked against, and
`withheld` the keys that failed, each with its form. Documents can hold those keys until they are
tagged again.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from string import capwords
from typing import Any

from enricher.engine import documents, indices
from enricher.engine.aliases import filters_by_alias
from enricher.engine.cluster import Cluster
from enricher.engine.documents import all_of
from enricher.engine.indices import Index
from enricher.engine.phrases import held, occurring
from enricher.engine.shards import refresh_writable
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.output_fields import ENTITY_FIELDS
from enricher.enrichment.profile import Profile
from enricher.keys.number import possible_plurals
from enricher.languages.grammar import grammar_for
from enricher.learnt import Learnt, LearntKeys, VariantKind, read_learnt
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json

LearntJson = Mapping[str, Any]

# How a text writes a variant's form, which is learnt in lower case.
_WRITING: dict[VariantKind, Callable[[str], str]] = {
    VariantKind.SPELLING: str,
    VariantKind.ACRONYM: str.upper,
    VariantKind.SURNAME: capwords,
}


def confined(cluster: Cluster, profile: Profile, earlier: LearntJson | None) -> Profile:
    """Returns a profile that has just learnt, less the variants that would cross an alias.

    `earlier` is what the profile had learnt before. With no filtered alias, nothing changes.
    A profile that has just forgotten keeps only what is `withheld`, if anything is.
    """
    learnt = profile.options.learnt
    if not (learnt or forms(earlier)) or not (aliases := _aliases(cluster, profile)):
        return profile
    refresh_writable(cluster, indices.resolve(cluster, profile.name))
    brought = _brought(learnt) | forms(earlier)
    keys = {key for key, _ in brought}
    shared = behind_each_alias(cluster, profile, keys)
    if not (withheld := sorted("\t".join(e) for e in brought if e[0] not in shared)) and not learnt:
        return profile
    learnt = with_each_language(
        learnt or Learnt().to_json(), lambda each: without_keys(each, keys - shared)
    ) | {"aliases": sorted(aliases.values()), "withheld": "\n".join(withheld)}
    return replace(profile, options=replace(profile.options, learnt=learnt))


def behind_each_alias(cluster: Cluster, profile: Profile, keys: set[str]) -> set[str]:
    """Returns the keys that the documents of every filtered alias have in their text."""
    filters = {index.uuid: index.filter for index in indices.resolve(cluster, profile.name)}
    for alias in _aliases(cluster, profile):
        if not keys:
            break
        shown = [
            replace(index, filter=all_of(index.filter, filters[index.uuid]))
            for index in indices.resolve(cluster, alias)
            if index.uuid in filters
        ]
        keys = in_text(cluster, profile, shown, keys)
    return keys


def predates_aliases(cluster: Cluster, profile: Profile) -> bool:
    """Whether a filtered alias is new or changed since the variants were learnt."""
    learnt = profile.options.learnt
    if not (learnt and _brought(learnt)):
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
    keys = {key for key, _ in _brought(learnt)}
    if keys and _aliases(cluster, profile).get(tenant.name) in learnt.get("aliases", ()):
        keys = set()
    tagged_earlier = all_of(profile.output.tagged_query, profile.outdated_query)
    if (withheld := _withheld(learnt)) and documents.count(cluster, tenant.indices, tagged_earlier):
        keys |= {key for key, _ in withheld}
    return keys - in_text(cluster, profile, tenant.indices, keys)


def in_text(
    cluster: Cluster, profile: Profile, searched: Sequence[Index], keys: Set[str]
) -> set[str]:
    """Returns the keys that a document inside the indices' filters has, in either number."""
    singular = occurring(cluster, searched, profile.fields, keys)
    plurals = {
        plural: key
        for code in profile.options.languages
        for key in keys - singular
        for plural in possible_plurals(key, grammar_for(code))
    }
    return singular | {
        plurals[each] for each in occurring(cluster, searched, profile.fields, plurals)
    }


def in_tags(
    cluster: Cluster, profile: Profile, searched: Sequence[Index], keys: Set[str]
) -> set[str]:
    """Returns the keys that a document inside the indices' filters has as a keyphrase or a name."""
    return held(cluster, searched, key_fields(profile), keys)


def key_fields(profile: Profile) -> list[str]:
    """Returns the fields that hold keys: that of the keyphrases, and those of any entities."""
    output = profile.output
    return [output.target, *(output.extra(each) for each in output.extras if each in ENTITY_FIELDS)]


def forms(learnt: LearntJson | None) -> set[tuple[str, str]]:
    """Returns each key that a variant brings or once brought, with a form as a text writes it."""
    return _brought(learnt) | _withheld(learnt)


def with_each_language(learnt: LearntJson, changed: Callable[[LearntKeys], LearntKeys]) -> Json:
    """Returns what was learnt, with each language's keys `changed`."""
    read = read_learnt(learnt)
    languages = {code: changed(each) for code, each in read.languages.items()}
    return {**learnt, "languages": replace(read, languages=languages).to_json()["languages"]}


def without_keys(learnt: LearntKeys, keys: Set[str]) -> LearntKeys:
    """Returns what was learnt, with no variant that brings one of the keys into a document."""
    # An acronym can still take its long form in a document that has both.
    variants = [
        each._replace(kind=VariantKind.DEFINED) if each.key in keys else each
        for each in learnt.variants
        if each.key not in keys or each.kind in (VariantKind.ACRONYM, VariantKind.DEFINED)
    ]
    return replace(learnt, variants=variants)


def _aliases(cluster: Cluster, profile: Profile) -> dict[str, str]:
    """The filtered aliases that divide a profile's documents, each with a hash of its filters."""
    return {
        alias: short_hash([alias, filters])
        for alias, filters in filters_by_alias(cluster, profile.name).items()
        if alias != profile.name
    }


def _brought(learnt: LearntJson | None) -> set[tuple[str, str]]:
    """The keys that variants give to documents which lack their words, each with its form."""
    return {
        (each.key, _WRITING[each.kind](each.form))
        for each in read_learnt(learnt).variants
        if each.kind != VariantKind.DEFINED
    }


def _withheld(learnt: LearntJson | None) -> set[tuple[str, str]]:
    lines = filter(None, (learnt or {}).get("withheld", "").split("\n"))
    return {(key, form) for key, _, form in (line.partition("\t") for line in lines)}
