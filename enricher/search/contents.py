"""What a view holds: how many documents, and by which fields they can be counted."""

from enricher.enrichment.hashing import short_hash
from enricher.search import tag_fields
from enricher.search.counts import total
from enricher.search.view import View
from enricher.types import Json

# A date field's documents are counted up to this many.
_COUNTED = 10_000


def contents(view: View) -> Json:
    """Returns the `documents`, those `tagged`, the `tag_fields`, `date_fields` and a `version`.

    The date field that the most documents have is first. One that none of the view's documents has
    is left out, as it may be another tenant's.
    """
    profile = view.profile
    settings = (profile.stamp, view.vocabulary.to_json()) if view.is_tenant else profile.digest
    counts = {
        f: view.count_up_to(_COUNTED, {"exists": {"field": f}}) for f in sorted(view.date_fields)
    }
    dated = sorted(filter(counts.get, counts), key=lambda field: -counts[field])
    return {
        "documents": total(view, {"match_all": {}}),
        "tagged": total(view, profile.output.tagged_query),
        "tag_fields": [tag_fields.KEYPHRASES, *tag_fields.in_use(view)],
        "date_fields": dated,
        "version": short_hash([settings, profile.has_unapplied_edits]),
    }
