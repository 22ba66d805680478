"""Looking at a running service from outside."""

import json

import httpx
from prometheus_client.parser import text_string_to_metric_families

from enricher.local.server import LOOPBACK
from tests.support.gateway import TRUSTED

ENGLISH = ("--language", "en")


def articles(ids):
    return {str(id): {"title": "The heat pump replaces an old gas boiler."} for id in ids}


def probe(port, path):
    """The HTTP status; None while nothing listens."""
    try:
        return httpx.get(f"http://{LOOPBACK}:{port}{path}", verify=TRUSTED).status_code
    except httpx.TransportError:
        return None


def metric(port, name, **labels):
    text = httpx.get(f"http://{LOOPBACK}:{port}/metrics", verify=TRUSTED).text
    return sum(
        sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )


def json_log(service):
    lines = [json.loads(line) for line in service.log.splitlines()]
    assert lines and all(line.keys() == {"time", "level", "logger", "message"} for line in lines)
    return lines
