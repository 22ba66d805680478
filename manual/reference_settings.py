"""The reference of the settings: their defaults and choices, from the settings' own definition."""

import json
import re
from typing import Literal, get_args, get_origin

from enricher.settings import Settings

# A row's last cell says what the setting is for, and is written by hand.
_ROW = re.compile(r"^\| `(?P<name>\w+)` \|.*\| (?P<meaning>[^|]+) \|$", re.MULTILINE)


def settings_page(page: str) -> str:
    listed = {row["name"] for row in _ROW.finditer(page)}
    if differing := listed ^ set(Settings.model_fields):
        raise SystemExit(f"Add or remove the row in docs/reference/settings.md of: {differing}")
    return _ROW.sub(_row, page)


def _row(row: re.Match[str]) -> str:
    field = Settings.model_fields[row["name"]]
    default = "" if field.default is None else "`{}`".format(json.dumps(field.default).strip('"'))
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    others = ", ".join(f"`{each}`" for each in choices if each != field.default)
    return f"| `{row['name']}` | {default}{others and ', or '}{others} | {row['meaning']} |"
