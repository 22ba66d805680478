"""The parts of a connection that need no server."""

import asyncio
import json
import re

from enricher.access_tokens import narrowed_token, token_for
from enricher.connect.messages import ingest_answer
from enricher.connect.pipelines import id_for
from enricher.connect.settings import pattern_for
from enricher.errors import EnricherError
from enricher.web.batches import Batches


def test_the_engine_is_given_a_token_for_one_name_only():
    own = token_for("secret", "news")
    assert narrowed_token("secret", "news") == narrowed_token(own, "news") == own


def test_an_answer_is_ascii_with_nothing_that_a_template_would_change():
    content = {"fields": {"labels": ["{{{Zoë}}} {{x}}"], "meta": {"generation": 0}}}
    answer = ingest_answer(content)
    assert json.loads(answer) == content and answer.isascii() and "{{" not in answer


def test_the_trusted_pattern_lets_in_no_other_address():
    pattern = pattern_for("http://tags.example:80")
    assert re.fullmatch(pattern, "http://tags.example:80/v1/indices/news/ingest-pipeline")
    for other in ("tags-example:80", "tags.example:8000", "tags.example:80@other.example"):
        assert not re.fullmatch(pattern, f"http://{other}/v1/indices/news/ingest-pipeline")


def test_each_name_has_an_id_of_its_own_that_fits_a_url():
    ids = [id_for(name) for name in ("logs", "logs-*", "logs*", "logs,a", "журнал", "новости")]
    assert len(set(ids)) == 6 and all(re.fullmatch(r"[\w.-]+", id, re.ASCII) for id in ids)


def test_concurrent_items_are_worked_on_together_and_a_failure_stays_with_its_batch():
    seen = []

    async def work(name, items):
        seen.append((name, list(items)))
        if name == "broken":
            raise EnricherError("It failed.")
        return [item * 2 for item in items]

    async def results():
        batches = Batches(work, at_once=1)
        waiting = [batches.add("news", n, 1) for n in range(4)] + [batches.add("broken", 9, 1)]
        waiting.pop(1).cancel()
        return await asyncio.gather(*waiting, return_exceptions=True)

    *doubled, failure = asyncio.run(results())
    assert doubled == [0, 4, 6] and isinstance(failure, EnricherError)
    assert seen == [("news", [0, 2, 3]), ("broken", [9])]
