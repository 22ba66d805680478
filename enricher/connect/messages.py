"""What the engine's pipelines send to the service, and how it must answer.

ML Commons changes what passes through it. On the way out it takes `${…}` for a placeholder. On the
way back it turns integers into floats, takes `{{…}}` for a template, and can split a character of
several bytes. So a document is sent escaped, and an answer travels as one string of ASCII.
"""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any

from enricher.enrichment.enrich import enrich_many
from enricher.enrichment.output_fields import EXTRAS
from enricher.enrichment.profile import Profile
from enricher.types import Json

# The last part of each pipeline's route, after /v1/indices/{index}/.
ROUTES = INGEST, SEARCH = "ingest-pipeline", "search-pipeline"


def fields_to_send(profile: Profile) -> list[str]:
    """Returns the fields that tagging reads, and all those that it may come to write."""
    return list(dict.fromkeys([*profile.read_fields, *map(profile.output.extra, EXTRAS)]))


def unescaped(request: Any) -> Any:
    """Returns a request without the escapes that `data/pack.painless` put in."""
    text = json.dumps(request)
    return json.loads(text.replace("%24", "$").replace("%25", "%")) if "%2" in text else request


def ingest_answer(content: Json) -> str:
    """Returns the text that the ingest pipeline parses: `fields` to add, or fields `wanted`."""
    # Two braces can only meet inside a string.
    return json.dumps(content, separators=(",", ":")).replace("{{", "{\\u007b")


def tagged_answers(profile: Profile, sources: Sequence[Mapping[str, Any]]) -> list[str]:
    """Returns an answer for each source. One with fresh tags, or a user's value, gains nothing."""
    needs = list(map(profile.needs_tags, sources))
    fields = iter(enrich_many(profile, [s for s, need in zip(sources, needs, strict=True) if need]))
    return [ingest_answer({"fields": next(fields) if need else {}}) for need in needs]


def search_answer(query: Json | None) -> Json:
    """Returns the answer that puts a query in the request's place, or with None leaves that be."""
    if query is None:
        return {}  # Never a null, which the engine would take for a request with no query.
    return {"query": {"wrapper": {"query": b64encode(json.dumps(query).encode()).decode()}}}
