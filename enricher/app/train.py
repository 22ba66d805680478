"""`train`: fits a scorer to the user's own tagged documents, and keeps it."""

import logging
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from enricher.app.profiles import set_up
from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.profile import TaggingConfig
from enricher.errors import UsageError
from enricher.evaluation import training
from enricher.evaluation.datasets import LABEL_FIELDS, Labelled, Layout, read_labelled
from enricher.evaluation.fitting import require_scikit_learn
from enricher.evaluation.training_index import layout_of, profile_of, sample_labelled
from enricher.extraction.scoring.scorer import scorers_to_json
from enricher.files.scorers import write_scorer
from enricher.methods import method_using, uses
from enricher.options import Options
from enricher.pipeline.setup import init
from enricher.types import Json, OnError, ProgressBar

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    """One run of `train`. It checks all that it can before the work, which is long."""

    choices: Choices
    labels: Sequence[str]
    sample: int
    seed: int
    output: Path | None
    on_error: OnError

    def check(self, files: Sequence[Path]) -> None:
        if output := self.output:
            is_file = output.parent.is_dir() and not output.is_dir()
            if not (is_file and os.access(output if output.exists() else output.parent, os.W_OK)):
                raise UsageError(
                    f"Cannot write {output}. Name a file in a folder you can write to."
                )
            if output.resolve() in map(Path.resolve, files):
                raise UsageError(f"--output would overwrite the input {output}. Name another file.")
        require_scikit_learn()

    def read_files(self, files: Sequence[Path], encoding: str) -> tuple[list[Labelled], Options]:
        options = self.choices.config().options
        layout = Layout(labels=self.labels or LABEL_FIELDS).under(self.choices)
        documents = read_labelled(files, self.on_error, layout, encoding)
        if len(documents) > self.sample:
            log.info("Using %d of %d documents; see --sample.", self.sample, len(documents))
            documents = random.Random(self.seed).sample(documents, self.sample)
        return documents, options

    def read_index(self, cluster: Cluster, name: str, save: bool) -> tuple[list[Labelled], Options]:
        choices = self.choices
        profile = init.plan(cluster, name, choices).profile if save else profile_of(cluster, name)
        options = choices.over(profile or TaggingConfig()).options
        if save and not uses(options.method, "scorer"):
            raise UsageError(
                f"{name!r} is tagged by {options.method}, which uses no scorer. First run: "
                f"enricher init '{name}' --method {method_using('scorer')}"
            )
        layout = layout_of(profile, self.labels).under(choices)
        return sample_labelled(cluster, name, layout, self.sample, self.on_error), options

    def fit(
        self, documents: list[Labelled], options: Options, bar: ProgressBar
    ) -> tuple[Json, list[training.Report]]:
        with bar("Tagging") as show:
            scorers, reports = training.train(documents, options, self.seed, show)
        for report in reports:
            if report.gain <= 0:
                log.warning(
                    "In %s the new scorer did no better than the default. More documents may help.",
                    report.language,
                )
        return scorers_to_json(scorers), reports

    def keep(self, scorer: Json, index: tuple[Cluster, str] | None) -> None:
        """Writes the scorer to the output file, and saves it with the index's profile."""
        if self.output:
            write_scorer(self.output, scorer)
            log.info("Wrote %s. Use it with --scorer.", self.output)
        if index:
            cluster, name = index
            set_up(
                cluster,
                name,
                replace(self.choices, options={**self.choices.options, "scorer": scorer}),
            )
            log.info(
                "Saved the scorer. To go back to ours: enricher init '%s' --scorer shipped", name
            )
        if not (self.output or index):
            log.info(
                "The scorer was not kept. Keep it with --output FILE, or --index INDEX --save."
            )
