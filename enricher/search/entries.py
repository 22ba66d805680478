"""The part of a profile's vocabulary that a name may see."""

from enricher.collection.edits import Entry, entries, vocabulary_of
from enricher.options import Vocabulary
from enricher.pipeline.setup.tenants import in_text
from enricher.search import counts
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.view import View
from enricher.text.clean.passages import as_key


def shown_vocabulary(view: View) -> Vocabulary:
    """Returns the vocabulary; for a tenant, the entries whose words its text or its tags have."""
    vocabulary = view.tagging.options.vocabulary
    if not view.is_tenant:
        return vocabulary
    listed = list(entries(vocabulary))
    keys = {as_key(words) for each in listed for words in (each.phrase, each.into) if words}
    tags = counts.of_keys(view, {"match_all": {}}, KEYPHRASES, keys - view.hidden_keys).keys()
    known = tags | in_text(view.cluster, view.profile, view.indices, keys - tags)

    def is_shown(entry: Entry) -> bool:
        key = as_key(entry.phrase)
        labels_a_tag = entry.kind == "label" and key in tags
        return labels_a_tag or (key in known and (not entry.into or as_key(entry.into) in known))

    return vocabulary_of(filter(is_shown, listed))
