"""`enricher backfill`."""

from dataclasses import replace
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, IgnoreVersions, IndexName, Workers, option
from enricher.cli.output import print_json, print_table, progress, say
from enricher.cli.shaping import ProfileFlags
from enricher.enrichment.output_fields import SUBJECTS
from enricher.errors import EnricherError, UsageError
from enricher.process import stop_on_signals
from enricher.types import Json


def backfill(
    index: IndexName,
    flags: ProfileFlags,
    connection: Connection,
    # Lets `--swap-alias NAME` work as well as the bare flag.
    alias: Annotated[str | None, typer.Argument(hidden=True, metavar="")] = None,
    workers: Workers = None,
    query: Annotated[
        str | None,
        typer.Option(help="Only matching documents: Query DSL, @FILE of it, or a query string."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Tag fresh documents again too.")] = False,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Try the failed documents again.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count, show sample tags, and write nothing.")
    ] = False,
    rate: Annotated[
        float | None,
        typer.Option(
            "--rate", "--rate-limit", min=0.1, metavar="N", help="Documents a second, at most."
        ),
    ] = None,
    to: Annotated[
        str | None, option("NEW", "Copy into this new index, tagging on the way.")
    ] = None,
    swap_alias: Annotated[
        bool, typer.Option("--swap-alias", help="With --to: then move the alias to the copy.")
    ] = False,
    wait: Annotated[
        float,
        typer.Option(min=0, metavar="SECONDS", help="How long a swap waits for writers to pause."),
    ] = 300,
    ignore_versions: IgnoreVersions = None,
    as_json: AsJson = False,
) -> None:
    """Tag the stale documents, and return when that is done. Resumes if interrupted."""
    if alias and not swap_alias:
        raise UsageError("backfill takes one INDEX. Join several with commas.")
    if swap_alias and not to:
        raise UsageError("--swap-alias moves an alias to a copy. Name the copy with --to.")
    if to and (query or force or retry_failed):
        raise UsageError(
            "--to copies every document: leave out --query, --force and --retry-failed."
        )
    request = app.backfill.request(query, force, retry_failed)
    stop_on_signals()
    # A copy keeps versions whatever they are, so there the flag says nothing of the writers.
    choices = replace(flags.choices(), ignore_versions=None if to else ignore_versions)
    with app.backfill.opened(
        *connection.open(), index, choices, dry_run=dry_run, workers=workers, rate=rate
    ) as job:
        alias = job.check_copy(to, swap_alias, alias) if to else None
        if dry_run:
            preview = job.preview(request)
            print_json(preview) if as_json else _print_preview(
                preview, job.scope.profile.output.target
            )
        elif to:
            copied = vars(job.copy(to, alias, wait, progress))
            print_json(copied) if as_json else _print_copied(copied)
        else:
            report = job.tag(request, progress)
            said = "Processed {processed:,} stale documents, of {documents:,} in all."
            print_json(report) if as_json else say(said.format_map(report))
            if report["skipped"]:
                raise EnricherError(" ".join(report["skipped"].values()))


def _print_preview(preview: Json, target: str) -> None:
    say(
        "{stale:,} of {documents:,} documents would be tagged. Nothing was written.".format_map(
            preview
        )
    )
    if preview["own_value"]:
        say(f"{preview['own_value']:,} have their own {target}, and would be left alone.")
    if samples := preview["samples"]:
        lists = [name for name in samples[0] if name not in ("id", SUBJECTS)]
        print_table(["id", *lists], ([e["id"], *(_cell(e[n]) for n in lists)] for e in samples))


def _cell(value: list[str] | str | None) -> str:
    return ", ".join(value) if isinstance(value, list) else value or ""


def _print_copied(copied: Json) -> None:
    say("{copy!r} holds a verified copy of {documents:,} documents.".format_map(copied))
    if copied["alias"]:
        say("The alias {alias!r} now points to {copy!r}.".format_map(copied))
