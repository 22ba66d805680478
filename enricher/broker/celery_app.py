"""The Celery configuration that senders and workers share."""

import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from celery import Celery

from enricher.errors import UsageError
from enricher.pipeline.batch import PRIORITIES, Priority
from enricher.settings import Settings

TASK = "enricher.enrich"
FOLDER_SCHEME = "filesystem://"

_SCHEMES = {
    "redis": "redis",
    "rediss": "rediss",
    "valkey": "redis",
    "valkeys": "rediss",
    "amqp": "amqp",
    "amqps": "amqps",
}
_TIMEOUT = 10


def queue_name(settings: Settings, priority: Priority) -> str:
    return f"{settings.queue}.{priority}"


def broker_url(settings: Settings) -> str:
    if not settings.broker:
        raise UsageError(
            "No broker is named. Pass --broker redis://localhost:6379/0 or set ENRICHER_BROKER; "
            "or use `enricher run`, which needs none."
        )
    url = settings.broker.get_secret_value().strip()
    if url.startswith(FOLDER_SCHEME):
        return url
    try:
        parts = urlsplit(url)
        # An "@" past the host is a password whose "/", "?" or "#" was not escaped.
        if parts.hostname and parts.port != 0 and "@" not in "".join(parts[2:]):
            return _SCHEMES[parts.scheme] + url[len(parts.scheme) :]
    except (ValueError, KeyError):
        pass
    raise UsageError(
        "The broker's URL is not of the form redis(s)://host:port/db or amqp(s)://host:port/vhost. "
        "Correct it, and percent-encode special characters in its password."
    )


def celery_app(settings: Settings) -> Celery:
    # Celery lets these override any configuration, and they belong to some other program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    queues = [queue_name(settings, priority) for priority in PRIORITIES]
    app = Celery("enricher", fixups=[])
    app.conf.update(
        task_queues={name: {"exchange": name, "routing_key": name} for name in queues},
        task_default_queue=queue_name(settings, "live"),
        control_exchange=settings.queue,
        # RabbitMQ 4 refuses queues that are neither durable nor exclusive.
        control_queue_exclusive=True,
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_lost_wait=1,
        # The sender has its own back-off, and repairs any loss from the index.
        task_publish_retry=False,
        broker_connection_timeout=_TIMEOUT,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        **_transport(settings, broker_url(settings)),
    )
    return app


def _transport(settings: Settings, url: str) -> dict[str, Any]:
    if url.startswith(FOLDER_SCHEME):
        folder = Path(url.removeprefix(FOLDER_SCHEME))
        return {
            "broker_url": FOLDER_SCHEME + "localhost",
            "broker_transport": "enricher.broker.folder_transport:Transport",
            "broker_transport_options": {
                "data_folder_in": str(folder / "queued"),
                "data_folder_out": str(folder / "written"),
                "control_folder": str(folder / "control"),
                "polling_interval": 0.02,
            },
            "worker_enable_remote_control": False,
        }
    ca_file = settings.broker_ca_file and str(settings.broker_ca_file)
    # Left to itself, kombu encrypts without checking who answers.
    tls = {
        "rediss": {
            "ssl_cert_reqs": ssl.CERT_REQUIRED,
            "ssl_ca_certs": ca_file,
            "ssl_check_hostname": True,
        },
        "amqps": {"cert_reqs": ssl.CERT_REQUIRED, "ca_certs": ca_file, "server_hostname": None},
    }
    timeouts = (
        {"socket_timeout": _TIMEOUT, "socket_connect_timeout": _TIMEOUT, "socket_keepalive": True}
        if url.startswith("redis")
        else {"read_timeout": _TIMEOUT, "write_timeout": _TIMEOUT}
    )
    # Remote control stays on: without it a worker hangs after Redis restarts empty.
    return {
        "broker_url": url,
        "broker_use_ssl": tls.get(urlsplit(url).scheme, False),
        "broker_transport_options": timeouts,
    }
