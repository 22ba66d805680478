"""RabbitMQ as the suite's own is not: an old one, and one whose queues are quorum queues."""

import json

import pytest
from amqp import PreconditionFailed
from kombu import Connection

from tests.connections.services import ENGLISH, articles
from tests.support.servers import private_rabbitmq

pytestmark = pytest.mark.faults


def test_doctor_fails_on_rabbitmq_3(site):
    with private_rabbitmq("3") as broker:
        done = site.enricher("doctor", "--json", "--broker", broker.url, code=1)

    (failed,) = [each for each in json.loads(done.stdout)["checks"] if each["status"] == "failed"]
    assert "runs RabbitMQ 3." in failed["detail"] and "Use RabbitMQ 4" in failed["detail"]


def test_quorum_queues_carry_the_batches(site):
    index = site.create()
    site.put(index, articles(range(5)))
    with private_rabbitmq(queue_type="quorum") as broker:
        site.environment["ENRICHER_BROKER"] = broker.url
        with site.service("worker", "--workers", 1), site.service("watch", index, *ENGLISH):
            assert all("heat pump" in each["keyphrases"] for each in site.tagged(index, 5).values())
            checks = json.loads(site.enricher("doctor", index, "--json").stdout)["checks"]
        assert [each["status"] for each in checks if each["check"] == "broker"] == ["ok"]

        classic = {"durable": True, "auto_delete": False, "arguments": {"x-queue-type": "classic"}}
        with (
            Connection(broker.url) as connection,
            pytest.raises(PreconditionFailed, match="quorum"),
        ):
            connection.channel().queue_declare(f"{site.prefix}.backlog", **classic)
