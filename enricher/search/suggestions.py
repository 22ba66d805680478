"""Merges and blocks that an editor may want, each with the evidence for it."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum, auto

from enricher.keys.acronyms import initials
from enricher.keys.spelling import skeleton, without_designator
from enricher.keys.vocabulary.edits import Entry, entries
from enricher.keys.vocabulary.history import gist
from enricher.languages.grammar import grammar_for
from enricher.search import facets
from enricher.search.counts import total
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.view import View
from enricher.types import Json

# How many of the commonest keys are looked at, and the most suggestions.
_KEYS, _MOST = 1000, 100
# A key on this share of the documents tells few of them apart.
_EVERYWHERE = 0.25
# A key is seldom the point if fewer than this share of the documents that mention it are about it.
_SELDOM = 0.2


class _Evidence(IntEnum):
    """The kinds of evidence, from the one that is most often right to the one that is least."""

    SPELLING = auto()
    DESIGNATOR = auto()
    EVERYWHERE = auto()
    INITIALS = auto()
    GENERAL = auto()
    SELDOM = auto()
    ABBREVIATION = auto()


# An entry with its evidence, after its rank: the kind of evidence, and a fraction for its weakness.
_Suggestion = tuple[float, Entry, str]


def suggestions(view: View, dismissed: Iterable[Entry] = ()) -> list[Json]:
    """Returns merges and blocks: those with the surest evidence first, and then the commonest."""
    everything: Json = {"match_all": {}}
    commonest = facets.commonest(view, everything, {KEYPHRASES: _KEYS})[KEYPHRASES]
    # Documents keep a key that was just blocked or merged until they are tagged again.
    listed = [each for each in entries(view.vocabulary) if each.kind in ("block", "merge")]
    gone, turned_down = {each.place[1] for each in listed}, set(map(gist, dismissed))
    counts = {e["key"]: e["count"] for e in commonest if e["count"] > 1 and e["key"] not in gone}
    proposed = [
        *_merges(counts, view.profile.options.languages[0]),
        *_blocks(view, counts, total(view, everything)),
    ]
    return [
        entry._asdict() | {"documents": counts[entry.phrase], "evidence": why}
        for _, entry, why in sorted(proposed, key=lambda each: each[0])
        if gist(entry) not in turned_down
    ][:_MOST]


def _merges(counts: Mapping[str, int], language: str) -> Iterator[_Suggestion]:
    """Each rarer key that resembles a commoner one. `counts` has the commonest first."""
    grammar = grammar_for(language)
    spellings = {key: skeleton(key, grammar) for key in counts}
    by_start: dict[str, list[str]] = {}
    for key in counts:
        for common in by_start.setdefault(key[0], []):
            short, long = sorted((key, common), key=len)
            words, others = short.split(), long.split()
            if spellings[short].removesuffix("s") == spellings[long].removesuffix("s"):
                evidence, relation = _Evidence.SPELLING, "They differ only in spelling"
            elif len(short) > 2 and short in initials(long):  # Two letters match by chance.
                evidence, relation = _Evidence.INITIALS, "One is the other's initials"
            elif len(words) == len(others) > 1 and all(
                len(a) > 2 and b.startswith(a) for a, b in zip(words, others, strict=True)
            ):
                evidence, relation = _Evidence.ABBREVIATION, "One abbreviates the other"
            elif without_designator(long, grammar) == short:
                evidence, relation = _Evidence.DESIGNATOR, f"One only adds “{others[-1]}”"
            else:
                continue
            yield (
                evidence,
                Entry("merge", key, common),
                f"{relation}. They tag {counts[key]:,} and {counts[common]:,} documents.",
            )
            break
        by_start[key[0]].append(key)


def _blocks(view: View, counts: Mapping[str, int], documents: int) -> Iterator[_Suggestion]:
    """Yields a block, with its evidence, for each key that tells few documents apart."""
    general = grammar_for(view.profile.options.languages[0]).general
    for key, count in counts.items():
        # The learnt counts are of all the profile's documents.
        shared = None if view.is_tenant else view.learnt.shared_key(key)
        if count >= max(_EVERYWHERE * documents, 10):
            why = f"It tags {count / documents:.0%} of all documents."
            yield _Evidence.EVERYWHERE, Entry("block", key), why
        elif shared and shared.about < _SELDOM * shared.mention:
            yield (
                _Evidence.SELDOM + shared.about / shared.mention,
                Entry("block", key),
                f"{shared.mention:,} sampled documents mention it, "
                f"and only {shared.about:,} are about it.",
            )
        elif key in general:
            yield (
                _Evidence.GENERAL,
                Entry("block", key),
                f"It tags {count:,} documents, and is a word at home in any subject.",
            )
