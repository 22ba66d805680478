"""How many documents have each tag that an edit names, now and once the edit is applied."""

from collections.abc import Mapping

from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.keys.roots import Roots
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.edits import Edit
from enricher.keys.vocabulary.naming import SUBJECT_PREFIX, THEME_PREFIX, Names
from enricher.options import MAX_THEMES, is_pattern
from enricher.pipeline.setup.preview import Tallies, Tally
from enricher.search import counts, facets, tag_fields
from enricher.search.view import View
from enricher.types import Json

# The most tags that are counted in one field: both ends of a thousand merges.
_MOST = 2000
_PREFIXES = {SUBJECTS: SUBJECT_PREFIX, THEME: THEME_PREFIX}


def counts_before_and_after(view: View, edit: Edit, tallies: Tallies) -> list[Json]:
    """Returns each tag's `field`, `key`, `label` and `new_label`, with its `before` and `after`.

    `before` is the index's own count. `after` adds the change among the compared documents.
    """
    changed = (*edit.added, *edit.removed)
    phrases = {each.phrase for each in changed} | {e.into for e in changed if e.kind == "merge"}
    # These end, even if they are too rare to be among the compared documents.
    ending = {each.place[1] for each in edit.added if each.kind in ("block", "merge")}
    ending -= {as_key(each.into) for each in edit.added if each.kind == "merge"}
    roots, rows = Roots(view.profile.options.languages), []
    for field in (tag_fields.KEYPHRASES, *tag_fields.in_use(view)):
        tallied = tallies.by_field.get(field, {})
        # Looked for apart, since a merge into "hackers" ends the key "hacker" and starts another.
        had = {key: [each.label] for key, each in tallied.items() if each.before}
        has = {key: [each.new_label] for key, each in tallied.items() if each.after}
        keys = set(map(as_key, phrases))
        for names in (Names(e, roots.__getitem__, _PREFIXES.get(field, "")) for e in (had, has)):
            keys.update(*map(names.ids_for, phrases), names.matching(filter(is_pattern, phrases)))
        if field in _PREFIXES:  # A phrase can spell an id and name another, or none.
            keys &= tallied.keys()
        stored = _stored_counts(view, field, sorted(keys)[:_MOST])
        for key in sorted(keys)[:_MOST]:
            before, label = stored.get(key, 0), view.labels(key) or key
            tally = tallied.get(key, Tally(label, label))
            has_ended = not tally.after and (tally.before or key in ending)
            gain = round(tallies.scale * (tally.after - tally.before))
            after = 0 if has_ended else max(before + gain, tally.after)
            if before or after:
                labels = {"label": tally.label, "new_label": tally.new_label}
                rows.append(
                    {"field": field, "key": key, **labels, "before": before, "after": after}
                )
    return sorted(rows, key=lambda each: -max(each["before"], each["after"]))


def _stored_counts(view: View, field: str, keys: list[str]) -> Mapping[str, int]:
    everything: Json = {"match_all": {}}
    if field == THEME:  # Documents store its label, and its facet has the id as its key.
        themes = facets.commonest(view, everything, {THEME: MAX_THEMES})[THEME]
        return {each["key"]: each["count"] for each in themes}
    shown = [key for key in keys if tag_fields.is_shown(view, field, key)]
    return counts.of_keys(view, everything, field, shown)
