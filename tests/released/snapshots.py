"""Takes a site's indices, state records and messages into JSON, and puts them into another site."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import blake2b

from tests.released.texts import RECORDED


def read(name):
    return json.loads((RECORDED / f"{name}.json").read_text(encoding="utf-8"))


def state_index(site):
    return site.environment["ENRICHER_STATE_INDEX"]


def identity(site, index):
    """What the engine chose for a one-shard index, as the state records quote it."""
    stats = site.ask("GET", f"/{index}/_stats/docs", level="shards")["indices"][index]
    (shard,) = [each for each in stats["shards"]["0"] if each["routing"]["primary"]]
    return {
        "uuid": stats["uuid"],
        "history": shard["commit"]["user_data"]["history_uuid"],
        "node": shard["routing"]["node"],
    }


def take(site, suffixes, messages=None):
    def mappings(index):
        return site.ask("GET", f"/{index}/_mapping")[index]["mappings"]

    def index(name):
        documents = {
            id: {"seq_no": hit["_seq_no"], "source": hit["_source"]}
            for id, hit in site.hits(name).items()
        }
        return {
            "identity": identity(site, name),
            "mappings": mappings(name),
            "documents": documents,
        }

    return {
        "prefix": site.prefix,
        "indices": {suffix: index(site.name(suffix)) for suffix in suffixes},
        "state": {
            "mappings": mappings(state_index(site)),
            "records": site.sources(state_index(site)),
        },
        "messages": messages or {},
    }


@dataclass(frozen=True)
class Restored:
    """A snapshot in a site. `renames` leads from the recorded names and uuids to the site's."""

    site: object
    snapshot: dict
    renames: dict

    def renamed(self, value):
        text = json.dumps(value)
        for old, new in self.renames.items():
            text = text.replace(old, new)
        return json.loads(text)

    def sources(self, suffix):
        documents = self.snapshot["indices"][suffix]["documents"]
        return {id: each["source"] for id, each in documents.items()}

    def writes(self):
        return {each: self.site.writes(self.site.name(each)) for each in self.snapshot["indices"]}

    def message(self, suffix):
        """The Redis list that a message was in, the message, and the batch in it."""
        queue, message = self.renamed(self.snapshot["messages"][suffix])
        body = self.renamed(json.loads(b64decode(message["body"])))
        message["body"] = b64encode(json.dumps(body).encode()).decode()
        return queue, json.dumps(message), body[0][0]


def restore(site, name, suffixes=None, *, state=True):
    snapshot = read(name)
    snapshot["indices"] = {
        each: snapshot["indices"][each] for each in suffixes or snapshot["indices"]
    }
    renames = {snapshot["prefix"]: site.prefix}
    for suffix, recorded in snapshot["indices"].items():
        index = site.create(suffix, mappings=recorded["mappings"])
        _replay(site, index, recorded["documents"])
        renames |= {recorded["identity"][k]: new for k, new in identity(site, index).items()}
    restored = Restored(site, snapshot, renames)
    if state:
        settings = {"hidden": True, "number_of_shards": 1, "number_of_replicas": 0}
        body = {"settings": settings, "mappings": snapshot["state"]["mappings"]}
        site.ask("PUT", f"/{state_index(site)}", body)
        records = snapshot["state"]["records"].items()
        site.put(state_index(site), {_key(restored, *r): restored.renamed(r[1]) for r in records})
    return restored


def _replay(site, index, documents):
    """Gives each document its recorded sequence number, by writing it until it has that."""
    lines, last = [], -1
    for id, each in sorted(documents.items(), key=lambda item: item[1]["seq_no"]):
        lines += [{"index": {"_id": id}}, each["source"]] * (each["seq_no"] - last)
        last = each["seq_no"]
    site.bulk(index, lines, refresh="true")


def _key(restored, key, record):
    """A record's key in the new site. Three kinds hash a name, so they are hashed anew."""
    kind, snapshot = key.partition(":")[0], restored.snapshot
    if kind == "profile":
        hashed = record["profile"]["name"]
    elif kind == "backfill":
        stored = [each.get("profile", {}) for each in snapshot["state"]["records"].values()]
        (profile,) = [each for each in stored if each.get("id") == record["profile_id"]]
        hashed = [profile["id"], profile["digest"], profile["name"], {"query": None, "redo": "all"}]
    elif kind == "copy":
        hashed = [*record["done"], f"{snapshot['prefix']}-copy"]
    else:
        return restored.renamed(key)
    assert key == f"{kind}:{_short_hash(hashed)}", "This is not the release's recipe."
    return f"{kind}:{_short_hash(restored.renamed(hashed))}"


def _short_hash(value):
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()


def broken(section, today):
    """How today's surface falls short of a section of the released one."""
    found = []
    for name, released in read("surface")[section].items():
        if (now := today.get(name)) is None:
            found.append(f"{name} is gone")
            continue
        found += [f"{name}: lost '{x}'" for x in released["offers"] if x not in now["offers"]]
        found += [
            f"{name}: now needs '{x}'" for x in now["requires"] if x not in released["requires"]
        ]
    return found
