"""The extraction processes. A suspended one stands for an extraction that takes long."""

import json
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import psutil
import pytest

from enricher import EnricherError, Extractor
from enricher.enrichment.tagging_config import SourceText
from enricher.options import Options
from enricher.web import extraction_process
from tests.support.product import alive, wait_until
from tests.web.conftest import SAMPLES, TOKEN, refusal, started

BODY = {"documents": ["The heat pump failed."]}


def extract(server, body=BODY):
    return server.http.post("/v1/extract", json=body)


def works(response):
    return response.json()["results"][0]["keyphrases"][0]["key"] == "heat pump"


@contextmanager
def held_up(server):
    """Yields the process, a request that it holds, and threads for more."""
    process = server.extractor()
    process.suspend()
    with ThreadPoolExecutor() as threads:
        try:
            held = threads.submit(extract, server)
            wait_until(lambda: server.metric("running_extractions"), "the extraction")
            yield process, held, threads
        finally:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def test_searches_go_on_during_an_extraction(server, world):
    with held_up(server) as (_, held, _):
        assert server.post(f"/v1/indices/{world.docs}/search")["total"] == len(SAMPLES)
        assert server.http.get("/readyz").status_code == 200
        assert not held.done()
    assert works(held.result())


def test_the_waiting_line_is_bounded_and_a_death_costs_only_its_own_request(guarded):
    with held_up(guarded) as (process, held, threads):
        waiting = [threads.submit(extract, guarded) for _ in range(2)]
        wait_until(lambda: guarded.metric("waiting_extractions") == 2, "a full line")
        refused = extract(guarded)
        assert "--workers" in refusal(refused, 503, "busy") and "retry-after" in refused.headers
        process.kill()
        refusal(held.result(), 503, "extraction_died")
    assert all(works(each.result()) for each in waiting)


def test_a_request_whose_caller_has_left_is_not_extracted(guarded):
    with held_up(guarded):
        with closing(HTTPConnection(guarded.url.removeprefix("http://"))) as caller:
            caller.request("POST", "/v1/extract", "{}", {"authorization": f"Bearer {TOKEN}"})
            wait_until(lambda: guarded.metric("waiting_extractions"), "its place in the line")
        assert guarded.metric("waiting_extractions") == 1
    assert wait_until(lambda: guarded.metric('requests_total{route="extract",status="499"}')) == 1


def test_a_process_that_dies_at_rest_is_replaced_unasked(guarded):
    before = guarded.metric("replaced_processes_total")
    guarded.extractor().kill()
    wait_until(lambda: guarded.metric("replaced_processes_total") == before + 1, "a new process")
    assert works(extract(guarded))


def test_a_hung_process_is_ended_and_a_killed_server_leaves_none(offline):
    with started(offline, ENRICHER_EXTRACTION_TIMEOUT="0.5") as server:
        hung = server.extractor()
        hung.suspend()
        assert "0.5 s" in refusal(extract(server), 504, "extraction_timeout")
        wait_until(lambda: server.metric("replaced_processes_total"), "the hung process's end")
        assert alive([hung]) == []
        (successor,) = wait_until(server.service.process.children, "a new process")
        server.service.process.kill()
        wait_until(lambda: not alive([successor]), "the new process's end")


def test_sigterm_lets_a_request_finish_and_leaves_no_process(offline):
    with started(offline) as server:
        with held_up(server) as (process, held, _):
            server.service.process.send_signal(signal.SIGTERM)
            listening = server.service.process.net_connections
            wait_until(lambda: all(each.status != "LISTEN" for each in listening()), "the stop")
        assert works(held.result())
        assert server.service.process.wait(60) == 0
        assert alive([process]) == []
        assert "error" not in server.service.log and "warning" not in server.service.log


def test_an_extraction_whose_caller_leaves_is_stopped_and_its_process_kept(guarded):
    left = 'requests_total{route="extract",status="499"}'
    process, before = guarded.extractor(), guarded.metric(left)
    with closing(HTTPConnection(guarded.url.removeprefix("http://"))) as caller:
        process.suspend()
        try:
            caller.request(
                "POST", "/v1/extract", json.dumps(BODY), {"authorization": f"Bearer {TOKEN}"}
            )
            wait_until(lambda: guarded.metric("running_extractions"), "the extraction")
            caller.close()
            time.sleep(0.5)  # Several of the server's looks at the connection.
        finally:
            process.resume()
    wait_until(lambda: guarded.metric(left) == before + 1, "the end of the extraction")
    assert works(extract(guarded)) and guarded.extractor() == process


def test_a_cancelled_job_reads_no_further_document(monkeypatch):
    seen, cancelled = [], threading.Event()
    monkeypatch.setattr(extraction_process, "_cancelled", cancelled)
    monkeypatch.setattr(
        Extractor, "extract_many", lambda _, part, __: cancelled.set() or seen.append(part) or []
    )
    with pytest.raises(EnricherError, match="has left"):
        extraction_process.extract(
            Options(language="en"), [SourceText(["pump " * 15_000], None)] * 5
        )
    assert list(map(len, seen)) == [1]
