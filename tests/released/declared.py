"""The commands, settings and Python names of whichever `enricher` is importable.

Each thing has what it `offers`, which may only grow, and what it `requires`, which may only shrink.
Run as a script, this prints them; so it imports nothing from `tests`.
"""

import dataclasses
import inspect
import json
import sys

import typer

import enricher
from enricher.__main__ import main
from enricher.settings import Settings

APP = sys.modules[main.__module__].app

# The members that the release's manual names.
MEMBERS = {
    "Extractor": ["extract", "extract_many", "explain", "count_words"],
    "KeyphraseIndex": [
        *("search", "facets", "related", "complete", "expand", "clusters"),
        *("enrich", "enrich_actions", "source_fields"),
    ],
}


def commands(command=None, name="enricher"):
    command = command or typer.main.get_command(APP)
    offers, requires = [], []
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            spellings = [f"argument {arguments.index(each) + 1}"]
            traits = ["takes many"] * (each.nargs == -1)
        else:
            spellings = [*each.opts, *each.secondary_opts]
            traits = ["is a switch" if each.is_flag else "takes a value"]
            traits += ["may be repeated"] * each.multiple
        if each.default is not None and not each.required:
            traits.append(f"defaults to {each.default}")
        offers += [*spellings, *(f"{one} {trait}" for one in spellings for trait in traits)]
        requires += spellings[:1] * each.required
    found = {name: {"offers": offers, "requires": requires}}
    for word, each in getattr(command, "commands", {}).items():
        found |= commands(each, f"{name} {word}")
    return found


def settings():
    prefix, fields = Settings.model_config["env_prefix"], Settings.model_fields
    offers = [
        f"{prefix}{name.upper()} defaults to {each.default!r}" for name, each in fields.items()
    ]
    requires = [name for name, each in fields.items() if each.is_required()]
    return {"settings": {"offers": offers, "requires": requires}}


def python():
    found = {}
    for name in enricher.__all__:
        value = getattr(enricher, name)
        if inspect.isclass(value) and issubclass(value, Exception):
            bases = [each.__name__ for each in value.__mro__[1:]]
            public = [each for each in bases if each in (*enricher.__all__, "ValueError")]
            found[name] = {"offers": [f"is a {each}" for each in public], "requires": []}
            continue
        found[name] = _signature(value)
        if dataclasses.is_dataclass(value):
            found[name]["offers"] += [f"has {each.name}" for each in dataclasses.fields(value)]
        for member in MEMBERS.get(name, ()):
            if hasattr(value, member):
                found[f"{name}.{member}"] = _signature(getattr(value, member))
    return found


def _signature(value):
    if not callable(value):
        return {"offers": ["is an attribute"], "requires": []}
    offers, requires = ["is callable"], []
    for place, each in enumerate(inspect.signature(value).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            offers.append(f"takes any {each.kind.description}")
            continue
        if each.kind is not each.POSITIONAL_ONLY:
            offers.append(f"takes {each.name} by name")
        if each.kind is not each.KEYWORD_ONLY:
            offers.append(f"takes {each.name} in place {place}")
        if each.default is each.empty:
            requires.append(each.name)
        elif isinstance(each.default, str | int | float | tuple | None):
            offers.append(f"{each.name} defaults to {each.default!r}")
        else:
            offers.append(f"{each.name} has a default")
    return {"offers": offers, "requires": requires}


if __name__ == "__main__":
    print(json.dumps({"commands": commands(), "settings": settings(), "python": python()}))
