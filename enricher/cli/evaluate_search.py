"""The parts of `enricher evaluate` that measure query expansion and clusters."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from enricher.cli.connection import Connection, stop_on_signals
from enricher.cli.output import print_json, print_table, progress
from enricher.errors import UsageError
from enricher.options import Options

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster

log = logging.getLogger(__name__)

_LOOKED_AT = 20


@dataclass(frozen=True)
class SearchFlags:
    classes: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Measure clusters against the class in this field.",
            show_default="label, in a file without keyphrases",
        ),
    ] = None
    analyzer: Annotated[
        str, typer.Option(metavar="NAME", help="The engine's analyzer for a BEIR folder's text.")
    ] = "english"


@dataclass(frozen=True)
class Task:
    """`fields` is empty for the usual ones."""

    flags: SearchFlags
    options: Options
    fields: tuple[str, ...]
    encoding: str
    on_error: Callable[[str], None]


def subject_of(files: Sequence[Path], flags: SearchFlags, labels_named: bool, encoding: str) -> str:
    """What the files are labelled for: keyphrases, expansion or clusters."""
    found = {_subject(file, flags, labels_named, encoding) for file in files}
    if len(found) > 1:
        raise UsageError(f"These files measure {' and '.join(sorted(found))}. Give them apart.")
    return found.pop()


def _subject(file: Path, flags: SearchFlags, labels_named: bool, encoding: str) -> str:
    from enricher.evaluation.beir import is_collection
    from enricher.evaluation.clustering import CLASS_FIELD, class_of
    from enricher.evaluation.datasets import LABEL_FIELDS
    from enricher.files import read_documents

    if is_collection(file):
        return "expansion"
    if flags.classes:
        return "clusters"
    # A pipe can be read only once.
    if labels_named or not (file.is_file() or file.is_dir()):
        return "keyphrases"
    fields = ["text", CLASS_FIELD, *LABEL_FIELDS]
    documents = read_documents([file], lambda _: None, encoding=encoding, fields=fields)
    first = [each.source for each in islice(documents, _LOOKED_AT)]
    if any(name in source for source in first for name in LABEL_FIELDS):
        return "keyphrases"
    return "clusters" if any(class_of(each, CLASS_FIELD) for each in first) else "keyphrases"


def evaluate_search(
    subject: str, files: Sequence[Path], task: Task, connection: Connection, as_json: bool
) -> None:
    if subject == "expansion":
        rows, print_rows = list(_expansion_rows(files, task, connection)), _print_expansion
    else:
        rows, print_rows = list(_cluster_rows(files, task)), _print_clusters
    if as_json:
        print_json({"results": rows})
    else:
        print_rows(rows)


def _expansion_rows(
    folders: Sequence[Path], task: Task, connection: Connection
) -> Iterator[dict[str, Any]]:
    from enricher.evaluation.beir import FIELDS, read_collection
    from enricher.evaluation.retrieval import measure, ranked_ids
    from enricher.evaluation.trial import trial_index
    from enricher.pipeline.setup.init import Choices
    from enricher.search.view import load_view

    fields = task.fields or FIELDS
    read = [read_collection(each, task.on_error, fields, task.encoding) for each in folders]
    choices = Choices(lambda _: task.options, fields)
    stop_on_signals()
    with _cluster(connection) as cluster:
        for folder, collection in zip(folders, read, strict=True):
            sources, topics = collection.sources, collection.topics
            with (
                progress("Tagging") as show,
                trial_index(cluster, sources, choices, task.flags.analyzer, show) as trial,
            ):
                view = load_view(trial.cluster, trial.name)
                plain, expanded = (
                    measure(topics, partial(ranked_ids, view, expanded))
                    for expanded in (False, True)
                )
            yield {
                "file": str(folder),
                "documents": len(sources),
                "queries": len(topics),
                "plain": plain._asdict(),
                "expanded": expanded._asdict(),
            }


@contextmanager
def _cluster(connection: Connection) -> Iterator["Cluster"]:
    """The user's cluster only on --url: one set in the environment may be for production."""
    from pydantic import SecretStr

    from enricher.engine.cluster import connect
    from enricher.local.opensearch import private_node
    from enricher.logs import start_logging
    from enricher.settings import Settings

    if connection.url or connection.config:
        yield connection.open()[1]
        return
    start_logging()
    log.info("Starting a private OpenSearch. To use a cluster of yours instead, give --url.")
    with private_node() as node:
        yield connect(Settings.model_construct(url=SecretStr(node.url)))


def _cluster_rows(files: Sequence[Path], task: Task) -> Iterator[dict[str, Any]]:
    from enricher.enrichment.profile import Profile
    from enricher.evaluation.clustering import CLASS_FIELD, agreement, classified, draws
    from enricher.evaluation.trial import tagged
    from enricher.files import read_documents
    from enricher.search.clusters import cluster, member
    from enricher.text.fields import DEFAULT_FIELDS
    from enricher.text.models import resolve_languages

    fields, class_field = task.fields or DEFAULT_FIELDS, task.flags.classes or CLASS_FIELD
    profile = Profile("", "", fields, resolve_languages(task.options)).sealed()
    for file in files:
        wanted = [*fields, class_field]
        documents = read_documents([file], task.on_error, encoding=task.encoding, fields=wanted)
        found = classified(documents, fields, class_field, str(file))
        pages = draws(found.classes)
        drawn = {id: found.sources[id] for page in pages for id in page}
        with progress("Tagging") as show:
            members = {
                id: member(profile, id, source)
                for batch in tagged(profile, drawn, show)
                for id, source in batch.items()
            }
        measured = agreement(found.classes, (cluster([members[i] for i in p]) for p in pages))
        yield {
            "file": str(file),
            "documents": len(found.classes),
            "classes": len(set(found.classes.values())),
            "draws": len(pages),
            **measured._asdict(),
        }


def _print_expansion(rows: Sequence[dict[str, Any]]) -> None:
    def compared(row: dict[str, Any], name: str) -> list[str]:
        plain, expanded = row["plain"][name], row["expanded"][name]
        return [f"{plain:.3f}", f"{expanded:.3f}", f"{expanded / plain - 1:+.1%}" if plain else "-"]

    print_table(
        ["folder", "queries", "MAP@1000", "expanded", "gain", "nDCG@10", "expanded", "gain"],
        ([r["file"], r["queries"], *compared(r, "map"), *compared(r, "ndcg")] for r in rows),
    )


def _print_clusters(rows: Sequence[dict[str, Any]]) -> None:
    counts = ["file", "documents", "classes", "draws"]
    print_table(
        [*counts, "NMI", "clusters found"],
        ([*(r[name] for name in counts), f"{r['nmi']:.3f}", f"{r['clusters']:.1f}"] for r in rows),
    )
