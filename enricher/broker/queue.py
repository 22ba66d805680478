"""The pipeline's queue, on Celery. Tasks go by name, so nothing here imports the workers."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from kombu.exceptions import ChannelError, KombuError

from enricher.broker.celery_app import TASK, TIMEOUT, celery_app, queue_name
from enricher.engine.clients import explain_failure
from enricher.errors import OutageError
from enricher.pipeline.batch import Batch, Priority
from enricher.settings import Settings

T = TypeVar("T")

# The seconds that workers get to answer when they are asked who is there.
_PING_WAIT = 1.0
_WRONG_LOGIN = re.compile(r"login was refused|username-password|\bauth\b|authenticat", re.I)


class CeleryQueue:
    """The queues on a broker."""

    why_silent = "Is a worker running?"

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._app = celery_app(settings)
        self._connection: Any = None

    @property
    def address(self) -> str:
        """The broker's URL, with the password masked."""
        return str(self._app.connection_for_write().as_uri())

    def check(self) -> None:
        """Raises OutageError unless the broker lets us in."""
        self.depth("live")

    def send(self, batch: Batch, priority: Priority) -> None:
        queue = queue_name(self._settings, priority)

        def publish(connection: Any) -> None:
            # Declared each time: a broker that came back empty drops what has nowhere to go.
            self._app.amqp.queues[queue](connection.default_channel).declare()
            self._app.send_task(
                TASK,
                [batch.to_json()],
                queue=queue,
                connection=connection,
                argsrepr=f"<{len(batch.refs)} documents>",
            )

        self._use(publish)

    def depth(self, priority: Priority) -> int:
        def count(connection: Any) -> int:
            with connection.channel() as channel:
                try:
                    declared = channel.queue_declare(
                        queue_name(self._settings, priority), passive=True
                    )
                except ChannelError as error:
                    if str(error.reply_code) != "404":
                        raise
                    return 0  # Not declared yet; and Redis has no empty lists.
                return int(declared.message_count)

        return self._use(count)

    def rabbitmq_version(self) -> str | None:
        def ask(connection: Any) -> str | None:
            stated = getattr(connection.connection, "server_properties", {})
            return str(stated["version"]) if stated.get("product") == "RabbitMQ" else None

        return self._use(ask)

    def workers(self) -> dict[str, int]:
        """The workers that answer, each with its number of processes."""
        inspect = self._app.control.inspect
        asked = self._use(lambda each: inspect(timeout=_PING_WAIT, connection=each).stats())
        return {name: each["pool"]["max-concurrency"] for name, each in (asked or {}).items()}

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(*_failures(connection)):
                connection.collect(socket_timeout=1)

    def _use(self, action: Callable[[Any], T]) -> T:
        """Runs an action on the connection, which nothing services while a sender is idle.

        So it asks for no heartbeats, which RabbitMQ would hang up on it for missing, and a
        connection that turns out to have died is replaced before any outage is reported.
        """
        if self._connection is not None:
            with suppress(*_failures(self._connection)):
                return action(self._connection)
            self.close()
        # One attempt only, where kombu would retry for ever.
        connection = self._connection = self._app.connection_for_write(
            heartbeat=0, transport_options={"max_retries": 0}
        )
        try:
            return action(connection.ensure_connection(max_retries=0))
        except _failures(connection) as error:
            self.close()
            raise OutageError(f"Cannot use the broker at {self.address}: {_why(error)}.") from None


def _failures(connection: Any) -> tuple[type[BaseException], ...]:
    return (KombuError, OSError, *connection.connection_errors, *connection.channel_errors)


def _why(error: BaseException) -> str:
    said = str(error).strip().rstrip(".")[:200] or type(error).__name__
    if _WRONG_LOGIN.search(said):
        return "it did not accept the credentials. Check the user and password in its URL"
    return explain_failure(said, TIMEOUT, "ENRICHER_BROKER_CA_FILE") or (
        f"{said}. Check the URL's scheme, port and path, and that the broker is up"
    )
