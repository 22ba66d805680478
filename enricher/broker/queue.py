"""The pipeline's queue, on Celery. Tasks go by name, so nothing here imports the workers."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from kombu.exceptions import ChannelError, KombuError

from enricher.broker.celery_app import TASK, celery_app, queue_name
from enricher.errors import OutageError
from enricher.pipeline.batch import Batch, Priority
from enricher.settings import Settings

_PING_WAIT = 1.0


class CeleryQueue:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._app = celery_app(settings)
        self._connection: Any = None

    @property
    def address(self) -> str:
        """With the password masked."""
        return str(self._app.connection_for_write().as_uri())

    def check(self) -> None:
        """Raises OutageError unless the broker lets us in."""
        self.depth("live")

    def send(self, batch: Batch, priority: Priority) -> None:
        with self._connected() as connection:
            queue = queue_name(self._settings, priority)
            # Declared each time: a broker that came back empty drops what has nowhere to go.
            self._app.amqp.queues[queue](connection.default_channel).declare()
            self._app.send_task(
                TASK,
                [batch.to_json()],
                queue=queue,
                connection=connection,
                argsrepr=f"<{len(batch.refs)} documents>",
            )

    def depth(self, priority: Priority) -> int:
        with self._connected() as connection, connection.channel() as channel:
            try:
                queue = channel.queue_declare(queue_name(self._settings, priority), passive=True)
            except ChannelError:
                return 0  # Redis has no empty lists.
            return int(queue.message_count)

    def workers(self) -> dict[str, int]:
        """The workers that answer, each with its number of processes."""
        with self._connected() as connection:
            asked = self._app.control.inspect(timeout=_PING_WAIT, connection=connection).stats()
        return {name: each["pool"]["max-concurrency"] for name, each in (asked or {}).items()}

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(*_failures(connection)):
                connection.collect(socket_timeout=1)

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        if self._connection is None:
            # One attempt only, where kombu would retry for ever.
            self._connection = self._app.connection_for_write(transport_options={"max_retries": 0})
        connection = self._connection
        try:
            yield connection
        except _failures(connection) as error:
            self.close()
            said = str(error).rstrip(".") or type(error).__name__
            raise OutageError(
                f"Cannot use the broker at {self.address}: {said}. "
                "Check its URL and password, and that it is up."
            ) from None


def _failures(connection: Any) -> tuple[type[BaseException], ...]:
    return (KombuError, OSError, *connection.connection_errors, *connection.channel_errors)
