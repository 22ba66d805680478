"""Fits the shipped weights for learnt subjects to people's tags, and to labelled candidates.

    python -m fitting.learnt_subjects ../shared/data

It writes two sets. Those in `enricher/learning/subjects/data/weights.json` choose a draft's
subjects and give each its weight. Those under `learnt` in `enricher/subjects/data/weights.json`
score a document's subjects, whether they were drafted or taught by tags.

With `--validate` it writes nothing. It measures each site under weights that the others gave.
"""

import argparse
import gzip
import json
import random
import tomllib
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

import enricher.learning.subjects
from enricher.arrays import Doubles, Flags, Floats
from enricher.evaluation.agreement import TagAgreement, tag_agreement
from enricher.evaluation.measures import tag_stems
from enricher.extractor import Extractor
from enricher.learning.reader import CollectionReader
from enricher.learning.subjects.candidates import find_candidates
from enricher.learning.subjects.drafting import are_fit, draft, weighable
from enricher.learning.subjects.from_tags import Teacher, join_spellings
from enricher.learning.subjects.sample import Sample, excerpt_of
from enricher.learning.subjects.traits import TRAITS, CandidateUsage
from enricher.learning.subjects.usage import Terms
from enricher.learning.subjects.weighing import Weights
from enricher.learnt import LearntKeys
from enricher.subjects.assigning import Assigner
from enricher.subjects.concepts import Concept, stored_taxonomy
from enricher.subjects.evidence import Reading
from enricher.subjects.features import OF_MENTIONS, OFFSET
from enricher.subjects.model import Model, weights_by_name
from enricher.subjects.training import fit_logistic
from fitting.subjects import SHIPPED as SHIPPED_FOR_SCORING

SHIPPED_FOR_DRAFTING = Path(enricher.learning.subjects.__file__).with_name("data") / "weights.json"
LABELS = Path(__file__).with_name("data") / "subject_labels.toml"
FOLDOC = Path(__file__).parents[1] / "docs/foldoc/entries.ndjson.gz"
LANGUAGE = "en"
# How hard each weight is held at 0. It only keeps the fit steady, as there are many examples.
_STIFFNESS = 1.0
# One document in this many has its tags hidden, when the others teach.
_HIDDEN_EVERY = 3


class Site(NamedTuple):
    """A collection as learning reads it, with each document's tags."""

    name: str
    sample: Sample
    keys: LearntKeys
    terms: Terms
    tags: Sequence[Sequence[str]]


class Judged(NamedTuple):
    """A collection's labelled candidates: 1 and the traits of each, and whether it is fit."""

    name: str
    traits: Doubles
    is_fit: Flags


class Trial(NamedTuple):
    """Some concepts, and the readings and tags of the documents that they are tried on."""

    assigner: Assigner
    readings: Sequence[Reading]
    tags: Sequence[Sequence[str]]


def read_site(file: Path, language: str = LANGUAGE) -> Site:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        documents = [each for each in map(json.loads, lines) if "text" in each]
    random.Random(0).shuffle(documents)
    extractor = Extractor(language=language)
    texts = ([each[name] for name in ("title", "text") if each.get(name)] for each in documents)
    reader = CollectionReader(
        extractor.options, texts, None, (each.get("tags", ()) for each in documents)
    )
    sample = Sample(extractor.stages.lexicon(language))
    for excerpt in reader.read(lambda group: excerpt_of(*group, [True] * len(group.tags))):
        sample.add(excerpt)
    name = file.name.partition(".")[0]
    return Site(name, sample, reader.keys()[language], Terms(sample), sample.tags)


def _are_tags(
    concepts: Sequence[Concept], pairs: Iterator[tuple[int, int]], tags: Sequence[Sequence[str]]
) -> Flags:
    """Whether people gave each pair's document any label of its concept."""
    given = [{tag_stems(tag, LANGUAGE) for tag in each} for each in tags]
    labels = [{tag_stems(label.text, LANGUAGE) for label in each.labels} for each in concepts]
    return np.array(
        [not given[document].isdisjoint(labels[concept]) for document, concept in pairs]
    )


def _fitted(tables: Sequence[Doubles | Floats], answers: Sequence[Flags]) -> Doubles:
    width = tables[0].shape[1]
    return fit_logistic(
        np.vstack(tables), np.concatenate(answers), np.zeros(width), np.full(width, _STIFFNESS)
    )


def read_judged(data: Path) -> Iterator[Judged]:
    """Yields the traits of each collection's labelled candidates, and whether each is fit."""
    for name, labels in tomllib.loads(LABELS.read_text("utf-8")).items():
        file = FOLDOC if name == "foldoc" else data / name
        site = read_site(file, labels.get("language", LANGUAGE))
        candidates = CandidateUsage(
            find_candidates(site.sample, site.keys), site.sample, site.terms
        )
        is_fit = {
            key.replace("_", " "): each == "fit"
            for each in ("fit", "unfit")
            for key in labels[each].split()
        }
        keys = [each.keys[0] for each in candidates.listed]
        rows = [at for at, key in enumerate(keys) if key in is_fit]
        table = np.c_[np.ones(len(rows)), candidates.traits[rows]]
        yield Judged(site.name, table, np.array([is_fit[keys[at]] for at in rows], np.bool_))


def fit_fitness(judged: Sequence[Judged]) -> Doubles:
    return _fitted([each.traits for each in judged], [each.is_fit for each in judged])


def fit_drafting(sites: Sequence[Site], of_fitness: Doubles) -> Weights:
    """Returns the weights for drafting. Each site has an intercept of its own, which is dropped."""
    tables, answers, rates = [], [], []
    for number, site in enumerate(sites):
        candidates = CandidateUsage(
            find_candidates(site.sample, site.keys), site.sample, site.terms
        )
        mentions = candidates.usage.mentions
        intercepts = np.tile(np.eye(len(sites))[number], (len(mentions.concepts), 1))
        table = np.c_[candidates.usage.features, candidates.traits[mentions.concepts], intercepts]
        is_tag = _are_tags(
            candidates.concepts, zip(mentions.documents, mentions.concepts, strict=True), site.tags
        )
        is_kept = are_fit(candidates)[mentions.concepts]
        tables.append(table[is_kept])
        answers.append(is_tag[is_kept])
        rates.append(answers[-1].sum() / np.sqrt(np.bincount(mentions.documents[is_kept])).sum())
    of_mentions, of_traits, _ = np.split(
        _fitted(tables, answers), np.cumsum([len(OF_MENTIONS), len(TRAITS)])
    )
    return Weights(of_fitness, of_mentions, of_traits, fmean(rates))


def _trial(site: Site, concepts: Sequence[Concept], is_tried: Sequence[bool]) -> Trial:
    assigner = Assigner(
        stored_taxonomy(concepts, LANGUAGE), LANGUAGE, [LANGUAGE], site.sample.lexicon, None
    )
    readings = (each for opening in site.sample.openings for each in assigner.read_words(opening))
    return Trial(assigner, list(compress(readings, is_tried)), list(compress(site.tags, is_tried)))


def drafted(site: Site, weights: Weights) -> Trial:
    candidates = weighable(site.sample, site.keys, site.terms, weights)
    return _trial(
        site, draft(candidates, weights, set()) if candidates else [], [True] * len(site.tags)
    )


def taught(site: Site, weights: Weights) -> Trial:
    is_used = np.arange(len(site.tags)) % _HIDDEN_EVERY > 0
    tags = join_spellings(list(compress(site.tags, is_used)), site.sample.lexicon)
    teacher = Teacher(site.sample, tags.concepts, tags.table(site.tags), weights)
    return _trial(site, teacher.taught(is_used), (~is_used).tolist())


def fit_scoring(trials: Sequence[Trial]) -> Floats:
    """Returns the weights that best tell the documents' tags from their other candidates."""
    tables, answers = [], []
    for assigner, readings, tags in trials:
        candidates = list(map(assigner.candidates, readings))
        pairs = ((at, concept) for at, each in enumerate(candidates) for concept in each.concepts)
        tables.append(np.vstack([each.features for each in candidates]))
        answers.append(_are_tags(assigner.taxonomy.concepts, pairs, tags))
    return _fitted(tables, answers).astype(np.float32)


def fit(sites: Sequence[Site], judged: Sequence[Judged]) -> tuple[Weights, Floats]:
    drafting = fit_drafting(sites, fit_fitness(judged))
    return drafting, fit_scoring([taught(site, drafting) for site in sites])


def measure(trial: Trial, scoring: Floats) -> TagAgreement:
    assigner = trial.assigner.with_model(Model(scoring))
    labels = [[subject.label for subject in assigner.subjects(each)] for each in trial.readings]
    return tag_agreement(trial.tags, labels, LANGUAGE)


def validate(sites: Sequence[Site], judged: Sequence[Judged]) -> None:
    rows: dict[str, list[TagAgreement]] = {"drafted": [], "taught": []}
    for site in sites:
        drafting, scoring = fit(
            [each for each in sites if each is not site],
            [each for each in judged if each.name != site.name],
        )
        for way in (drafted, taught):
            rows[way.__name__].append(measure(way(site, drafting), scoring))
    for name, measured in rows.items():
        mean = TagAgreement(*np.mean(measured, axis=0))
        for site_name, row in zip(
            [*(each.name for each in sites), "mean"], [*measured, mean], strict=True
        ):
            print(
                name, site_name, *(f"{field} {value:.1f}" for field, value in row._asdict().items())
            )


def write(drafting: Weights, scoring: Floats) -> None:
    stored = {
        "fitness": dict(zip((OFFSET, *TRAITS), drafting.of_fitness.round(4).tolist(), strict=True)),
        "mentions": dict(zip(OF_MENTIONS, drafting.of_mentions.round(4).tolist(), strict=True)),
        "traits": dict(zip(TRAITS, drafting.of_traits.round(4).tolist(), strict=True)),
        "subjects_by_root": round(drafting.subjects_by_root, 4),
    }
    SHIPPED_FOR_DRAFTING.write_text(json.dumps(stored, indent=2) + "\n")
    others = json.loads(SHIPPED_FOR_SCORING.read_text())
    SHIPPED_FOR_SCORING.write_text(
        json.dumps(others | {"learnt": weights_by_name(scoring)}, indent=2) + "\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    sites = list(map(read_site, sorted(arguments.data.glob("tags/*.jsonl.gz"))))
    judged = list(read_judged(arguments.data))
    if arguments.validate:
        validate(sites, judged)
    else:
        write(*fit(sites, judged))


if __name__ == "__main__":
    main()
