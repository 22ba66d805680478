"""The routes, metrics and JSON fields that a running `enricher` shows, in `declared.py`'s form."""

import json
import re
from pathlib import Path

import httpx

from tests.released.texts import reports
from tests.support.product import PATIENCE

# Their keys are the user's data, or the engine's language.
_OPAQUE = {"source", "query", "statuses", "languages", "skipped"}


def _offering(offers):
    return {"offers": sorted(set(offers)), "requires": []}


def fetch(port, path):
    """The text at a path of a local service, or None until it listens."""
    try:
        # With no TLS to verify, no certificates need loading.
        answer = httpx.get(f"http://127.0.0.1:{port}{path}", timeout=PATIENCE, verify=False)
    except httpx.ConnectError:
        return None
    return answer.raise_for_status().text


def metrics(exposition):
    kinds = re.findall(r"^# TYPE (enricher_\w+) (\w+)", exposition, re.MULTILINE)
    samples = re.findall(r"^(enricher_\w+)\{(.*)\}", exposition, re.MULTILINE)
    facts = [(name, f"is a {kind}") for name, kind in kinds]
    facts += [(n, f"has {label}") for n, all in samples for label in re.findall(r'(\w+)="', all)]
    return _offering(f"{name} {fact}" for name, fact in facts if not name.endswith("_created"))


def service(port):
    """The routes of `enricher serve`, by its own description, and its metrics."""
    api = json.loads(fetch(port, "/openapi.json"))

    def walk(schema, path):
        """Pairs of a fact and whether it is a demand."""
        if "$ref" in schema:
            schema = api["components"]["schemas"][schema["$ref"].rpartition("/")[2]] | schema
        if "type" in schema:
            yield f"{path} may be {schema['type']}", False
        if schema.get("default") is not None:
            yield f"{path} defaults to {schema['default']!r}", False
        yield from ((f"{path} may be {each!r}", False) for each in schema.get("enum", ()))
        yield from ((f"{path}.{name}", True) for name in schema.get("required", ()))
        for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
            yield from walk(each, path)
        if "items" in schema:
            yield from walk(schema["items"], f"{path}[]")
        for name, each in schema.get("properties", {}).items():
            yield f"{path}.{name}", False
            yield from walk(each, f"{path}.{name}")

    def facts(part, name):
        return [x for each in part.get("content", {}).values() for x in walk(each["schema"], name)]

    found = {}
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            asked = facts(operation.get("requestBody", {}), "request")
            answered = [
                fact
                for status, each in operation["responses"].items()
                for fact, _ in facts(each, status)
                # An answer that is no longer null breaks nobody.
                if not fact.endswith("may be null")
            ]
            offers = [fact for fact, demand in asked if not demand] + answered
            requires = [fact for fact, demand in asked if demand]
            requires += [p["name"] for p in operation.get("parameters", ()) if p.get("required")]
            found[f"{method.upper()} {path}"] = _offering(offers) | {"requires": requires}
    found["GET /"] = _offering(["is a page"] * ("<html" in fetch(port, "/")))
    found["metrics"] = metrics(fetch(port, "/metrics"))
    return found


def fields(printed):
    """The paths of the fields in a command's JSON."""

    def paths(value, path):
        if isinstance(value, list):
            for each in value:
                yield from paths(each, f"{path}[]")
        elif isinstance(value, dict):
            for name, each in value.items():
                yield f"{path}.{name}"
                if name not in _OPAQUE:
                    yield from paths(each, f"{path}.{name}")

    return _offering(paths(json.loads(printed), ""))


def labelled_file(folder, count):
    file = Path(folder, f"labelled-{count}.jsonl")
    file.write_text("".join(json.dumps(each) + "\n" for each in reports(count).values()))
    return file


def printed_from_files(run, folder):
    one, many = labelled_file(folder, 1), labelled_file(folder, 20)
    english, scorer = ("--language", "en"), Path(folder, "fitted.json")
    commands = {
        "extract": ["extract", one, *english],
        "extract --explain": ["extract", one, "--explain", *english],
        "evaluate": ["evaluate", one, "--method", "topicrank", "--json", *english],
        "train": ["train", many, "--output", scorer, "--json", *english],
        "models list": ["models", "list", "--json"],
    }
    return {name: fields(run(*each)) for name, each in commands.items()}


def printed_from_cluster(run, site):
    """The site must hold the snapshot `tagged`."""
    news = site.name("news")
    commands = {
        "init": ["init", news],
        "status": ["status", news],
        "doctor": ["doctor", site.name("counted")],
        "backfill": ["backfill", news],
        "backfill --dry-run": ["backfill", site.name("counted"), "--force", "--dry-run"],
        "search": ["search", news, "heat pump", "--expand", "--clusters"],
        "facets": ["facets", news],
        "facets --distinctive": ["facets", news, "school", "--distinctive"],
        "facets --related": ["facets", news, "--related", "village school"],
        "facets --prefix": ["facets", news, "--prefix", "he"],
        "clusters": ["clusters", news],
        "expand": ["expand", news, "heat pump"],
    }
    return {name: fields(run(*each, "--json")) for name, each in commands.items()}
