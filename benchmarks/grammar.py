"""How often a verb gets into a phrase, and how well names are found, by other people's labels."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from pathlib import Path

from benchmarks import treebanks
from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process
from benchmarks.release import COMMIT, import_from, released_source
from distillation.labels import WORK, headlines_file, read_labels
from enricher.text.models import LANGUAGE_NAMES, SHIPPED_MODELS, spacy_folder
from enricher.text.tagger.model import Model
from enricher.text.tagger.shipped_model import load_shipped_model
from enricher.text.tokens import Pos

MOST_VERBS = {"en": 4.0, "fr": 3.0}
MOST_IN_HEADLINES = 1.8
_RUN = re.compile(b"[%c%c%c]+" % (Pos.ADJ, Pos.NOUN, Pos.PROPN))
_OURS = {"person": "PER", "organization": "ORG", "place": "LOC"}
_SPACY = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}

Name = tuple[int, int, int, str]


def run(data: Path, quick: bool) -> Iterator[Figure]:
    most = 50 if quick else None
    with released_source() as release:
        for language, files in treebanks.GRAMMAR.items():
            labelled = [each for name in files for each in treebanks.sentences(data, name)][:most]
            (ours, keys), (theirs, keys_before) = (
                in_fresh_process(_verbs, s, language, labelled) for s in (None, release)
            )
            (rate, whole), (before, whole_before) = (
                (1000 * each["verb"] / each.total(), 1000 * (1 - each[""] / each.total()))
                for each in (ours, theirs)
            )
            yield Figure(
                f"keyphrases in 1,000 that hold a finite verb, {LANGUAGE_NAMES[language]}",
                f"at most {MOST_VERBS[language]:g}, with 98% as many keys as {COMMIT}",
                f"{rate:.1f} of {ours.total():,}; {COMMIT}: {before:.1f} of {theirs.total():,}. "
                f"With imperatives, {whole:.1f} and {whole_before:.1f}. "
                f"With the further ones, {keys:,} keys and {keys_before:,}",
                rate <= MOST_VERBS[language] and keys >= 0.98 * keys_before,
            )
    yield in_fresh_process(_names, list(treebanks.sentences(data, treebanks.NAMES))[:most])
    yield in_fresh_process(_headlines)


def _verbs(
    source: Path | None, language: str, labelled: Sequence[treebanks.Sentence]
) -> tuple[Counter[str], int]:
    """Counts the keyphrases of single sentences by what they hold: a verb, an imperative or "".

    It also counts all the keys, listed or further, so that losing nouns cannot pass for a gain.
    """
    if source:
        import_from(source)
    from enricher import Extractor

    counts: Counter[str] = Counter()
    results = Extractor(language=language).extract_many([each.text for each in labelled])
    for (text, words), result in zip(labelled, results, strict=True):
        verbs = {
            start: "imperative" if "Mood=Imp" in columns[3] else "verb"
            for start, _, columns in words
            if "VerbForm=Fin" in columns[3]
        }
        for each in result.keyphrases:
            places = [
                m.span() for m in re.finditer(rf"(?<!\w){re.escape(each.phrase)}(?!\w)", text)
            ]
            held = (
                max((v for at, v in verbs.items() if a <= at < b), default="") for a, b in places
            )
            counts[min(held, default="")] += 1
    return counts, sum(len(result.keyphrases) + len(result.further) for result in results)


def _names(labelled: Sequence[treebanks.Sentence]) -> Figure:
    import spacy

    texts = [" ".join(each.text.split()) for each in labelled]
    gold: list[Name] = []
    for number, (_, words) in enumerate(labelled):
        for start, end, (label, *_) in words:
            if label.startswith("B-"):
                gold.append((number, start, end, label[2:]))
            elif label.startswith("I-"):
                gold[-1] = (*gold[-1][:2], end, gold[-1][3])
    theirs = {
        (number, words[0].idx, words[-1].idx + len(words[-1]), _SPACY[name.label_])
        for number, doc in enumerate(spacy.load(spacy_folder("en")).pipe(texts))
        for name in doc.ents
        # Its names take in an article and a possessive ending, which people's labels leave out.
        if name.label_ in _SPACY and (words := [t for t in name if t.lower_ not in ("the", "'s")])
    }
    ours, small = (_f1(found, set(gold)) for found in (set(_own_names(texts)), theirs))
    measured = f"{ours:.1f}; spaCy's small model: {small:.1f}"
    return Figure(
        "entities, F1 on English web text",
        "3 above spaCy's small model",
        measured,
        ours >= small + 3,
    )


def _own_names(texts: Sequence[str]) -> Iterator[Name]:
    """Each place where a sentence has one of its entities' phrases."""
    from enricher import Extractor

    found = Extractor(language="en", entities=True).extract_many(texts)
    for number, (text, result) in enumerate(zip(texts, found, strict=True)):
        for each in result.entities or ():
            for place in re.finditer(rf"(?<!\w){re.escape(each.phrase)}(?!\w)", text):
                yield number, *place.span(), _OURS[each.type]


def _f1(found: Set[Name], gold: Set[Name]) -> float:
    return 200 * len(found & gold) / (len(found) + len(gold))


def _headlines() -> Figure:
    from enricher.text.tagger.spacy_model import load_spacy_model

    what = "noun runs that hold a verb, by the teacher, in headlines kept out of fitting"
    target = f"at most {MOST_IN_HEADLINES}%"
    if not headlines_file(WORK).is_file():
        return Figure(what, target, "not run: `make tagger` makes the teacher's labels", None)
    ours = _runs_with_a_verb(load_shipped_model(SHIPPED_MODELS / "en"))
    small = _runs_with_a_verb(load_spacy_model(spacy_folder("en")))
    return Figure(
        what, target, f"{ours:.1f}%; spaCy's small model: {small:.1f}%", ours <= MOST_IN_HEADLINES
    )


def _runs_with_a_verb(model: Model) -> float:
    counts: Counter[bool] = Counter()
    for text, _, words, _ in read_labels(headlines_file(WORK)):
        tokens, verbs = model.tag([[text]]), {each.end for each in words if each.pos == Pos.VERB}
        ends = [int(at) + len(word) for at, word in zip(tokens.offsets, tokens.words, strict=False)]
        for run in _RUN.finditer(tokens.pos.tobytes()):
            places = range(*run.span())
            counts[any(ends[at] in verbs and "-" not in tokens.words[at] for at in places)] += 1
    return 100 * counts[True] / counts.total()
