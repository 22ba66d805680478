"""An index that two tenants share. Only tenant B's documents have the `CANARIES`."""

import json
import re
from dataclasses import dataclass

from enricher.options import Vocabulary
from enricher.pipeline.setup import tenants
from enricher.pipeline.state import profiles
from tests.learning.stories import story
from tests.pipeline.rig import Rig

CANARIES = ("zebulon", "xylophone", "quince", "marzipan", "narwhal", "obelisk")
PERSON, ORGANISATION = "zebulon quillfeather", "xylophone quince trust"
SHARED = "margaret lovelace"

SHORT_FORMS = (
    "Mr Quillfeather said that the XQT would pay. Mr Quillfeather then left the XQT. "
    "Mrs Lovelace said that the ferry was late. Mrs Lovelace missed the ferry."
)
MERGED = "The tall stone fell on the ruin. The tall stone broke the ruin."
_LONG_FORMS = (
    "Zebulon Quillfeather said that the Xylophone Quince Trust (XQT) would buy marzipan cakes. "
    "Marzipan cakes are cheap by the obelisk. Margaret Lovelace said that the ferry was late."
)
_VOCABULARY = Vocabulary(
    block=["narwhal tusk", "attic"],
    synonyms={"ferry": ["marzipan boat"], "obelisk": ["tall stone"], "old wall": ["ruin"]},
    labels={"marzipan cake": "Narwhal Cakes", "ferry": "Ferries", SHARED: "Marzipan Lady"},
)


def _document(number, tenant, extra):
    """Each sentence names a place of the document's own, or it would be taken for boilerplate."""
    source = story(number)
    place = source["title"].lower()
    sentences = re.sub(r"\.( |$)", f" at {place}. ", extra)
    day = f"2020-01-{number % 28 + 1:02}"
    return source | {"text": f"{sentences} {source['text']}", "tenant": tenant, "day": day}


DOCUMENTS = {
    **{f"a-{n}": _document(n, "a", SHORT_FORMS) for n in range(3)},
    "a-3": _document(3, "a", "Margaret Lovelace said that the ferry was late."),
    "a-4": _document(4, "a", MERGED),
    **{f"a-{n}": _document(n, "a", "") for n in range(5, 15)},
    **{
        f"narwhal-{n}": _document(n, "b", _LONG_FORMS) | {"obelisk_count": n} for n in range(20, 32)
    },
    # Without these, learning would take the phrases above for the collection's filler.
    **{f"narwhal-{n}": _document(n, "b", "") for n in range(40, 60)},
}


def canaries_in(answer):
    return [each for each in CANARIES if each in json.dumps(answer).lower()]


@dataclass
class Tenants:
    """The index, learnt and tagged before it had any alias."""

    rig: Rig
    index: str

    @classmethod
    def made(cls, rig):
        mappings = {"properties": {"tenant": {"type": "keyword"}}}
        index = rig.site.create(shards=2, mappings=mappings)
        rig.site.put(index, DOCUMENTS)
        options = {"entities": True, "top": 15, "vocabulary": _VOCABULARY}
        rig.init(index, learn=True, options=options, fields=("title", "text"))
        made = cls(rig, index)
        made.tag()
        return made

    @property
    def profile(self):
        return profiles.load(self.rig.cluster, self.index)

    def tag(self):
        self.rig.backfill(self.index)
        self.rig.site.ask("POST", f"/{self.index}/_refresh")

    def alias(self, suffix, *shown):
        name = self.rig.site.name(suffix)
        only = {"filter": {"terms": {"tenant": shown or [suffix]}}}
        self.rig.site.ask("PUT", f"/{self.index}/_alias/{name}", only)
        return name

    def confine(self):
        before = self.profile
        after = tenants.confined(self.rig.cluster, before, before.options.learnt)
        profiles.change(self.rig.cluster, self.index, after.succeeding)

    def stored(self, id):
        return self.rig.site.get(self.index, id)["_source"]
