"""The documents that are most like one document or text, each with what it shares.

The engine finds those that have its words and tags. A hit's score is the geometric mean of two: its
share of the engine's best score, and the cosine of the two clean texts with their tags. The cosine
keeps length and boilerplate from making a document look alike.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log, sqrt

from enricher.engine.documents import all_of, any_of
from enricher.enrichment.output_fields import ENTITY_FIELDS, SUBJECTS
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import UsageError
from enricher.search import matching, tag_fields
from enricher.search.hits import clean_text, shown, text_of, title_of
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.tags import stems
from enricher.search.view import View
from enricher.text.clean.characters import UNSPACED
from enricher.text.clean.passages import TITLE_CHARACTERS
from enricher.text.fields import encodable
from enricher.types import Json

WORDS = "words"
# The engine finds at least this many documents, to be put in order.
_CANDIDATES = 50
# How many characters of each value are cleaned, and how many of the clean text are compared.
_READ_CHARACTERS, _OPENING_CHARACTERS = 30_000, 5000
# The most words that the engine is asked for, and the most clauses that they may take.
_MOST_WORDS, _MOST_CLAUSES = 150, 600
# How many times a word of the title counts.
_TITLE_COUNTS = 2
# The most words that a hit is said to share, beside its tags.
_SHARED_WORDS = 5
_SPACED = rf"[^\W_{UNSPACED}]+"
_WORD = re.compile(rf"{_SPACED}(?:[.']{_SPACED})*|[{UNSPACED}]")
_FIELD_OF_TYPE = {kind: field for field, kind in ENTITY_FIELDS.items()}

# What is compared: a tag's field and key, or `WORDS` and a stem.
Trait = tuple[str, str]


class NoDocumentError(UsageError):
    """No document inside the name's filters has the id."""


@dataclass(frozen=True)
class Likeness:
    """What is compared of a text: the telling words of its `title` and `body`, and its `tags`."""

    title: list[str]
    body: list[str]
    # Each tag's label, by its field and key.
    tags: Mapping[Trait, str]
    language: str

    @cached_property
    def words(self) -> list[str]:
        """Every word as often as it counts: the title's, then the keys', then the body's."""
        in_keys = [w for f, key in self.tags if f == KEYPHRASES for w in _WORD.findall(key)]
        return [*self.title * _TITLE_COUNTS, *in_keys, *self.body]

    @cached_property
    def counts(self) -> Counter[Trait]:
        return Counter([*((WORDS, s) for s in stems(self.words, self.language)), *self.tags])


def pasted(text: str) -> SourceText:
    """Returns a text as the values of a document. A short first line is its title."""
    if not isinstance(text, str):
        raise UsageError(f"text must be a string, not {text!r:.60}.")
    first, _, rest = encodable(text.strip()[:_READ_CHARACTERS]).partition("\n")
    is_titled = rest and len(first) < TITLE_CHARACTERS
    return SourceText([first, rest] if is_titled else [f"{first}\n{rest}".strip()], None)


def like_text(view: View, text: SourceText, tags: Json, within: Json, size: int) -> list[Json]:
    """Returns the matches that are most like a text. `tags` is what `extract` prints for it."""
    keyphrases = {
        "keyphrases": [each["key"] for each in tags["keyphrases"]],
        "labels": [each["label"] for each in tags["keyphrases"]],
    }
    described = tags | keyphrases | clean_text(view, text.values)
    return _most_like(view, _likeness(view, described), within, size)


def like_document(view: View, id: str, index: str | None, within: Json, size: int) -> list[Json]:
    """Returns the other matches that are most like a document. `index` tells equal ids apart."""
    hits = view.search(_one(id, index), size=1)["hits"]["hits"]
    if not hits:
        raise NoDocumentError(f"{view.name!r} has no document {id[:200]!r}. Check the id.")
    others = {"bool": {"filter": within, "must_not": _one(id, hits[0]["_index"])}}
    return _most_like(view, _likeness(view, _with_opening(view, hits[0])), others, size)


def _one(id: str, index: str | None) -> Json:
    return all_of({"ids": {"values": [id]}}, {"term": {"_index": index}} if index else None)


def _with_opening(view: View, hit: Json) -> Json:
    """Returns a hit as callers get it, with the start of its clean text."""
    return shown(view, hit, False, False) | text_of(view, hit.get("_source", {}), _READ_CHARACTERS)


def _likeness(view: View, hit: Json) -> Likeness:
    """Returns what is compared of a hit that has its text."""
    keys = zip(hit["keyphrases"], hit["labels"], strict=True)
    tags = {(KEYPHRASES, key): label for key, label in keys}
    tags |= {(SUBJECTS, each["id"]): each["label"] for each in hit.get("subjects", ())}
    for each in hit.get("entities", ()):
        if each["type"] in _FIELD_OF_TYPE:
            tags[_FIELD_OF_TYPE[each["type"]], each["key"]] = each["label"]
    stop_words = matching.stop_words(view.language)
    title, body = (
        [word for word in _WORD.findall(text.lower()) if word not in stop_words]
        for text in (hit["title"], " ".join(hit["passages"])[:_OPENING_CHARACTERS])
    )
    return Likeness(title, body, tags, view.language)


def _most_like(view: View, wanted: Likeness, within: Json, size: int) -> list[Json]:
    if not wanted.counts:
        return []
    answer = view.search(
        {"bool": {"must": _query(view, wanted), "filter": within}},
        size=min(max(size, _CANDIDATES), view.result_window),
        track_total_hits=False,
    )
    hits = [_with_opening(view, hit) for hit in answer["hits"]["hits"]]
    others = [_likeness(view, hit) for hit in hits]
    best = max((hit["score"] for hit in hits), default=0) or 1
    own, *vectors = _vectors([wanted, *others])
    spelt = dict(zip(stems(wanted.words, wanted.language)[::-1], wanted.words[::-1], strict=True))
    for hit, other, vector in zip(hits, others, vectors, strict=True):
        shared = {trait: own[trait] * weight for trait, weight in vector.items() if trait in own}
        hit["score"] = round(sqrt(sum(shared.values()) * hit["score"] / best), 4)
        hit["shares"] = _shares(sorted(shared, key=lambda trait: -shared[trait]), other, spelt)
        hit["title"] = title_of(hit)
        del hit["passages"]
    return sorted((hit for hit in hits if hit["shares"]), key=lambda hit: -hit["score"])[:size]


def _query(view: View, wanted: Likeness) -> Json:
    """Returns a query for any of the words or tags. The title weighs half as much as the whole."""
    most = min(_MOST_WORDS, _MOST_CLAUSES // max(view.fields.count, 1))
    title = list(dict.fromkeys(wanted.title))[: most // 4]
    words = list(dict.fromkeys(wanted.words))[: most - len(title)]
    clauses = [
        view.fields.match(" ".join(each), round(weight / sqrt(len(each)), 4))
        for each, weight in ((title, 1), (words, 2))
        if each
    ]
    for field in dict.fromkeys(field for field, _ in wanted.tags):
        keys = [key for its_field, key in wanted.tags if its_field == field]
        clauses.append({"terms": {tag_fields.path(view, field): keys}})
    return any_of(clauses)


def _vectors(texts: Sequence[Likeness]) -> list[dict[Trait, float]]:
    """Returns TF-IDF vectors of length 1. A trait that all these texts have tells little."""
    holders = Counter(trait for each in texts for trait in each.counts)
    rarity = {trait: log((len(texts) + 1) / count) for trait, count in holders.items()}
    vectors = []
    for each in texts:
        weights = {trait: (1 + log(n)) * rarity[trait] for trait, n in each.counts.items()}
        length = sqrt(sum(weight**2 for weight in weights.values()))
        vectors.append({trait: weight / length for trait, weight in weights.items()})
    return vectors


def _shares(traits: list[Trait], hit: Likeness, spelt: Mapping[str, str]) -> list[Json]:
    """Returns the shared tags, and then the weightiest shared words that no tag has."""
    tags = [(*trait, hit.tags[trait]) for trait in traits if trait in hit.tags]
    said = set(stems(_WORD.findall(" ".join(label for *_, label in tags).lower()), hit.language))
    words = [spelt[stem] for field, stem in traits if field == WORDS and stem not in said]
    listed = [*tags, *((WORDS, word, word) for word in words[:_SHARED_WORDS])]
    return [{"field": field, "key": key, "label": label} for field, key, label in listed]
