"""Sends each change to the engine and reports it, or in a dry run only shows its request."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from enricher.engine.cluster import Cluster
from enricher.types import Json


@dataclass(frozen=True)
class Changes:
    """The way by which `connect` changes anything. `say` prints one line."""

    cluster: Cluster
    say: Callable[[str], None]
    dry_run: bool = False

    def send(self, report: str, method: str, *path: str, body: Json | None = None) -> Json:
        """Returns the engine's answer, which in a dry run is empty. Credentials are never shown."""
        if not self.dry_run:
            answer = self.cluster.request(method, *path, body=body)
            if report:
                self.say(report)
            return answer
        self.say(f"{method} /{'/'.join(path)}")
        if body is not None:
            hidden = {"credential": dict.fromkeys(body.get("credential", ()), "<hidden>")}
            shown = body | hidden if "credential" in body else body
            for line in json.dumps(shown, indent=2).splitlines():
                self.say(line)
        self.say("")
        return {}

    def remark(self, line: str) -> None:
        """Prints a line that tells of no change. Among requests, it is a comment."""
        self.say(f"# {line}" if self.dry_run else line)
