"""A made-up forum with four boards, whose posts have subjects, themes and people's tags."""

import json
import random

from enricher import KeyphraseIndex
from enricher.pipeline.state import profiles
from tests.pipeline.rig import Rig

SUBJECTS, LABELS, THEME = (f"keyphrases_{each}" for each in ("subjects", "subject_labels", "theme"))
PLAIN = ("--language", "en", "--encoder", "none")
BOARDS = {
    "baking": ("sourdough", "yeast", "oven", "flour", "crust", "loaf"),
    "cycling": ("bicycle", "brake", "tyre", "saddle", "helmet", "pedal"),
    "astronomy": ("telescope", "comet", "galaxy", "planet", "eclipse", "nebula"),
    "gardening": ("compost", "tomato", "greenhouse", "seedling", "hedge", "orchard"),
}
_SENTENCES = (
    "{name} asked about the {0} and the {1} on {day}.",
    "On {day} the {0} was better than the {1}, said {name}.",
    "{name} has had the {0} since {day}, but no {1}.",
    "Without a {1}, {name} could not judge the {0} on {day}.",
)
_NAMES = ("he", "she", "someone", "everyone", "nobody", "one")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MAPPINGS = {
    "dynamic": "strict",
    "properties": {
        **{name: {"type": "text"} for name in ("title", "text")},
        **{name: {"type": "keyword"} for name in ("board", "tags")},
    },
}


def post(number):
    draw, board = random.Random(number), list(BOARDS)[number % len(BOARDS)]
    chief, *others = draw.sample(BOARDS[board], 5)
    sentences = [
        form.format(chief, other, name=draw.choice(_NAMES), day=draw.choice(_DAYS))
        for form, other in zip(draw.sample(_SENTENCES, 4), others, strict=True)
    ]
    text = " ".join(each[0].upper() + each[1:] for each in sentences)
    return {"title": f"The {chief} and the {others[0]}", "text": text, "board": board}


def posts(count=120, start=0):
    return {str(number): post(number) for number in range(start, start + count)}


def tagged_posts(count=120, every=1):
    """Two in three of every `every`-th have their board as a tag, in an array or a string."""
    made = posts(count)
    for number, source in enumerate(list(made.values())[::every]):
        tags = [source["board"], source["title"].split()[1]]
        source["tags"] = [tags, ", ".join(tags).upper(), None][number % 3]
    return made


def as_lines(sources):
    return "".join(json.dumps({"id": id} | each) + "\n" for id, each in sources.items())


class Forum(Rig):
    """A rig with one index, and commands aimed at it."""

    def __init__(self, site, sources, mappings=MAPPINGS):
        super().__init__(site)
        self.name = site.create(mappings=mappings)
        if sources:
            site.put(self.name, sources)

    def run(self, command, *arguments):
        return json.loads(self.site.enricher(command, self.name, *arguments, "--json").stdout)

    def refusal(self, command, *arguments):
        done = self.site.enricher(command, self.name, *arguments, code=None)
        assert done.returncode
        return done.stderr

    def tag(self, *flags):
        self.run("init", *flags)
        return self.backfill(self.name).processed

    @property
    def profile(self):
        return profiles.load(self.cluster, self.name)

    @property
    def sources(self):
        return self.site.sources(self.name)

    @property
    def index(self):
        return KeyphraseIndex.on(self.cluster, self.name)

    def values(self, field):
        return {id: source.get(field) for id, source in self.sources.items()}
