"""Lets several commands share a group of options, declared once as a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer each field of a dataclass parameter as a parameter of its own."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in declared.items() if is_dataclass(each.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def regrouped(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{member: values.pop(member) for member in members[name]})
        command(**values)

    flat = [each for name, each in declared.items() if name not in groups]
    flat += [each for group in members.values() for each in group.values()]
    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])
    regrouped.__dict__["__signature__"] = signature
    regrouped.__annotations__ = {each.name: each.annotation for each in flat}
    return regrouped
