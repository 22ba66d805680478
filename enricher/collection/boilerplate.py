"""Boilerplate: the sentences and lines that many documents repeat, whatever their numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence

from enricher.collection.sentences import form_of, sentences

MOST_KEPT = 3000
_LEAST_DOCUMENTS, _LEAST_SHARE = 5, 0.02


def find_boilerplate(documents: Iterable[Sequence[str]]) -> set[str]:
    """The forms of the sentences that many documents share, although they are about other things.

    Copies of one story share sentences too. So a document speaks for a sentence only if it has text
    of its own, and unless most documents have the sentence, about as much as comes with it.
    """
    distinct = {
        frozenset(filter(None, (form_of(s) for each in passages for s in sentences(each))))
        for passages in documents
    }
    counts = Counter(form for forms in distinct for form in forms)
    least = max(_LEAST_DOCUMENTS, _LEAST_SHARE * len(distinct))
    votes: Counter[str] = Counter()
    for forms in distinct:
        sizes: Counter[int] = Counter()
        for form in forms:
            sizes[counts[form]] += len(form)
        voted = {
            count for count in sizes if count >= least and _speaks(sizes, count, len(distinct))
        }
        votes.update(form for form in forms if counts[form] in voted)
    found = (form for form, n in votes.items() if n >= max(least, counts[form] / 4))
    return set(sorted(found, key=lambda form: (-counts[form], form))[:MOST_KEPT])


def _speaks(sizes: Counter[int], count: int, documents: int) -> bool:
    """`sizes` gives a document's characters, by the number of documents that have them."""
    own = sum(size for holders, size in sizes.items() if 2 * holders < count)
    shared = sum(size for holders, size in sizes.items() if count / 2 <= holders <= 1.5 * count)
    return own > (0 if 2 * count > documents else shared / 2)
