"""Entities and a taxonomy's subjects: their quality, and what they cost."""

import os
import random
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpora
from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process, peak_mb
from enricher import Extractor, read_taxonomy
from enricher.app import models
from enricher.batching import batched
from enricher.evaluation import subjects
from enricher.evaluation.datasets import Labelled, Layout, read_labelled
from enricher.options import AUTO_ENCODER, NO_ENCODER
from enricher.subjects import quality
from enricher.subjects.assigning import Assigner
from enricher.subjects.concepts import MAX_CONCEPTS
from enricher.subjects.encoders.folders import usual_folder
from enricher.subjects.training import Judged, train_model


def run(data: Path, quick: bool) -> Iterator[Figure]:
    list(models.install(["en"]))
    yield _entities_cost(list(corpora.texts(data, "en", "news"))[: 10 if quick else None])
    train, dev = (
        read_labelled(
            [data / f"subjects/inspec-{each}.jsonl.gz"], print, Layout(labels=["subjects"])
        )[: 40 if quick else None]
        for each in ("train", "dev")
    )
    yield from _quality(data / "subjects/inspec.tsv", train, dev)
    texts = [list(each.values) for each in dev[:100]]
    with TemporaryDirectory() as folder:
        words = sorted(
            {word for each in train for word in " ".join(each.values).split() if word.isalpha()}
        )
        chance, large = random.Random(0), Path(folder, "large.tsv")
        labels = (" ".join(chance.sample(words, 2)) for _ in range(100 if quick else MAX_CONCEPTS))
        large.write_text("".join(f"<urn:{n}>\t{label}\n" for n, label in enumerate(labels)))
        for file in [large] if quick else [data / "subjects/stw-skos.ttl.gz", large]:
            yield in_fresh_process(_cost, file, texts, Path(folder), str(usual_folder("en")))


def _entities_cost(texts: list[str]) -> Figure:
    both, seconds = (
        [Extractor(languages=["en"], entities=each) for each in (False, True)],
        [0.0, 0.0],
    )
    both[1].extract_many(texts)
    for turn, batch in enumerate(5 * list(batched(texts, len, 10, 10**6))):
        for at in (turn % 2, 1 - turn % 2):
            started = time.process_time()
            both[at].extract_many(batch)
            seconds[at] += time.process_time() - started
    more = seconds[1] / seconds[0] - 1
    return Figure("time that entities add, on news", "at most 10%", f"{more:+.1%}", more <= 0.1)


def _quality(file: Path, train: list[Labelled], dev: list[Labelled]) -> Iterator[Figure]:
    taxonomy = read_taxonomy(file)
    by_labels = Extractor(language="en", taxonomy=taxonomy, encoder=NO_ENCODER)
    judged = subjects.read_judged(by_labels, dev)["en"]
    yield _f1("labels alone", 22, by_labels.stages.assigner("en"), judged)
    with_meaning = Extractor(language="en", taxonomy=taxonomy, encoder=AUTO_ENCODER)
    assigner, judged = (
        with_meaning.stages.assigner("en"),
        subjects.read_judged(with_meaning, dev)["en"],
    )
    yield _f1("with meaning", 33, assigner, judged)
    model = train_model(assigner, subjects.read_judged(with_meaning, train)["en"])
    yield _f1(f"trained on {len(train):,} documents", 38, assigner.with_model(model), judged)


def _f1(what: str, least: int, assigner: Assigner, documents: list[Judged]) -> Figure:
    mean = quality.mean(subjects.qualities(assigner, documents))
    return Figure(
        f"subjects on Inspec dev, F1 at 5: {what}",
        f"at least {least}",
        f"{mean.f1:.1f} (precision {mean.precision:.1f}, recall {mean.recall:.1f})",
        mean.f1 >= least,
    )


def _cost(file: Path, texts: list[list[str]], cache: Path, encoder: str) -> Figure:
    os.environ["ENRICHER_CACHE"] = str(cache)  # Empty, and this process is the benchmark's own.
    times = [time.process_time()]
    options = Extractor(language="en", taxonomy=read_taxonomy(file), encoder=encoder).options
    for _ in range(2):
        extractor = Extractor.from_options(options)
        size = len(extractor.stages.assigner("en").taxonomy.concepts)
        times.append(time.process_time())
    extractor.extract_many(texts)
    first, again, rate = (
        times[1] - times[0],
        times[2] - times[1],
        len(texts) / (time.process_time() - times[2]),
    )
    return Figure(
        f"{size:,} concepts: reading and preparing; a later start; tagging; peak memory",
        "" if size == MAX_CONCEPTS else "under 60 s; 20 abstracts/s",
        f"{first:.0f} s; {again:.1f} s; {rate:.0f} abstracts/s; {peak_mb():.0f} MB",
        None if size == MAX_CONCEPTS else first < 60 and rate >= 20,
    )
