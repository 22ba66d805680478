"""The arguments and flags that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from enricher import app
from enricher.evaluation.datasets import LABEL_FIELDS

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster
    from enricher.settings import Settings


def option(metavar: str, text: str, default: str | bool = True) -> Any:
    """A flag named after its parameter. `default` is what help shows as its default."""
    return typer.Option(metavar=metavar, help=text, show_default=default)


def files_argument(text: str, metavar: str = "[FILE]...") -> Any:
    # One unreadable file is reported in its turn, and the others are still read.
    return typer.Argument(metavar=metavar, help=text, show_default=False, readable=False)


IndexName = Annotated[
    str, typer.Argument(metavar="INDEX", help="An index, alias, pattern or data stream.")
]
IndexNames = Annotated[
    list[str],
    typer.Argument(metavar="INDEX...", help="Indices, aliases, patterns or data streams."),
]
AnyIndices = Annotated[
    list[str] | None,
    typer.Argument(metavar="[INDEX]...", help="By default, every profile.", show_default=False),
]
IgnoreVersions = Annotated[
    bool | None,
    typer.Option(
        "--ignore-versions/--no-ignore-versions",
        help="No writer of this index sets versions, so our writes may raise _version.",
        show_default=False,
    ),
]
Encoding = Annotated[str, option("NAME", "The input's encoding, such as cp1252.")]
LabelsField = Annotated[
    str | None, option("FIELD", "The field that holds your tags.", ", ".join(LABEL_FIELDS))
]
Port = Annotated[
    int | None,
    typer.Option(
        "--port", min=0, max=65535, metavar="PORT", help="0 takes a free one.", show_default="8000"
    ),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what would change, and write nothing.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="Worker processes.", show_default="one per core, up to 8"
    ),
]
# For a command whose default is a number, which its help then shows.
FewWorkers = Annotated[int, typer.Option(min=1, metavar="N", help="Worker processes.")]
MetricsPort = Annotated[
    int | None, option("PORT", "Serve /metrics, /healthz and /readyz on this port.")
]


@dataclass(frozen=True)
class Connection:
    """The flags that say where the cluster and the broker are."""

    url: Annotated[str | None, option("<url>", "The cluster; or set ENRICHER_URL.")] = None
    broker: Annotated[
        str | None, option("<url>", "Redis, Valkey or RabbitMQ; or set ENRICHER_BROKER.")
    ] = None
    config: Annotated[
        Path | None, option("FILE", "A TOML file of settings; by default ./enricher.toml.")
    ] = None
    log_format: Annotated[str | None, option("text|json", "How log lines are written.")] = None

    def settings(self, **given: Any) -> "Settings":
        return app.connection.configure(**vars(self), **given)

    def open(self, **given: Any) -> tuple["Settings", "Cluster"]:
        return app.connection.open_cluster(**vars(self), **given)
