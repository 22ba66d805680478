"""How often a noun's key is in a wrong form, and how many plurals stay plural, by treebanks.

Each sentence is a document. A keyphrase counts if it is one word that the treebank calls a common
noun, and its key is wrong if it is neither the treebank's lemma nor the word as it was written.
The German treebank gives many a plural as its own lemma, so that the right key counts as wrong. The
target is therefore for the other nouns, and the figure for all of them is given beside it.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import treebanks
from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process
from benchmarks.release import COMMIT, import_from, released_source
from enricher.cache import cache_folder
from enricher.local.models import download_model
from enricher.text.models import LANGUAGE_NAMES

TREEBANKS = {
    "de": "de_gsd-ud-dev.conllu",
    "nl": "nl_alpino-ud-dev.conllu",
    "es": "es_gsd-ud-dev.conllu",
}
# In percent: half of what release 0.2.0 was first measured at, and no more than that in Spanish.
MOST_WRONG = {"de": 0.85, "nl": 1.25, "es": 0.9}


def run(data: Path, quick: bool) -> Iterator[Figure]:
    with released_source() as release:
        for language, file in list(TREEBANKS.items())[: 1 if quick else None]:
            labelled = list(treebanks.sentences(data, file))[: 50 if quick else None]
            # Kept apart from the installed models, which would change how languages are detected.
            model = download_model(language, cache_folder() / "test-models")
            ours, theirs = (
                in_fresh_process(count_forms, source, language, model, labelled)
                for source in (None, release)
            )
            wrong, strict, kept = (
                [100 * each[part] / each[whole] for each in (ours, theirs)]
                for part, whole in (("wrong", "sure"), ("differs", "nouns"), ("kept", "plurals"))
            )
            yield Figure(
                f"one-noun keys in a wrong form, {LANGUAGE_NAMES[language]}",
                f"at most {MOST_WRONG[language]}%",
                f"{wrong[0]:.2f}% of {ours['sure']:,}; {COMMIT}: {wrong[1]:.2f}%. "
                f"Of all nouns, {strict[0]:.2f}% and {strict[1]:.2f}%. "
                f"Plurals that stay plural, {kept[0]:.1f}% and {kept[1]:.1f}%",
                wrong[0] <= MOST_WRONG[language],
            )


def count_forms(
    source: Path | None, language: str, model: Path, labelled: Sequence[treebanks.Sentence]
) -> Counter[str]:
    """Counts the nouns, the wrong keys, the plurals, and the plurals that a key has kept."""
    os.environ[f"ENRICHER_MODEL_{language.upper()}"] = str(model)
    if source:
        import_from(source)
    counts: Counter[str] = Counter()
    for key, written, lemma, is_plural in keyed_nouns(language, labelled):
        has_singular = is_plural and not is_lemma(written, lemma)
        is_sure = has_singular or not is_plural
        differs = key != written and not is_lemma(key, lemma)
        counts.update(nouns=1, differs=differs, sure=is_sure, wrong=is_sure and differs)
        counts.update(plurals=has_singular, kept=has_singular and key == written)
    return counts


def keyed_nouns(
    language: str, labelled: Sequence[treebanks.Sentence]
) -> Iterator[tuple[str, str, str, bool]]:
    """Yields each one-noun keyphrase's key, its word, its lemma, and whether it is a plural."""
    from enricher import Extractor

    results = Extractor(language=language).extract_many([each.text for each in labelled])
    for (text, words), result in zip(labelled, results, strict=True):
        nouns = {text[start:end]: columns for start, end, columns in words if columns[1] == "NOUN"}
        for each in result.keyphrases:
            if columns := nouns.get(each.phrase):
                yield each.key, each.phrase.lower(), columns[0].lower(), "Number=Plur" in columns[3]


def is_lemma(word: str, lemma: str) -> bool:
    """Whether a word is a treebank's lemma, where "|" parts rivals and "_" is a joint."""
    pattern = re.escape(lemma).replace(r"\|", "|").replace("_", "(?:s|e|en|n)?-?")
    return bool(re.fullmatch(pattern, word))
