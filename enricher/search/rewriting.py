"""Expands a query that the engine is about to run, whichever alias it was sent to.

A search pipeline is not told which name was searched. So each filtered alias's documents get the
words of that alias alone, and the engine's own filter then leaves only the searched alias's part.
"""

from collections.abc import Sequence
from dataclasses import replace

from enricher.engine.documents import all_of, any_of
from enricher.search import expansion
from enricher.search.constraints import without_inner_hits
from enricher.search.expanding import Expanding
from enricher.search.expansion import PLAIN
from enricher.search.selection import select
from enricher.search.view import View
from enricher.types import Json

# The most filtered aliases that one query is expanded for, since each takes searches of its own.
MOST_ALIASES = 10
# The clauses that all parts' added words may have together. The engines' default limit is 1,024.
_CLAUSES = 600


def rewritten(view: View, aliases: Sequence[View], query: Json, how: Expanding) -> Json:
    """Returns the expanded query, or the query itself if there is nothing to add.

    `aliases` are the filtered aliases that it may have been sent to, if not to the view's name.
    """
    by_filter = {repr(each.bounds): each for each in aliases}
    parts = [(each, each.bounds) for each in by_filter.values()]
    filters = [within for _, within in parts if within]
    if len(filters) > 1:
        # A document of two aliases could get the words of neither, and would fall behind.
        in_two = {"bool": {"should": filters, "minimum_should_match": 2}}
        if view.count_up_to(1, all_of(without_inner_hits(query), in_two)):
            return query
    # No alias can reach the other documents, so they may have anybody's words.
    others = {"bool": {"must_not": any_of(filters)}} if filters else view.alias_filter
    if not filters or view.count_up_to(1, all_of(without_inner_hits(query), others)):
        parts.append((view, others))
    room = _CLAUSES // (len(parts) * max(view.fields.count, 1))
    fewer = replace(how, terms=min(how.terms, room)) if filters else how
    expanded = [
        (found, within) for each, within in parts if (found := _expanded(each, query, fewer))
    ]
    if not expanded:
        return query
    whole, within = expanded[0]
    if within:
        bounded = [{"bool": {"must": each, "filter": within}} for each, within in expanded]
        plain = {"bool": {"must": query, "_name": PLAIN}}
        whole = {"dis_max": {"queries": [plain, *without_inner_hits(bounded)]}}
    view.count_up_to(1, whole)  # If the engine refuses it, that must be here and not later.
    return whole


def _expanded(view: View, query: Json, how: Expanding) -> Json | None:
    found, whole = expansion.run(view, select(query=query).settled(view), how, lambda q, _: q)
    return whole if found.terms else None
