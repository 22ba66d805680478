"""Boilerplate: the sentences and lines that many documents repeat, whatever their numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from enricher.learning.furniture import Line, is_furniture
from enricher.learning.templates import Templates
from enricher.text.sentences import form_of, sentences

MOST_KEPT = 3000
# A sentence is repeated if this many documents have it, and this share of them. Set by judgement.
_LEAST_DOCUMENTS = 5
BOILERPLATE_SHARE = 0.02
# The share of its documents that must be more than copies of each other.
_VOTE_SHARE = 0.25


class Repeated(NamedTuple):
    """The forms of the sentences that many documents share."""

    boilerplate: set[str]
    # A template's alternatives, unless they are habits, and the sentences of a much-copied story.
    content: set[str]


def find_repeated(documents: Iterable[Sequence[str]], notices: Set[str]) -> Repeated:
    """Returns the sentences that many documents share.

    Each document is its passages. `notices` are the phrases that are typical of a footer.
    """
    # Sorted, so that the order of the documents makes no difference.
    lines = [list(_lines(passages)) for passages in sorted(map(tuple, documents))]
    common, repeated = _repeated([frozenset(line.form for line in each) for each in lines])
    templates, found, stock = Templates(lines), set[str](), set[str]()
    for form in repeated[:MOST_KEPT]:
        alternatives = templates.alternatives(form, found)
        others = [templates.blocks[each] for each in alternatives]
        if not others or is_furniture(templates.blocks[form], others, notices):
            found.add(form)
        else:
            stock.update([form, *alternatives])
    return Repeated(found, common - found - templates.habits(stock - found, found))


def _lines(passages: Sequence[str]) -> Iterable[Line]:
    for passage in passages:
        for at, sentence in enumerate(sentences(passage)):
            if form := form_of(sentence):
                yield Line(form, sentence.rstrip(), opens_passage=not at)


def _repeated(documents: Sequence[Set[str]]) -> tuple[set[str], list[str]]:
    """Returns the common forms, and those that documents about different things share, by count.

    Copies of one story share sentences too, and those are no boilerplate. So each document that is
    no mere copy votes for its repeated sentences, and a sentence needs a share of the votes.
    """
    counts = Counter(form for forms in documents for form in forms)
    least = max(_LEAST_DOCUMENTS, BOILERPLATE_SHARE * len(documents))
    votes: Counter[str] = Counter()
    for forms in documents:
        sizes: Counter[int] = Counter()
        for form in forms:
            sizes[counts[form]] += len(form)
        voted = {
            count for count in sizes if count >= least and _is_no_copy(sizes, count, len(documents))
        }
        votes.update(form for form in forms if counts[form] in voted)
    found = (form for form, n in votes.items() if n >= max(least, _VOTE_SHARE * counts[form]))
    common = {form for form, count in counts.items() if count >= least}
    return common, sorted(found, key=lambda form: (-counts[form], form))


def _is_no_copy(sizes: Counter[int], count: int, documents: int) -> bool:
    """Whether a document is more than a copy of the others that share one of its sentences.

    `count` documents have that sentence. `sizes` gives this document's characters, by the number of
    documents that have them. Its rarer text must be over half as long as the text that is about as
    common as the sentence. Where most documents have the sentence, any rarer text will do.
    """
    rarer = sum(size for holders, size in sizes.items() if 2 * holders < count)
    as_common = sum(size for holders, size in sizes.items() if count / 2 <= holders <= 1.5 * count)
    return rarer > (0 if 2 * count > documents else as_common / 2)
