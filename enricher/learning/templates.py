"""Finds the slots of templates: places that have one of several stock sentences.

The cause in an incident report is such a slot. Which of its sentences a document has says something
about that document, so they are content, however often they are repeated.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from functools import reduce
from math import comb, log, sqrt
from operator import or_

from enricher.learning.furniture import Block, Line
from enricher.text.memo import Memo

# A set of documents, as an integer with one bit for each.
Documents = int

# The constants below were tuned on the made-up reports of `benchmarks/reports.py`, and on a site.
# This share of some documents counts as all of them.
_NEARLY_ALL = 0.9
# A template's stock sentences are no mere habits if this share of its documents have one.
_LEAST_STOCK = 0.5
# More lines than this that come and go together are a site's frame, or a copied story.
_LONGEST_BLOCK = 8
# A line that its documents have more often than this on average is a table's cell, or a caption.
_MOST_USES = 1.2
# Only so many of the commonest forms are tried as alternatives.
_MOST_TRIED = 5000
# How far apart two alternatives may stand on average, as a share of the document.
_NEARBY = 0.25
# The share of its documents in which a form may meet an alternative to it.
_OVERLAP = 0.05
# The least log odds against chance. It is below 0, as losing content is the worse mistake.
_LEAST_EVIDENCE = -1.0
# Of the documents that lack a form, the share that must have an alternative instead. It is higher
# for headings, and amid a crowd of repeated lines, since kinds of pages exclude each other too.
_FILLED = 0.15
_FILLED_IN_DOUBT = 0.8
# A crowd is more repeated lines than this near the slot, in the mean document.
_CROWD = 4
# A form's documents have at most this share as many of its rivals as the others have, and fall
# short of those by this many standard deviations.
_SELDOM, _DEVIATIONS = 0.8, 2


class Templates:
    """Where a collection's repeated lines stand, and which of them take each other's place."""

    def __init__(self, documents: Sequence[Sequence[Line]]) -> None:
        self._documents = documents
        # For each document, the position at which each form first stands.
        self._positions = [
            {line.form: at for at, line in reversed(list(enumerate(each)))} for each in documents
        ]
        counts = Counter(form for each in self._positions for form in each)
        self._uses = Counter(line.form for each in documents for line in each)
        self._holders: dict[str, Documents] = {form: 0 for form, n in counts.items() if n > 1}
        # How far down its documents each form stands on average, from 0 to 1.
        self._depths = dict.fromkeys(self._holders, 0.0)
        for number, positions in enumerate(self._positions):
            for form in positions.keys() & self._holders.keys():
                self._holders[form] |= 1 << number
                depth = (positions[form] + 0.5) / len(documents[number])
                self._depths[form] += depth / counts[form]
        self._tried = sorted(self._holders, key=lambda form: (-counts[form], form))[:_MOST_TRIED]
        self.blocks: Memo[str, Block] = Memo(self._block)

    def alternatives(self, form: str, boilerplate: Set[str]) -> list[str]:
        """Returns the forms that share a slot with this one, if it fills a slot.

        `boilerplate` holds what was found among the commoner forms. Of that, what comes with this
        form is its template's fixed text, and tells which documents follow the template.
        """
        if not self._could_fill(form):
            return []
        holders, (template, fixed) = self._holders[form], self._template(form, boilerplate)
        if _share(template, holders) > _NEARLY_ALL:
            return []
        nearby = {
            other: some
            for other in self._tried
            if abs(self._depths[other] - self._depths[form]) <= _NEARBY
            and 0 < _share(template, some := self._holders[other] & template) <= _NEARLY_ALL
        }
        is_crowded = sum(map(int.bit_count, nearby.values())) > _CROWD * template.bit_count()
        # A few bare words may head a section, unless nothing follows them.
        is_in_doubt = is_crowded or (self._line(form).is_bare and not self.blocks[form].is_last)
        least_filled = _FILLED_IN_DOUBT if is_in_doubt else _FILLED
        # A form of the next slot may exclude this one by chance, and keep the true ones out. So
        # they are tried commonest first, and then nearest first.
        nearest = sorted(nearby, key=lambda other: abs(self._depths[other] - self._depths[form]))
        for tried in (list(nearby), nearest):
            if found := self._exclusive(form, template, tried, least_filled):
                return found
        return [] if is_in_doubt else self._rivals(form, template, fixed)

    def habits(self, stock: Set[str], boilerplate: Set[str]) -> set[str]:
        """Returns the stock forms that are only someone's habit, as most documents use none."""
        taken = reduce(or_, map(self._holders.__getitem__, stock), 0)
        return {
            form
            for form in stock
            if _share(self._template(form, boilerplate)[0], taken) < _LEAST_STOCK
        }

    def _template(self, form: str, boilerplate: Set[str]) -> tuple[Documents, set[str]]:
        """Returns the documents that follow a form's template, and that template's fixed text."""
        holders, everyone = self._holders[form], (1 << len(self._documents)) - 1
        fixed = {e for e in boilerplate if _share(holders, self._holders[e]) >= _NEARLY_ALL}
        by_fixed = map(self._holders.__getitem__, sorted(fixed))
        return min(by_fixed, key=int.bit_count, default=everyone), fixed

    def _line(self, form: str) -> Line:
        """Returns a form as the first document that has it writes it."""
        number = next(_numbers(self._holders[form]))
        return self._documents[number][self._positions[number][form]]

    def _block(self, form: str) -> Block:
        holders = self._holders[form]
        document = self._documents[next(_numbers(holders))]
        together = {
            line.form: line
            for line in document
            if (others := self._holders.get(line.form))
            and _share(holders | others, holders & others) > _NEARLY_ALL
        }
        return Block(list(together.values()), document)

    def _could_fill(self, form: str) -> bool:
        """Whether a form could be what a slot holds. One that ends in a colon only names a slot."""
        return (
            self._uses[form] <= _MOST_USES * self._holders[form].bit_count()
            and not self._line(form).written.endswith(":")
            and len(self.blocks[form].lines) <= _LONGEST_BLOCK
        )

    def _exclusive(
        self, form: str, template: Documents, tried: Sequence[str], least_filled: float
    ) -> list[str]:
        """Returns the forms tried that exclude this one and each other, unless by chance."""
        lacking = template & ~self._holders[form]
        found, taken, surprise = [], template & self._holders[form], 0.0
        best_evidence, best_count = _LEAST_EVIDENCE, 0
        for count, other in enumerate(tried, 1):
            holders = self._holders[other] & template
            if max(_share(holders, taken), _share(taken, holders)) <= _OVERLAP and self._could_fill(
                other
            ):
                found.append(other)
                surprise -= holders.bit_count() * log(1 - _share(template, taken))
                taken |= holders
                # The more forms are tried, the more of them exclude each other by chance.
                evidence = surprise - log(comb(count, len(found)))
                if evidence > best_evidence and _share(lacking, taken) >= least_filled:
                    best_evidence, best_count = evidence, len(found)
        return found[:best_count]

    def _rivals(self, form: str, template: Documents, fixed: Set[str]) -> list[str]:
        """Returns the forms that take this one's position, and that other documents have more of.

        These show a slot that takes two sentences or more, which do not exclude each other.
        """
        holders, lacking = self._holders[form], template & ~self._holders[form]
        for step in (1, -1):
            places = Counter(self._place(n, form, fixed, step) for n in _numbers(holders))
            ((anchor, offset), count), *_ = places.most_common()
            if count < holders.bit_count() / 3:
                continue
            standing = {self._standing(n, anchor, offset) for n in _numbers(template)}
            found = sorted(standing & self._holders.keys() - {form})
            sizes = (holders.bit_count(), lacking.bit_count())
            # How many of the rivals a document has on average: with the form, and without it.
            beside, instead = (
                sum(_share(some, self._holders[each]) for each in found)
                for some in (holders, lacking)
            )
            deviation = sqrt(beside / sizes[0] + instead / sizes[1])
            is_seldom = beside <= min(_SELDOM * instead, instead - _DEVIATIONS * deviation)
            if is_seldom and instead >= _FILLED_IN_DOUBT:
                return found
        return []

    def _place(self, number: int, form: str, fixed: Set[str], step: int) -> tuple[str, int]:
        """Returns the nearest fixed form before or after a form, and the offset from there.

        The empty form stands for the document's start, or its end.
        """
        lines, position = self._documents[number], self._positions[number][form]
        at = position - step
        while 0 <= at < len(lines) and lines[at].form not in fixed:
            at -= step
        return lines[at].form if 0 <= at < len(lines) else "", position - at

    def _standing(self, number: int, anchor: str, offset: int) -> str:
        """Returns the form that a document has at such a place, or else the empty one."""
        lines = self._documents[number]
        edge = -1 if offset > 0 else len(lines)
        start = self._positions[number].get(anchor) if anchor else edge
        if start is None or not 0 <= start + offset < len(lines):
            return ""
        return lines[start + offset].form


def _share(documents: Documents, others: Documents) -> float:
    """Returns the share of some documents that are among the others."""
    return (documents & others).bit_count() / documents.bit_count()


def _numbers(documents: Documents) -> Iterator[int]:
    while documents:
        lowest = documents & -documents
        yield lowest.bit_length() - 1
        documents ^= lowest
