"""The part of a profile that a tenant may see: what concerns the phrases that its documents have.

A tenant can send any text. Under the whole profile, the answer's labels, scores and reasons would
confirm a guess at another tenant's phrase.
"""

from dataclasses import dataclass, replace

from enricher.engine.cluster import Cluster
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.edits import Entry, entries, vocabulary_of
from enricher.keys.vocabulary.naming import without_prefix
from enricher.learnt import LearntKeys, VariantKind, read_learnt
from enricher.options import Options, Vocabulary
from enricher.pipeline.setup import tenants
from enricher.pipeline.state.profiles import Scope
from enricher.search.masks import Mask


@dataclass(frozen=True)
class TenantPhrases:
    """The `options` to tag a tenant's text with, and the `vocabulary` to list for it.

    `foreign_labels` are the capitals that were learnt for keys that none of its documents has.
    """

    options: Options
    vocabulary: Vocabulary
    foreign_labels: frozenset[str]


def find_tenant_phrases(cluster: Cluster, tenant: Scope, mask: Mask) -> TenantPhrases:
    """Returns the vocabulary's entries and the learnt keys that the tenant's documents have."""
    profile = tenant.profile
    options = mask.options or profile.options
    listed, learnt = list(entries(options.vocabulary)), read_learnt(options.learnt)
    phrases = {_words(words) for each in listed for words in (each.phrase, each.into) if words}
    # A key has a label only if some document is about it.
    labelled = [s for keys in learnt.languages.values() for s in keys.shared.values() if s.about]
    asked = phrases | {each.key for each in labelled} | {each.key for each in learnt.variants}
    stored = tenants.in_tags(cluster, profile, tenant.indices, set(mask.stored(asked)))
    tags = set(map(mask.shown, stored))
    known = tags | tenants.in_text(cluster, profile, tenant.indices, phrases - tags)

    def is_visible(entry: Entry) -> bool:
        labels_a_tag = entry.kind == "label" and as_key(entry.phrase) in tags
        named = filter(None, (entry.phrase, entry.into))
        return labels_a_tag or all(_words(each) in known for each in named)

    def visible_keys(keys: LearntKeys) -> LearntKeys:
        return replace(
            keys,
            shared={k: s for k, s in keys.shared.items() if k in tags or not s.about},
            variants=[e for e in keys.variants if e.key in tags or e.kind != VariantKind.DEFINED],
        )

    visible = list(filter(is_visible, listed))
    # The mask merges a stand-in into itself, to favour it as its key was. No editor wrote that.
    written = set(entries(profile.options.vocabulary))
    return TenantPhrases(
        replace(
            options,
            vocabulary=vocabulary_of(visible),
            learnt=options.learnt and tenants.with_each_language(options.learnt, visible_keys),
        ),
        vocabulary_of(each for each in visible if each in written or each.phrase != each.into),
        frozenset(
            each.label for each in labelled if each.key not in tags and each.label != each.key
        ),
    )


def _words(phrase: str) -> str:
    return as_key(without_prefix(phrase))
