"""TextRank: neighbours among the best words are joined, which often makes few phrases.

The other candidates follow them, but are not eligible.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from enricher.extraction.candidates.spans import Span, gather, published_spans
from enricher.extraction.lexicon.keys import key_of
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.graph import best_first
from enricher.extraction.word_graph import content_words, rank_undirected, summed, window_graph
from enricher.text.tokens import Tokens

WINDOW = 2
BEST_WORDS = 10
_RUN = re.compile(b"\x01+")
_WHY = "It joins neighbours among the best words of the word graph."


def rank(documents: Sequence[Tokens], context: Context) -> Iterator[Ranking]:
    return (_rank(tokens, context) for tokens in documents)


def _rank(tokens: Tokens, context: Context) -> Ranking:
    lexicon = context.lexicon
    stems, positions, owners = content_words(tokens, lexicon)
    scores = rank_undirected(window_graph(positions, owners, len(stems), WINDOW).sign())
    best = best_first(scores)[: max(context.options.top, BEST_WORDS)]
    marked = np.zeros(len(tokens.words), np.bool_)
    marked[positions] = np.isin(owners, best)
    spans, marks = published_spans(tokens, lexicon), marked.tobytes()
    runs = (run.span() for start, end, _ in spans for run in _RUN.finditer(marks, start, end))
    joined = [Span(start, end, key_of(tokens, start, end, lexicon)) for start, end in runs]
    matches = context.matcher.apply(tokens, sorted({*spans, *joined}))
    candidates = gather(tokens, lexicon, matches.spans, matches.preferred)
    keywords = {stems[each] for each in best}
    eligible = [
        # A phrase that the user has named is never taken apart, so one good word carries it.
        own <= keywords
        or key in matches.preferred
        or (key in matches.named and bool(own & keywords))
        for key, own in zip(candidates.keys, candidates.stems, strict=True)
    ]
    scored = summed(candidates, stems, scores, matches.preferred)
    scored.sort(key=lambda each: not eligible[each[0]])
    return Ranking(candidates, scored, lambda: repeat((None, _WHY)), eligible=sum(eligible))
