"""`make tagger`: labels the text, fits a language's tagger, and writes its files."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from distillation import student, word_lists
from distillation.downloads import nltk_corpora
from distillation.examples import Sentence, aligned
from distillation.labels import WORK, headlines_file, read_labels
from distillation.name_variations import with_programs_as_other
from distillation.stock import add_english_names, add_english_nouns, stock_of, well_known_names
from distillation.teacher import SENTENCES_A_FILE, label
from distillation.texts import SOURCES, TECHNICAL_SOURCES, Folders, held_out_headlines, sentences
from enricher.languages.grammar import grammar_for
from enricher.text.models import SHIPPED_MODELS
from enricher.text.tagger.casing import Recaser
from enricher.text.tagger.shipped_model import read_dictionary
from enricher.text.tagger.word_features import WordReader
from enricher.text.tagger.words import SPLITTING_RULES, WordSplitter
from enricher.text.vectors import read_vectors

PASSES = {"en": 14, "fr": 10}


def label_all(language: str, folders: Folders, model: Path) -> list[Path]:
    """The files of labels, of which those that are missing are made first."""
    recase = Recaser(read_dictionary(model), grammar_for(language).names, False)
    parts, size = {}, SENTENCES_A_FILE
    for corpus in (name for name in SOURCES if name.startswith(language)):
        (folders.work / corpus).mkdir(exist_ok=True)
        texts = sentences(corpus, folders, recase)
        for number, start in enumerate(range(0, len(texts), size)):
            parts[folders.work / corpus / f"{number:03}.jsonl.gz"] = texts[start : start + size]
    fitted = list(parts)
    if language == "en":
        parts[headlines_file(folders.work)] = held_out_headlines(folders, recase)
    missing = [file for file in parts if not file.exists()]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        done = pool.map(partial(label, language, folders.work), map(parts.get, missing), missing)
        for number, _ in enumerate(done, 1):
            print(f"Labelled {number} of {len(missing)} files", flush=True)
    return fitted


def fit(language: str, files: list[Path], model: Path, work: Path) -> None:
    dictionary = read_dictionary(model)
    split = WordSplitter(SPLITTING_RULES[language], dictionary)
    prose: list[Sentence] = []
    technical: list[Sentence] = []
    for labelled in (each for file in files for each in read_labels(file)):
        sentence = aligned(labelled, split, heads_last=language == "en")
        (technical if labelled.source in TECHNICAL_SOURCES else prose).append(sentence)
    stock = stock_of(prose + technical, language)
    if language == "en":
        add_english_nouns(stock, prose + technical, nltk_corpora(work))
        add_english_names(stock, prose, technical, nltk_corpora(work))
    well_known = well_known_names(prose)
    examples = prose + [with_programs_as_other(sentence, well_known) for sentence in technical]
    print(f"Fitting to {sum(map(len, examples)):,} tokens", flush=True)
    reader = WordReader(dictionary, read_vectors(model))
    student.fit(examples, language, stock, reader, model / "tagger.npz", PASSES[language])


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuilds one of our own taggers.")
    parser.add_argument("language", choices=PASSES)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the data sets")
    parser.add_argument("--work", type=Path, default=WORK)
    parser.add_argument("--output", type=Path, default=SHIPPED_MODELS, help="the models' folder")
    given = parser.parse_args()
    language, model = given.language, given.output / given.language
    if not (given.data / "keyphrases").is_dir():
        parser.error(f"{given.data} has no folder `keyphrases`. Name the data sets with --data.")
    model.mkdir(parents=True, exist_ok=True)
    word_lists.write_dictionary(language, given.work, model)
    word_lists.write_vectors(language, given.work, model)
    fit(language, label_all(language, Folders(given.work, given.data), model), model, given.work)


if __name__ == "__main__":
    main()
