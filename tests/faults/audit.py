"""Compares the index with the writers' models and with fresh extraction.

It reads no fingerprint and calls nothing of the pipeline, so it cannot share a fault with them.
A finding is (what, id, evidence).
"""

import json

from enricher import Extractor
from tests.faults.spelling import dumps, loads

_TYPES = {"people": "person", "organizations": "organization", "places": "place"}
_EXTRAS = ("meta", *_TYPES, "subjects", "subject_labels", "theme")
OURS = ("keyphrases", *(f"keyphrases_{each}" for each in _EXTRAS))

_MOST_PAGES = 1000


def mismatch(expected, source):
    """How a source departs from what its user last wrote, if it does. None stands for deleted."""
    if expected is None:
        return None if source is None else "deleted document back"
    if source is None or source.get("revision") != expected["revision"]:
        return "user write lost"
    if _without_ours(source) != _without_ours(expected):
        return "user field changed"
    if "keyphrases" in expected and source != expected:
        return "user's keyphrases overwritten"
    return None


def _without_ours(source):
    return {name: value for name, value in source.items() if name not in OURS}


def audit(model, hits, recorded, **options):
    """`recorded` holds the (id, sequence number) of each failure. `options` are the extractor's."""
    findings = []
    to_tag = {}
    for id in sorted(model.keys() | hits.keys()):
        source = hits[id]["_source"] if id in hits else None
        is_recorded = id in hits and (id, hits[id]["_seq_no"]) in recorded
        if finding := mismatch(model.get(id), source):
            findings.append((finding, id, source))
        elif source is None:
            continue
        elif "keyphrases" in model[id]:
            if not is_recorded:
                findings.append(("user's keyphrases not reported", id, source))
        elif is_recorded or source.get("keyphrases_meta", {}).get("status") == "failed":
            findings.append(("wrongly failed", id, source))
        else:
            to_tag[id] = source
    return findings + _stale(to_tag, options)


def changed_versions(versions, hits):
    """`versions` are those that the engine acknowledged to the writers."""
    return [
        ("version changed", id, (versions[id], hit["_version"]))
        for id, hit in hits.items()
        if id in versions and hit["_version"] != versions[id]
    ]


def _stale(sources, options):
    texts = sorted({(each["title"], each["body"]) for each in sources.values()})
    extractions = Extractor(language="en", **options).extract_many(texts)
    fresh = dict(zip(texts, map(_fields, extractions), strict=True))
    assert all(e["keyphrases"] for e in fresh.values()), "A bare text could be stale unnoticed."
    for name in next(iter(fresh.values()), ()):
        assert any(each[name] for each in fresh.values()), f"No text has {name}."
    return [
        ("stale", id, source)
        for id, source in sources.items()
        if not fresh[source["title"], source["body"]].items() <= source.items()
    ]


def _fields(found):
    fields = {"keyphrases": [each.key for each in found.keyphrases]}
    if found.entities is not None:
        for name, kind in _TYPES.items():
            fields[f"keyphrases_{name}"] = [e.key for e in found.entities if e.type == kind]
    if found.subjects is not None:
        concepts = [*((each.id, each.label) for each in found.subjects), *found.broader]
        fields["keyphrases_subjects"] = [id for id, _ in concepts]
        fields["keyphrases_subject_labels"] = list(dict.fromkeys(label for _, label in concepts))
    if found.has_themes:
        fields["keyphrases_theme"] = found.theme and found.theme.label
    return fields


def every_hit(site, index, query=None):
    def search(path, body, **params):
        return loads(site.http.post(path, json=body, params=params).raise_for_status().text)

    site.ask("POST", f"/{index}/_refresh")
    body = {"size": 5000, "seq_no_primary_term": True, "version": True}
    body["query"] = query or {"match_all": {}}
    answer = search(f"/{index}/_search", body, scroll="5m")
    total, hits = answer["hits"]["total"]["value"], {}
    for _ in range(_MOST_PAGES):
        if not answer["hits"]["hits"]:
            break
        hits |= {each["_id"]: each for each in answer["hits"]["hits"]}
        more = {"scroll": "5m", "scroll_id": answer["_scroll_id"]}
        answer = search("/_search/scroll", more)
    assert len(hits) == total
    return hits


def recorded_failures(site):
    state = site.environment["ENRICHER_STATE_INDEX"]
    records = every_hit(site, state, {"term": {"kind": "failure"}}).values()
    return {(d["id"], d["seq_no"]) for each in records for d in [each["_source"]["document"]]}


def shaping(site):
    """The profile's options that the audit cannot know by itself."""
    state = site.environment["ENRICHER_STATE_INDEX"]
    (record,) = every_hit(site, state, {"term": {"kind": "profile"}}).values()
    options = json.loads(dumps(record["_source"]["profile"]["options"]))  # With plain floats.
    return {k: v for k, v in options.items() if k in ("learnt", "entities", "taxonomy", "encoder")}
