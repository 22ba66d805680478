"""The reference pages that are generated, and what brings each up to date."""

from collections.abc import Callable
from pathlib import Path

from manual import DOCS
from manual.reference_commands import commands_page
from manual.reference_http import http_page
from manual.reference_settings import settings_page

# Each function takes the page as it is, and returns it as it should be.
GENERATED: dict[Path, Callable[[str], str]] = {
    DOCS / "reference/commands.md": commands_page,
    DOCS / "reference/http.md": http_page,
    DOCS / "reference/settings.md": settings_page,
}
