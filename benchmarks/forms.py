"""How often a noun's key is in a wrong form, and how many plurals stay plural, by treebanks.

Each sentence is a document. A keyphrase counts if it is one word that the treebank calls a common
noun, and its key is wrong if it is neither the treebank's lemma nor the word as it was written.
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
            wrong, before = (100 * each["wrong"] / each["nouns"] for each in (ours, theirs))
            kept, kept_before = (100 * each["kept"] / each["plurals"] for each in (ours, theirs))
            yield Figure(
                f"one-noun keys in a wrong form, {LANGUAGE_NAMES[language]}",
                f"at most {MOST_WRONG[language]}%",
                f"{wrong:.2f}% of {ours['nouns']:,}; {COMMIT}: {before:.2f}%. "
                f"Plurals that stay plural, {kept:.1f}% and {kept_before:.1f}%",
                wrong <= MOST_WRONG[language],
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
        counts.update(nouns=1, wrong=key != written and not is_lemma(key, lemma))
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
