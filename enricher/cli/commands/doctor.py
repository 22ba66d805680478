"""`enricher doctor`."""

from dataclasses import asdict

import typer

from enricher import app
from enricher.cli.flags import AnyIndices, AsJson, Connection
from enricher.cli.output import print_json, say


def doctor(connection: Connection, indices: AnyIndices = None, as_json: AsJson = False) -> None:
    """Check the connection, privileges, mappings, models and broker. Changes nothing."""
    findings = []
    for each in app.doctor.diagnose(connection.settings(), indices or []):
        findings.append(each)
        if not as_json:
            say(f"{each.status:<8} {each.check:<11} {each.subject}: {each.detail}")
    ok = all(each.status != "failed" for each in findings)
    if as_json:
        print_json({"ok": ok, "checks": [asdict(each) for each in findings]})
    raise typer.Exit(0 if ok else 1)
