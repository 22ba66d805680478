"""Concepts from SKOS, in Turtle, RDF/XML or JSON-LD. Nothing that the file names is fetched."""

import io
import logging
import re
from collections.abc import Iterator, Set
from urllib.parse import unquote

from rdflib import RDF, SKOS, BNode, Graph, Literal, Namespace
from rdflib.term import Node

from enricher.files import exported_cells as ours
from enricher.files.json_ld import json_ld_graph
from enricher.languages.codes import language_code
from enricher.subjects.concepts import Concept, Label

log = logging.getLogger(__name__)

# Stands in for the file's own address, so that relative ids are the same wherever it lies.
_BASE = "http://taxonomy.invalid/"
_LINKS = "broader narrower related inScheme topConceptOf hasTopConcept"
_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_KINDS = ("prefLabel", "altLabel", "hiddenLabel")
_GROUPS = (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)
_OURS = Namespace(ours.NAMESPACE)
# How a property that retires a concept ends, in OWL or in a publisher's own vocabulary. Its value
# is true or a date. A property that ends in "status" has such a word for its value.
_RETIRED = re.compile(
    r"(?:^|[#/:])(?:is|date)?[_-]?(?:deprecated|retired|obsolete|withdrawn)[_-]?(?:date|on|at)?$",
    re.IGNORECASE,
)
_SO = re.compile(r"true|yes|1|\d{4}-\d\d.*", re.IGNORECASE)

# It warns of every odd date or address, which we do not read.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def skos_concepts(data: bytes, syntax: str) -> tuple[list[tuple[str, Concept]], str]:
    """Returns each concept that is not retired, with the words that name it in a message.

    It also returns the language of labels that state none, which only an exported file gives.
    """
    try:
        if syntax == "JSON-LD":
            graph = json_ld_graph(data, _BASE)
        else:
            graph = Graph().parse(io.BytesIO(data), format=syntax, publicID=_BASE)
    except Exception as error:  # Its parsers have no class of errors in common.
        cause = " ".join(str(error).replace(_BASE, "").split())
        raise ValueError(
            f"not valid {syntax}: {cause:.200}. Correct it, or export it again."
        ) from None
    return list(_concepts(graph)), str(graph.value(_OURS.subjects, _OURS[ours.LANGUAGE]) or "")


def _concepts(graph: Graph) -> Iterator[tuple[str, Concept]]:
    left_out = {each for group in _GROUPS for each in graph.subjects(RDF.type, group)}
    left_out.update(_retired(graph))
    named = set(graph.subjects(RDF.type, SKOS.Concept))
    # A thesaurus may label its publisher, too.
    named |= {
        each
        for each in graph.subjects(SKOS.prefLabel)
        if not named or (each, RDF.type, None) not in graph or _is_linked(graph, each)
    }

    def id_of(node: Node) -> str:
        if str(node).startswith(ours.SUBJECT):
            return unquote(str(node).removeprefix(ours.SUBJECT))
        label = min(_labels(graph, node), default=None) if isinstance(node, BNode) else None
        return label.text if label else str(node).removeprefix(_BASE)

    repeated = []
    for node in sorted(named - left_out, key=str):
        place = f"concept <{id_of(node):.200}>"
        weight, cues = (str(graph.value(node, _OURS[p]) or "") for p in (ours.WEIGHT, ours.CUES))
        concept = Concept(
            id_of(node),
            [*_labels(graph, node)],
            [*map(id_of, _parents(graph, node, left_out))],
            ours.read_weight(weight, place),
            ours.read_cues(cues, place),
        )
        tags = [getattr(each, "language", None) for each in graph.objects(node, SKOS.prefLabel)]
        if len(set(tags)) < len(tags):
            repeated.append(concept.id)
        yield place, concept
    if repeated:
        log.warning(
            "%d concept(s), such as <%.200s>, have several preferred labels in one language. "
            "If two concepts share that id, give each its own.",
            *(len(repeated), repeated[0]),
        )


def _retired(graph: Graph) -> Iterator[Node]:
    """Yields what is marked as deprecated or retired."""
    for name in graph.predicates(unique=True):
        says_so = _SO.fullmatch if _RETIRED.search(str(name)) else _RETIRED.search
        if _RETIRED.search(str(name)) or str(name).lower().endswith("status"):
            yield from (node for node, value in graph.subject_objects(name) if says_so(str(value)))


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
