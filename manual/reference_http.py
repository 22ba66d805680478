"""The reference of the HTTP API, from the description that the server gives as /openapi.json."""

import json
from collections.abc import Iterator
from typing import Any

from enricher.enrichment.tagging_config import TaggingConfig
from enricher.settings import Settings
from enricher.types import Json
from enricher.web.app import application
from enricher.web.server import access_for
from manual.markdown import table, with_generated

_BOUNDS = {
    "minimum": "from {:,g}",
    "maximum": "up to {:,g}",
    "maxItems": "up to {:,} items",
}


def http_page(page: str) -> str:
    settings = Settings.model_construct()
    service: Any = application(settings, access_for(settings), None, TaggingConfig(), workers=1)
    described = service.openapi()
    shapes = described["components"]["schemas"]
    routes = {
        f"{method.upper()} {path}": operation
        for path, operations in described["paths"].items()
        for method, operation in operations.items()
    }
    overview = (
        (f"`{route}`", operation["description"], _body(operation), _answer(operation))
        for route, operation in routes.items()
    )
    requests = {name: shape for name, shape in shapes.items() if name.endswith("Request")}
    answers = (
        (f"`{name}`", _answer_fields(shape), shape.get("description", ""))
        for name, shape in shapes.items()
        if name not in requests
    )
    parts = [
        "## Routes",
        table(("route", "what it gives", "body", "answer"), overview),
        "## Request bodies",
        *(part for name, shape in requests.items() for part in _request(name, shape)),
        "## Answers",
        "A field in italics is not in every answer.",
        table(("name", "fields", "note"), answers),
    ]
    return with_generated(page, "\n\n".join(parts))


def _body(operation: Json) -> str:
    if "requestBody" not in operation:
        return ""
    return _type(operation["requestBody"]["content"]["application/json"]["schema"])


def _answer(operation: Json) -> str:
    (content,) = operation["responses"]["200"]["content"].values()
    return _type(content["schema"])


def _request(name: str, shape: Json) -> Iterator[str]:
    yield f"### {name}"
    yield table(
        ("field", "type", "default", "meaning"),
        (
            (f"`{field}`", _type(schema), _default(schema), schema.get("description", ""))
            for field, schema in shape["properties"].items()
        ),
    )


def _default(schema: Json) -> str:
    return f"`{json.dumps(schema['default'])}`" if "default" in schema else ""


def _answer_fields(shape: Json) -> str:
    def listed(name: str, schema: Json) -> str:
        shown = f"`{name}`" if name in shape.get("required", ()) else f"*`{name}`*"
        return f"{shown} ({_type(schema)})" if "$ref" in json.dumps(schema) else shown

    return ", ".join(listed(name, schema) for name, schema in shape["properties"].items())


def _type(schema: Json) -> str:
    """A JSON schema's type in words. Null is left out, as a request may send it for any field."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})" if name.endswith("Request") else name
    if "enum" in schema:
        return ", ".join(f"`{each}`" for each in schema["enum"] if each is not None)
    if "anyOf" in schema:
        return " or ".join(_type(each) for each in schema["anyOf"] if each.get("type") != "null")
    kind = schema.get("type", "object")
    if kind == "array":
        kind = f"list of {_type(schema['items'])}"
    elif isinstance(kind, list):
        kind = " or ".join(kind)
    bounds = " ".join(form.format(schema[key]) for key, form in _BOUNDS.items() if key in schema)
    return f"{kind}, {bounds}" if bounds else kind
