"""Runs several methods over one labelled set, which is tagged only once."""

import logging
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from enricher.errors import EnricherError
from enricher.evaluation import ablations
from enricher.evaluation.contenders import ABLATIONS, UPPER_BOUND, Contender
from enricher.evaluation.datasets import Labelled
from enricher.evaluation.measures import Scores, Stems, gold_stems, mean, score
from enricher.extractor import Extractor
from enricher.keys.group import DocumentGroup
from enricher.methods import METHODS, uses
from enricher.options import Options

log = logging.getLogger(__name__)

# From a document, its gold phrases and the language of their stems, to phrases.
_Method = Callable[[DocumentGroup, Sequence[Set[Stems]], str], Sequence[str]]


def compare(
    documents: Sequence[Labelled],
    contenders: Sequence[Contender],
    options: Options,
    *,
    detect: bool = True,
    on_tagged: Callable[[DocumentGroup | None], None] = lambda tagged: None,
) -> dict[Contender, Scores]:
    """Returns each contender's mean scores. A document that yields nothing scores zero.

    While `detect` holds, a document's stated language only chooses the stems to compare, so that
    the phrases are those that `enricher extract` prints.
    """
    texts = [each.values for each in documents]
    stated = [None if detect else each.language for each in documents]
    tagger = Extractor.from_options(options)
    if any(
        contender.method in METHODS and uses(contender.method, "counts") for contender in contenders
    ):
        options = replace(options, counts=tagger.count_words(texts, stated))
    methods = {contender: _method(contender, options) for contender in contenders}
    scores: dict[Contender, list[Scores]] = {contender: [] for contender in methods}
    untagged = 0
    with threadpool_limits(1, "blas"):
        for document, tagged in zip(documents, tagger.stages.tag_each(texts, stated), strict=True):
            on_tagged(tagged)
            if tagged is None:
                untagged += 1
                continue
            language = document.language or tagged.language
            gold = gold_stems(document, language)
            for contender, method in methods.items():
                phrases = method(tagged, gold, language)
                scores[contender].append(score(gold, phrases, language, options.top))
    cause = f"no text in the languages in use ({', '.join(tagger.options.languages)})"
    if untagged == len(documents):
        raise EnricherError(
            f"The documents have {cause}. Name their language with --language, after: "
            "enricher models install CODE"
        )
    if untagged:
        log.warning("%d of %d documents have %s, and score zero.", untagged, len(documents), cause)
    return {contender: mean(scored + [Scores()] * untagged) for contender, scored in scores.items()}


def _method(contender: Contender, options: Options) -> _Method:
    if contender.method == UPPER_BOUND:
        return partial(ablations.upper_bound, top=options.top)
    if contender.method in ABLATIONS:
        return lambda tagged, *_: getattr(ablations, ABLATIONS[contender.method])(tagged)
    changed = replace(
        options,
        method=contender.method,
        selection=contender.selection or options.selection,
        scorer=options.scorer if contender.own_scorer else None,
    )
    extractor = Extractor.from_options(changed)
    return lambda tagged, *_: [each.phrase for each in extractor.stages.keyphrases_of(tagged)]
