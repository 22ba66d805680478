"""Merges and blocks that an editor may want, each with the evidence for it."""

from collections.abc import Iterator, Mapping

from enricher.keys.acronyms import initials
from enricher.keys.spelling import skeleton, without_designator
from enricher.keys.vocabulary.edits import Entry
from enricher.languages.grammar import grammar_for
from enricher.search import facets
from enricher.search.counts import total
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.view import View
from enricher.types import Json

# How many of the commonest keys are looked at, and the most suggestions of each kind.
_KEYS, _MOST = 1000, 25
# A key on this share of the documents tells few of them apart.
_EVERYWHERE = 0.25
# A key is seldom the point if fewer than this share of the documents that mention it are about it.
_SELDOM = 0.2


def suggestions(view: View) -> list[Json]:
    """Returns the suggested merges and then the blocks, each with the commonest keys first."""
    everything: Json = {"match_all": {}}
    commonest = facets.commonest(view, everything, {KEYPHRASES: _KEYS})[KEYPHRASES]
    counts = {each["key"]: each["count"] for each in commonest if each["count"] > 1}
    proposed = [
        *list(_merges(counts, view.profile.options.languages[0]))[:_MOST],
        *list(_blocks(view, counts, total(view, everything)))[:_MOST],
    ]
    return [
        entry._asdict() | {"documents": counts[entry.phrase], "evidence": why}
        for entry, why in proposed
    ]


def _merges(counts: Mapping[str, int], language: str) -> Iterator[tuple[Entry, str]]:
    """Each rarer key that resembles a commoner one. `counts` has the commonest first."""
    grammar = grammar_for(language)
    spellings = {key: skeleton(key, grammar) for key in counts}
    by_start: dict[str, list[str]] = {}
    for key in counts:
        for common in by_start.setdefault(key[0], []):
            short, long = sorted((key, common), key=len)
            words, others = short.split(), long.split()
            if spellings[short].removesuffix("s") == spellings[long].removesuffix("s"):
                relation = "They differ only in spelling"
            elif len(short) > 2 and short in initials(long):  # Two letters match by chance.
                relation = "One is the other's initials"
            elif len(words) == len(others) > 1 and all(
                len(a) > 2 and b.startswith(a) for a, b in zip(words, others, strict=True)
            ):
                relation = "One abbreviates the other"
            elif without_designator(long, grammar) == short:
                relation = f"One only adds “{others[-1]}”"
            else:
                continue
            yield (
                Entry("merge", key, common),
                f"{relation}. They tag {counts[key]:,} and {counts[common]:,} documents.",
            )
            break
        by_start[key[0]].append(key)


def _blocks(view: View, counts: Mapping[str, int], documents: int) -> Iterator[tuple[Entry, str]]:
    """Yields a block, with its evidence, for each key that tells few documents apart."""
    general = grammar_for(view.profile.options.languages[0]).general
    for key, count in counts.items():
        # The learnt counts are of all the profile's documents.
        shared = None if view.is_tenant else view.learnt.shared_key(key)
        if count >= max(_EVERYWHERE * documents, 10):
            yield Entry("block", key), f"It tags {count / documents:.0%} of all documents."
        elif shared and shared.about < _SELDOM * shared.mention:
            yield (
                Entry("block", key),
                f"{shared.mention:,} sampled documents mention it, "
                f"and only {shared.about:,} are about it.",
            )
        elif key in general:
            yield (
                Entry("block", key),
                f"It tags {count:,} documents, and is a word at home in any subject.",
            )
