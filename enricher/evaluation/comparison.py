"""Runs several methods over one labelled set, which is tagged only once."""

import logging
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from enricher.errors import EnricherError
from enricher.evaluation import variants
from enricher.evaluation.contenders import UPPER_BOUND, VARIANTS, Contender
from enricher.evaluation.datasets import Labelled
from enricher.evaluation.measures import Scores, Stems, gold_stems, mean, score
from enricher.extractor import Extractor, Tagged
from enricher.methods import METHODS, uses
from enricher.options import Options

log = logging.getLogger(__name__)

# From a document, its gold phrases and the language of their stems, to phrases.
_Method = Callable[[Tagged, Sequence[Set[Stems]], str], Sequence[str]]


def compare(
    documents: Sequence[Labelled],
    entries: Sequence[Contender],
    options: Options,
    *,
    detect: bool = True,
    on_tagged: Callable[[Tagged | None], None] = lambda tagged: None,
) -> dict[Contender, Scores]:
    """Each entry's mean scores at `options.top`. A document that yields nothing scores zero.

    While `detect` holds, a document's stated language only chooses the stems to compare, so that
    the phrases are those that `enricher extract` prints.
    """
    texts = [each.values for each in documents]
    stated = [None if detect else each.language for each in documents]
    tagger = Extractor.from_options(options)
    if any(entry.method in METHODS and uses(entry.method, "counts") for entry in entries):
        options = replace(options, counts=tagger.count_words(texts, stated))
    methods = {entry: _method(entry, options) for entry in entries}
    scores: dict[Contender, list[Scores]] = {entry: [] for entry in methods}
    untagged = 0
    with threadpool_limits(1, "blas"):
        for document, tagged in zip(documents, tagger.tag_many(texts, stated), strict=True):
            on_tagged(tagged)
            if tagged is None:
                untagged += 1
                continue
            language = document.language or tagged.language
            gold = gold_stems(document, language)
            for entry, method in methods.items():
                phrases = method(tagged, gold, language)
                scores[entry].append(score(gold, phrases, language, options.top))
    cause = f"no text in the languages in use ({', '.join(tagger.options.languages)})"
    if untagged == len(documents):
        raise EnricherError(
            f"The documents have {cause}. Name their language with --language, after: "
            "enricher models install CODE"
        )
    if untagged:
        log.warning("%d of %d documents have %s, and score zero.", untagged, len(documents), cause)
    return {entry: mean(own + [Scores()] * untagged) for entry, own in scores.items()}


def _method(entry: Contender, options: Options) -> _Method:
    if entry.method == UPPER_BOUND:
        return partial(variants.upper_bound, top=options.top)
    if entry.method in VARIANTS:
        return lambda tagged, *_: getattr(variants, VARIANTS[entry.method])(tagged)
    own = replace(
        options,
        method=entry.method,
        selection=entry.selection or options.selection,
        scorer=options.scorer if entry.own_scorer else None,
    )
    extractor = Extractor.from_options(own)
    return lambda tagged, *_: [each.phrase for each in extractor.keyphrases_of(tagged)]
