"""The options that say where the cluster and the broker are, and how a service reports."""

import signal
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster
    from enricher.settings import Settings


IndexName = Annotated[
    str, typer.Argument(metavar="INDEX", help="An index, alias, pattern or data stream.")
]
IndexNames = Annotated[
    list[str],
    typer.Argument(metavar="INDEX...", help="Indices, aliases, patterns or data streams."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="Worker processes.", show_default="one per core, up to 8"
    ),
]
MetricsPort = Annotated[
    int | None,
    typer.Option(metavar="PORT", help="Serve /metrics, /healthz and /readyz on this port."),
]


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


@dataclass(frozen=True)
class Connection:
    url: Annotated[str | None, _option("<url>", "The cluster; or set ENRICHER_URL.")] = None
    broker: Annotated[
        str | None, _option("<url>", "Redis, Valkey or RabbitMQ; or set ENRICHER_BROKER.")
    ] = None
    config: Annotated[
        Path | None, _option("FILE", "A TOML file of settings; by default ./enricher.toml.")
    ] = None
    log_format: Annotated[str | None, _option("text|json", "How log lines are written.")] = None

    def settings(self, **given: Any) -> "Settings":
        """Also starts the log."""
        from enricher.logs import start_logging
        from enricher.settings import load_settings

        settings = load_settings(**vars(self), **given)
        start_logging(settings.log_format, settings.log_level)
        return settings

    def open(self, **given: Any) -> tuple["Settings", "Cluster"]:
        from enricher.engine.cluster import connect

        settings = self.settings(**given)
        return settings, connect(settings)


def stop_on_signals() -> None:
    """SIGTERM and SIGHUP unwind like Ctrl-C. Only a second Ctrl-C cuts the unwinding short."""
    stopping = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
        stopping.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in stopping:
            signal.signal(number, signal.SIG_IGN if number != signal.SIGINT else signal.SIG_DFL)
        raise KeyboardInterrupt

    for number in stopping:
        signal.signal(number, stop)
