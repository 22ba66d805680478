"""`train`: fits a scorer, or a taxonomy's subjects, to the user's own tagged documents."""

import logging
import os
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from enricher.app import subjects
from enricher.app.profiles import set_up
from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.tagging_config import TaggingConfig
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

    @property
    def option(self) -> str:
        """The option that is fitted."""
        return "taxonomy" if self.choices.options.get("taxonomy") else "scorer"

    @property
    def _labels(self) -> Sequence[str]:
        return self.labels or (subjects.LABEL_FIELDS if self.option == "taxonomy" else ())

    def check(self, files: Sequence[Path]) -> None:
        if output := self.output:
            is_file = output.parent.is_dir() and not output.is_dir()
            if not (is_file and os.access(output if output.exists() else output.parent, os.W_OK)):
                raise UsageError(
                    f"Cannot write {output}. Name a file in a folder you can write to."
                )
            if output.resolve() in map(Path.resolve, files):
                raise UsageError(f"--output would overwrite the input {output}. Name another file.")
        if self.option == "scorer":
            require_scikit_learn()

    def read_files(self, files: Sequence[Path], encoding: str) -> tuple[list[Labelled], Options]:
        options = self.choices.config().options
        layout = Layout(labels=self._labels or LABEL_FIELDS).under(self.choices)
        documents = read_labelled(files, self.on_error, layout, encoding)
        if len(documents) > self.sample:
            log.info("Using %d of %d documents; see --sample.", self.sample, len(documents))
            documents = random.Random(self.seed).sample(documents, self.sample)
        return documents, options

    def read_index(self, cluster: Cluster, name: str, save: bool) -> tuple[list[Labelled], Options]:
        choices = self.choices
        profile = init.plan(cluster, name, choices).profile if save else profile_of(cluster, name)
        options = choices.over(profile or TaggingConfig()).options
        if save and self.option == "scorer" and not uses(options.method, "scorer"):
            raise UsageError(
                f"{name!r} is tagged by {options.method}, which uses no scorer. First run: "
                f"enricher init '{name}' --method {method_using('scorer')}"
            )
        layout = layout_of(profile, self._labels).under(choices)
        return sample_labelled(cluster, name, layout, self.sample, self.on_error), options

    def fit(
        self, documents: list[Labelled], options: Options, bar: ProgressBar
    ) -> tuple[Json, list[Json]]:
        """The option's value, and each language's report."""
        if self.option == "taxonomy":
            fitted, subject_reports = subjects.train(documents, options, self.seed, bar)
            rows = list(map(asdict, subject_reports))
        else:
            with bar("Tagging") as show:
                scorers, reports = training.train(
                    documents, options.keyphrases_only, self.seed, show
                )
            fitted, rows = scorers_to_json(scorers), list(map(asdict, reports))
        for row in rows:
            row["gain"] = row["trained"] - row["shipped"]
            if row["gain"] <= 0:
                log.warning(
                    "In %s the new %s did no better than the default. More documents may help.",
                    *(row["language"], self.option),
                )
        return fitted, rows

    def keep(self, fitted: Json, index: tuple[Cluster, str] | None) -> None:
        """Writes the result to the output file, and saves it with the index's profile."""
        option = self.option
        if self.output:
            write_scorer(self.output, fitted)
            log.info("Wrote %s. Use it with --%s.", self.output, option)
        if index:
            cluster, name = index
            set_up(
                cluster,
                name,
                replace(self.choices, options={**self.choices.options, option: fitted}),
            )
            back = "shipped" if option == "scorer" else "none, and then --taxonomy FILE"
            log.info(
                "Saved the %s. To go back: enricher init '%s' --%s %s", option, name, option, back
            )
        if not (self.output or index):
            log.info(
                "The %s was not kept. Keep it with --output FILE, or --index INDEX --save.", option
            )
