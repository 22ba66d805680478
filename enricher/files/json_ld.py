"""Reads JSON-LD without fetching the contexts that it names."""

import json
import logging
from typing import Any

from rdflib import OWL, SKOS, Graph
from rdflib.plugins.parsers.jsonld import to_rdf

log = logging.getLogger(__name__)

_LINKS = ("broader", "narrower", "related", "inScheme", "topConceptOf", "hasTopConcept")
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")


def json_ld_graph(data: bytes, base: str) -> Graph:
    """Returns the triples of all its graphs. SKOS's own terms stand in for a context elsewhere."""
    elsewhere: list[str] = []
    usual = _usual_context(has_language_maps=b'"@value"' not in data)

    def local(context: Any) -> list[Any]:
        if isinstance(context, list):
            return [part for each in context for part in local(each)]
        if isinstance(context, str):
            elsewhere.append(context)
            return [usual]
        if isinstance(context, dict) and "@import" in context:
            return [*local(str(context.pop("@import"))), context]
        return [context]

    def without_addresses(node: dict[str, Any]) -> dict[str, Any]:
        return node | {"@context": local(node["@context"])} if "@context" in node else node

    graph = Graph()
    to_rdf(json.loads(data, object_hook=without_addresses), graph, base, version=1.1)
    if elsewhere:
        log.warning(
            "The taxonomy's context %.200s is not fetched, and its terms are read as SKOS's. "
            "If they are others, put the context into the file.",
            elsewhere[0],
        )
    return graph


def _usual_context(has_language_maps: bool) -> dict[str, Any]:
    """Returns the terms that most published contexts for SKOS define, with or without a prefix."""
    context: dict[str, Any] = {"@vocab": str(SKOS), "skos": str(SKOS), "owl": str(OWL)}
    context |= {"id": "@id", "uri": "@id", "type": "@type"}
    for name in _LINKS:
        context[name] = context[f"skos:{name}"] = {"@id": str(SKOS[name]), "@type": "@id"}
    for name in _LABELS if has_language_maps else ():
        context[name] = {"@id": str(SKOS[name]), "@container": "@language"}
    return context
