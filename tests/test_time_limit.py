"""The limit on extraction's time ends a hung document, and never a batch of healthy ones."""

import random
from concurrent.futures import ThreadPoolExecutor
from string import ascii_lowercase

import pytest

from tests.subjects.topics import written
from tests.support.product import PATIENCE, wait_until
from tests.web.conftest import SAMPLES, refusal, started

pytestmark = pytest.mark.long

# It is a few times what five texts take on a loaded machine, and less than what all of them take.
LIMIT = 5
# Each fills the encoder's windows, which takes some tens of milliseconds.
PROSE = " ".join(each["text"] for each in SAMPLES.values())
TEXTS = [PROSE[at : at + 3000] for at in range(0, 250 * 50, 50)]


def test_a_worker_takes_longer_than_the_limit_over_a_batch_and_lives(site, encoder, tmp_path):
    name = site.create()
    site.put(name, {n: {"text": text} for n, text in enumerate(TEXTS)})
    done = site.enricher(
        *("backfill", name, "--language", "en", "--taxonomy", written(tmp_path), "--no-learn"),
        *("--workers", 1),
        own_process=True,
        ENRICHER_EXTRACTION_TIMEOUT=str(LIMIT),
        ENRICHER_BATCH_CHARACTERS="1000000",
        ENRICHER_BATCH_DOCUMENTS="1000",
    )
    assert "died" not in done.stderr
    assert {each["keyphrases_meta"]["status"] for each in site.sources(name).values()} == {"ok"}


def test_the_service_times_neither_a_whole_request_nor_loading(site, encoder, tmp_path):
    chance, name = random.Random(), site.create()
    labels = ("".join(chance.choices(ascii_lowercase + " ", k=60)) for _ in range(3000))
    taxonomy = written(tmp_path, "label\n" + "\n".join(labels))
    site.put(name, {"1": {"text": TEXTS[0]}})
    site.enricher("init", name, "--language", "en", "--taxonomy", taxonomy)
    # As on another machine, the service has to encode the concepts for itself.
    (cache := tmp_path / "cache").mkdir()
    (cache / "encoders").symlink_to(encoder.parent)
    with started(site, ENRICHER_EXTRACTION_TIMEOUT=str(LIMIT), ENRICHER_CACHE=str(cache)) as server:
        server.http.timeout = 5 * PATIENCE
        process = server.extractor()
        assert server.post(f"/v1/indices/{name}/enrich", {"text": TEXTS[0]})["keyphrases"]
        body = {"index": name, "documents": TEXTS}
        assert {each["status"] for each in server.post("/v1/extract", body)["results"]} == {"ok"}
        assert server.extractor() == process


def test_the_service_ends_a_process_that_hangs_part_of_the_way_through(site, encoder, tmp_path):
    arguments = ("--taxonomy", written(tmp_path))
    with (
        started(site, *arguments, ENRICHER_EXTRACTION_TIMEOUT=str(LIMIT)) as server,
        ThreadPoolExecutor() as threads,
    ):
        process = server.extractor()
        at_rest = process.cpu_times().user
        asked = threads.submit(server.http.post, "/v1/extract", json={"documents": TEXTS * 3})
        wait_until(lambda: process.cpu_times().user > at_rest + 1, "the first documents")
        process.suspend()
        assert f"{LIMIT} s" in refusal(asked.result(), 504, "extraction_timeout")
