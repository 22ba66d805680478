"""Users who write to the index, each with a model of what the engine has acknowledged."""

import random
import time
from collections import Counter, deque
from dataclasses import dataclass

import httpx

from tests.faults.audit import OURS, mismatch
from tests.faults.spelling import Number, dumps, loads
from tests.faults.texts import text
from tests.support.gateway import TRUSTED
from tests.support.product import PATIENCE, wait_until

_KINDS = {
    "create": 3,
    "delete": 2,
    "edit text": 3,
    "edit other field": 2,
    "rewrite": 2,
    "rewrite keeping tags": 1,
    "rewrite if_seq_no": 2,
    "own keyphrases": 2,
}
VERSIONINGS = ("internal", "external", "external_gte", "repeating")
_PARTIAL = ("edit text", "edit other field")
_SPELLED = {"release": Number("1.10"), "times": [{"at": Number("1700000000.123")}]}
_STEP = 15
_PAUSE = 0.15
# Between a writer's read and its write, so that ours sometimes comes in between.
_THINKING = 0.15
_LONGEST_PAUSE = 3.0
_LOAD_STEP = 1000
_MOST_ATTEMPTS = 50
_MOST_STEPS = 100_000


@dataclass(frozen=True)
class Change:
    """`after` is the user's part of the source once it is made; None for a delete."""

    id: str
    kind: str
    after: dict | None
    partial: dict | None = None
    version: dict | None = None


class Writer:
    """The only user of its ids, so any difference from the model is the product's doing.

    `versioning` is one of VERSIONINGS. An external writer numbers a document's versions 0, 1, 2…,
    as log offsets go, and one that is `repeating` often keeps the number for another text.
    """

    def __init__(self, url, index, name, seed, texts, versioning):
        self.versions = {}
        self.model = {}
        self.findings = []
        self.counts = Counter()
        self.steps = 0
        self.era = 0
        self.http = httpx.Client(base_url=f"{url}/{index}", timeout=PATIENCE, verify=TRUSTED)
        self._name = name
        self._texts = texts
        self._versioning = versioning
        self._external = versioning != "internal"
        self._chance = random.Random(f"{seed}:{name}")
        self._ids = []
        self._revisions = Counter()
        self._numbers = {}
        self._recent = deque(maxlen=6 * _STEP)

    def load(self, count):
        for done in range(0, count, _LOAD_STEP):
            size = min(_LOAD_STEP, count - done)
            self._apply([self._change(self._new_id(), "create") for _ in range(size)])

    def run(self, stopping):
        pause = _PAUSE
        while not stopping.wait(pause) and self.steps < _MOST_STEPS:
            started = time.monotonic()
            changes = {}
            for kind in self._chance.choices(list(_KINDS), list(_KINDS.values()), k=_STEP):
                id = self._new_id() if kind == "create" else self._old_id()
                if id not in changes and (change := self._change(id, kind)):
                    changes[id] = change
            self._apply(list(changes.values()))
            self._recent.extend(changes)
            self.steps += 1
            # Slower on a loaded machine, or the workers might never catch up.
            waited = time.monotonic() - started - _THINKING
            pause = min(max(_PAUSE, 5 * waited), _LONGEST_PAUSE)

    def _new_id(self):
        self._ids.append(f"{self._name}-{len(self._ids)}")
        return self._ids[-1]

    def _old_id(self):
        """Often one just written, since that is what a worker is likely to be holding."""
        hot = self._recent and self._chance.random() < 0.5
        return self._chance.choice(self._recent if hot else self._ids)

    def _change(self, id, kind):
        before = self.model.get(id)
        if before is None and kind != "create":
            if kind in ("delete", *_PARTIAL):
                return None
            kind = "create again"
        if self._external and kind in (*_PARTIAL, "rewrite if_seq_no"):
            kind = "rewrite"
        self._revisions[id] += 1
        version = self._next_version(id) if self._external else None
        if kind == "delete":
            return Change(id, kind, None, version=version)
        fields = {"revision": self._revisions[id]}
        if kind != "edit other field":
            fields |= text(self._chance, self._texts)
        if kind in _PARTIAL:
            fields["spelled"] = None  # The user's own update would respell them.
            return Change(id, kind, before | fields, partial=fields)
        if kind in ("rewrite keeping tags", "rewrite if_seq_no"):
            return Change(id, kind, before | fields, version=version)
        share = Number(str(self._chance.randrange(64) / 64))
        fields["extra"] = {
            "big": 2**62 + self._chance.randrange(1000),
            "mixed": [None, "naïve 東京 🙂", {"share": share}, []],
        }
        if self._chance.random() < 0.3:
            fields["spelled"] = _SPELLED
        if kind == "create":
            fields["era"] = self.era
        if kind == "own keyphrases":
            fields["keyphrases"] = [f"chosen for {id}"]
        return Change(id, kind, fields, version=version)

    def _next_version(self, id):
        repeats = self._versioning == "repeating" and self._chance.random() < 0.5
        is_kept = repeats and self.model.get(id) is not None
        self._numbers[id] = self._numbers.get(id, -1) + (not is_kept)
        version_type = "external_gte" if self._versioning == "repeating" else self._versioning
        return {"version": self._numbers[id], "version_type": version_type}

    def _apply(self, changes):
        """Reads first, so that damage is seen before a later write can cover it up."""
        unknown = {}
        for _ in range(_MOST_ATTEMPTS):
            if not changes:
                return
            pending = []
            for change, read in zip(changes, self._read(changes), strict=True):
                source = read.get("_source")
                if change.id in unknown and not mismatch(change.after, source):
                    self._acknowledge(change, read.get("_version"))
                    continue
                if self._external and unknown.get(change.id) == 409:
                    self.findings.append(("user write refused", change.id, read))
                    continue
                if finding := mismatch(self.model.get(change.id), source):
                    self.findings.append((finding, change.id, source))
                pending.append((change, read))
            time.sleep(_THINKING)
            changes, unknown = self._send(pending)
        raise AssertionError(f"Gave up on {changes[:3]}.")

    def _read(self, changes):
        def answered():
            answer = self._post("_mget", json={"docs": [_address(each.id) for each in changes]})
            return answer and all("found" in each for each in answer["docs"]) and answer["docs"]

        return wait_until(answered, "the engine to answer a writer", 4 * PATIENCE)

    def _send(self, pending):
        """Returns the changes to try again, and the status of each that may have been made."""
        if not pending:
            return [], {}
        content = "".join(dumps(line) + "\n" for each in pending for line in _lines(*each))
        headers = {"content-type": "application/x-ndjson"}
        answer = self._post("_bulk", content=content, headers=headers)
        items = [next(iter(each.values())) for each in answer["items"]] if answer else []
        again, unknown = [], {}
        for (change, _), item in zip(
            pending, items or [{"status": 503}] * len(pending), strict=True
        ):
            # A delete that the engine sends again to a promoted replica finds nothing.
            if item["status"] < 300 or item.get("result") == "not_found":
                self._acknowledge(change, item["_version"])
            elif item["status"] == 429 or item["status"] >= 500:
                self.counts["outcome unknown"] += 1
                again.append(change)
                unknown[change.id] = item["status"]
            elif item["status"] == 409:
                self.counts["conflict retried"] += 1
                again.append(change)
                unknown[change.id] = 409  # Likewise, a guarded write can conflict with itself.
            else:
                self.findings.append(("user write refused", change.id, item))
        return again, unknown

    def _post(self, path, **request):
        try:
            response = self.http.post(path, **request)
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            # Not a time-out: that request could still land after we had looked.
            return None
        assert response.is_success or response.status_code in (429, 500, 503), response.text
        return loads(response.text) if response.is_success else None

    def _acknowledge(self, change, version):
        self.versions[change.id] = version
        self.model[change.id] = change.after
        self.counts[change.kind] += 1
        self.counts[f"by {self._versioning}"] += 1
        self.counts["with spelled numbers"] += bool(change.after and change.after.get("spelled"))


def _address(id):
    return {"_id": id} | ({"routing": f"tenant-{id[-2]}"} if id.endswith("7") else {})


def _lines(change, read):
    action = _address(change.id) | (change.version or {})
    if change.after is None:
        return [{"delete": action}]
    if change.partial:
        return [{"update": action}, {"doc": change.partial}]
    source = change.after
    if change.kind in ("rewrite keeping tags", "rewrite if_seq_no"):
        source = {k: v for k, v in read.get("_source", {}).items() if k in OURS} | source
    if change.kind == "rewrite if_seq_no":
        action |= {"if_seq_no": read["_seq_no"], "if_primary_term": read["_primary_term"]}
    return [{"index": action}, source]
