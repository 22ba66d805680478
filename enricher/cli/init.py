"""`enricher init`, and the profile options that `run`, `watch` and `backfill` share with it."""

import logging
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli import options
from enricher.cli.connection import AsJson, Connection, IndexName
from enricher.cli.groups import grouped
from enricher.cli.output import print_json, say
from enricher.errors import UsageError

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster
    from enricher.pipeline.setup.init import Choices, Setup

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ProfileFlags:
    fields: options.Fields = None
    method: options.Method = None
    selection: options.Selection = None
    top: options.Top = None
    language: options.Language = None
    languages: options.Languages = None
    language_field: options.LanguageField = None
    vocabulary: options.VocabularyFile = None
    scorer: options.ScorerFile = None
    target_field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Where the keyphrases go.", show_default="keyphrases"),
    ] = None

    @property
    def given(self) -> bool:
        return self != ProfileFlags()

    def choices(self, ingest_only: bool | None = None) -> "Choices":
        from enricher.pipeline.setup.init import Choices

        shaping = dict(vars(self))
        fields = options.split_names(shaping.pop("fields"))
        if self.fields is not None and not fields:
            raise UsageError("--fields is empty. Name the fields, such as --fields title,body.")
        language_field, target = shaping.pop("language_field"), shaping.pop("target_field")
        chosen = partial(options.chosen_options, **shaping)
        return Choices(chosen, fields, language_field, target, ingest_only)


def set_up(cluster: "Cluster", planned: "Setup") -> "Setup":
    """Applies a plan, and tells the user what follows from it."""
    from enricher.pipeline.setup import init

    done = init.apply(cluster, planned)
    profile = done.profile
    if done.previous is None:
        read = ", ".join(done.present_fields or profile.fields)
        log.info("Saved a profile for %r: %s from %s.", profile.name, profile.target, read)
        if not profile.ingest_only:
            log.info(init.VERSION_NOTICE)
    elif done.changed:
        stale = init.count_outdated(cluster, profile, done.indices)
        log.info(
            "The profile of %r changed, which leaves %s documents stale. New writes get the new "
            "profile; `enricher backfill` tags the rest.",
            *(profile.name, f"{stale:,}"),
        )
    return done


@grouped
def init(
    index: IndexName,
    flags: ProfileFlags,
    connection: Connection,
    ingest_only: Annotated[
        bool | None,
        typer.Option(
            "--ingest-only/--no-ingest-only",
            help="Never update this index: its documents are tagged before they are indexed.",
            show_default=False,
        ),
    ] = None,
    recount: Annotated[
        bool,
        typer.Option("--recount", help="Take tfidf's word counts from a new sample of the index."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check an index, add the mapping and save its profile. Safe to repeat."""
    from enricher.pipeline.setup import init

    choices = replace(flags.choices(ingest_only), recount=recount)
    _, cluster = connection.open()
    done = set_up(cluster, init.plan(cluster, index, choices))
    profile = done.profile
    summary = {
        "profile": profile.name,
        "indices": [each.name for each in done.indices],
        "fields": done.present_fields or list(profile.fields),
        "target": profile.target,
        "method": profile.options.method,
        "top": profile.options.top,
        "languages": list(profile.options.languages),
        "stale": init.count_outdated(cluster, profile, done.indices),
    }
    if as_json:
        print_json(summary)
        return
    for name, value in summary.items():
        say(f"{name:<10} {', '.join(value) if isinstance(value, list) else value}")
