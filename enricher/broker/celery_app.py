"""The Celery configuration that senders and workers share."""

import os
import re
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from celery import Celery

from enricher.engine.endpoint import split_url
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
_DATABASE = re.compile(r"/?[0-9]*")
# The seconds to wait for the broker to connect or to answer.
TIMEOUT = 10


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
    parts = split_url(url, _SCHEMES)
    if parts is None or not (parts.scheme.startswith("amqp") or _DATABASE.fullmatch(parts.path)):
        raise UsageError(
            "The broker's URL is not of the form redis(s)://host:port/0 or "
            "amqp(s)://host:port/vhost, with no ?options. Correct it, and percent-encode special "
            "characters in its password."
        )
    # Escaped anew, as kombu takes a ";" in a password for the start of a second URL.
    given, at, host = parts.netloc.rpartition("@")
    credentials = ":".join(quote(unquote(each), safe="") for each in given.split(":", 1))
    return f"{_SCHEMES[parts.scheme]}://{credentials}{at}{host}{parts.path}"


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
        broker_connection_timeout=TIMEOUT,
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
    timeouts = (
        {
            "socket_timeout": TIMEOUT,
            "socket_connect_timeout": TIMEOUT,
            "socket_keepalive": True,
            # kombu's redelivery crashes a worker that outlives its connection. Senders resend.
            "ack_emulation": False,
        }
        if url.startswith("redis")
        else {"read_timeout": TIMEOUT, "write_timeout": TIMEOUT}
    )
    # Remote control stays on: without it a worker hangs after Redis restarts empty.
    return {
        "broker_url": url,
        "broker_use_ssl": _tls(settings, url),
        "broker_transport_options": timeouts,
    }


def _tls(settings: Settings, url: str) -> dict[str, Any] | bool:
    """The TLS options. Left to itself, kombu encrypts without checking who answers."""
    parts = urlsplit(url)
    if parts.scheme not in ("rediss", "amqps"):
        return False
    ca_file = settings.broker_ca_file and str(settings.broker_ca_file)
    try:
        ssl.create_default_context(cafile=ca_file)
    except OSError:
        raise UsageError(
            f"{ca_file} holds no certificate. Point ENRICHER_BROKER_CA_FILE at a PEM file."
        ) from None
    verify = settings.broker_verify_tls
    mode = ssl.CERT_REQUIRED if verify else ssl.CERT_NONE
    if parts.scheme == "rediss":
        return {"ssl_cert_reqs": mode, "ssl_ca_certs": ca_file, "ssl_check_hostname": verify}
    # amqp checks the host name only if it is given one.
    named = {"server_hostname": parts.hostname} if verify else {}
    return {"cert_reqs": mode, "ca_certs": ca_file, **named}
