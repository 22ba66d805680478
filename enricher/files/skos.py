"""Concepts from SKOS, in Turtle or RDF/XML. Nothing that the file names is fetched."""

import io
import logging
from collections.abc import Iterator, Set

from rdflib import OWL, RDF, SKOS, BNode, Graph, Literal, Namespace
from rdflib.term import Node

from enricher.languages.codes import language_code
from enricher.subjects.concepts import Concept, Label

log = logging.getLogger(__name__)

# Stands in for the file's own address, so that relative ids are the same wherever it lies.
_BASE = "http://taxonomy.invalid/"
_LINKS = "broader narrower related inScheme topConceptOf hasTopConcept"
_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_KINDS = ("prefLabel", "altLabel", "hiddenLabel")
_GROUPS = (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)

# It warns of every odd date or address, which we do not read.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def skos_concepts(data: bytes, syntax: str) -> Iterator[tuple[str, Concept]]:
    """Yields each concept that is not deprecated, with the words that name it in a message."""
    try:
        graph = Graph().parse(io.BytesIO(data), format=syntax, publicID=_BASE)
    except Exception as error:  # Its parsers have no class of errors in common.
        cause = " ".join(str(error).replace(_BASE, "").split())
        raise ValueError(
            f"not valid {syntax}: {cause:.200}. Correct it, or export it again."
        ) from None
    left_out = {each for group in _GROUPS for each in graph.subjects(RDF.type, group)}
    left_out |= {
        each for each, flag in graph.subject_objects(OWL.deprecated) if str(flag) == "true"
    }
    named = set(graph.subjects(RDF.type, SKOS.Concept))
    # A thesaurus may label its publisher, too.
    named |= {
        each
        for each in graph.subjects(SKOS.prefLabel)
        if not named or (each, RDF.type, None) not in graph or _is_linked(graph, each)
    }

    def id_of(node: Node) -> str:
        label = min(_labels(graph, node), default=None) if isinstance(node, BNode) else None
        return label.text if label else str(node).removeprefix(_BASE)

    repeated = []
    for node in sorted(named - left_out, key=str):
        concept = Concept(
            id_of(node), [*_labels(graph, node)], [*map(id_of, _parents(graph, node, left_out))]
        )
        tags = [getattr(each, "language", None) for each in graph.objects(node, SKOS.prefLabel)]
        if len(set(tags)) < len(tags):
            repeated.append(concept.id)
        yield f"concept <{concept.id:.200}>", concept
    if repeated:
        log.warning(
            "%d concept(s), such as <%.200s>, have several preferred labels in one language. "
            "If two concepts share that id, give each its own.",
            *(len(repeated), repeated[0]),
        )


def _is_linked(graph: Graph, node: Node) -> bool:
    links = (SKOS[each] for each in _LINKS.split())
    return any((node, each, None) in graph or (None, each, node) in graph for each in links)


def _parents(graph: Graph, node: Node, left_out: Set[Node]) -> set[Node]:
    """Returns a concept's broader concepts. One that is left out is replaced by its parents."""
    parents, waiting = set[Node](), [node]
    for each in waiting:
        new = {*graph.objects(each, SKOS.broader), *graph.subjects(SKOS.narrower, each)} - parents
        if each != node:  # A link to nothing is an error only in a concept that is in use.
            new = {parent for parent in new if (parent, None, None) in graph}
        parents |= new
        waiting += new & left_out
    return parents - left_out


def _labels(graph: Graph, node: Node) -> Iterator[Label]:
    for kind, name in enumerate(_KINDS):
        for each in (
            *graph.objects(node, SKOS[name]),
            *graph.objects(node, _XL[name] / _XL.literalForm),
        ):
            if isinstance(each, Literal) and (text := " ".join(each.split())):
                tag = each.language or ""
                yield Label(kind, (language_code(tag) or tag) if tag else "", text)
