"""How documents use each key: in their titles, again and again, and with what score."""

from collections.abc import Iterable
from dataclasses import replace

from enricher.keys.lexicon import Lexicon
from enricher.learning.key_counts import KeyCounts
from enricher.learnt import KeyUse, LearntKeys, VariantKind
from enricher.text.sentences import form_of


def with_uses(
    learnt: LearntKeys, seen: KeyCounts, lexicon: Lexicon, stock: Iterable[str]
) -> LearntKeys:
    """Returns what was learnt, with the use of each shared key and its variants together.

    `stock` has the forms of the repeated sentences that are no boilerplate.
    """

    def stems(form: str) -> str:
        return f" {' '.join(map(lexicon.stems.__getitem__, form.split()))} "

    apart = seen.titled, seen.repeated, seen.best, seen.percents
    titled, repeated, best, percents = merged = [counts.copy() for counts in apart]
    for form, key, kind in learnt.variants:
        if kind != VariantKind.DEFINED:
            for counts, own in zip(merged, apart, strict=True):
                counts[key] += own[form]
    mentions = max(sum(shared.mention for shared in learnt.shared.values()), 1)
    titled_share, repeated_share = (
        round(sum(counts[key] for key in learnt.shared) / mentions, 4)
        for counts in (titled, repeated)
    )
    by_key, in_stock = {}, "\n".join(map(stems, stock))
    for key, _, mention, _ in learnt.shared.values():
        # A template gives a cause once and in its own place, and that is stress enough.
        if in_stock and stems(form_of(key)) in in_stock:
            titled[key] = max(titled[key], round(titled_share * mention))
            repeated[key] = max(repeated[key], round(repeated_share * mention))
        usual_percent = percents[key] // max(best[key], 1)
        by_key[key] = KeyUse(min(titled[key], mention), min(repeated[key], mention), usual_percent)
    return replace(learnt, uses=by_key, titled_share=titled_share, repeated_share=repeated_share)
