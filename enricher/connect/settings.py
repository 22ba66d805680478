"""The two cluster settings by which ML Commons lets a connector call an address."""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from enricher.connect import record
from enricher.connect.changes import Changes
from enricher.engine.cluster import Cluster
from enricher.types import Json

TRUSTED = "plugins.ml_commons.trusted_connector_endpoints_regex"
PRIVATE = "plugins.ml_commons.connector.private_ip_enabled"


class _Setting(NamedTuple):
    """A setting's `value`, the `layer` in which it is to be changed, and its value there if any."""

    value: Any
    layer: str
    stated: Any


def _read(cluster: Cluster) -> dict[str, _Setting]:
    params = {"include_defaults": "true", "flat_settings": "true"}
    layers = cluster.request("GET", "_cluster", "settings", params=params)
    found = {}
    for name in (TRUSTED, PRIVATE):
        layer = "transient" if name in layers["transient"] else "persistent"
        stated = layers[layer].get(name)
        value = layers["defaults"].get(name) if stated is None else stated
        if name == TRUSTED and isinstance(value, str):
            value = value.split(",")
        found[name] = _Setting(value, layer, stated)
    return found


def has_ml_commons(cluster: Cluster) -> bool:
    return _read(cluster)[TRUSTED].value is not None


def pattern_for(service: str) -> str:
    """Returns the entry of the trusted list that lets in this service's routes, and no others."""
    return "^" + re.sub(r"[^\w:/-]", lambda sign: "\\" + sign[0], service) + "/v1/indices/.*$"


def lacking(cluster: Cluster, service: str, urls: Sequence[str]) -> Json:
    """Returns the settings that the engine needs to call these URLs, each with its new value."""
    now, needed = _read(cluster), dict[str, Any]()
    if not all(any(_matches(each, url) for each in now[TRUSTED].value) for url in urls):
        needed[TRUSTED] = [*now[TRUSTED].value, pattern_for(service)]
    # Before 2.16 there is no such setting.
    if now[PRIVATE].value == "false" and not _is_public(urlsplit(service).hostname or ""):
        needed[PRIVATE] = True
    return needed


def _matches(pattern: str, url: str) -> bool:
    """Whether one of Java's patterns matches. One that Python cannot read is taken not to."""
    with suppress(re.error):
        return bool(re.fullmatch(pattern, url))
    return False


def _is_public(host: str) -> bool:
    """A name that only the cluster can look up, such as a container's, is taken to be private."""
    with suppress(OSError, ValueError):
        return all(ip_address(each[4][0]).is_global for each in socket.getaddrinfo(host, None))
    return False


def allow(changes: Changes, service: str, needed: Json) -> None:
    """Changes the settings that were `lacking`, and notes how to take that back."""
    now = _read(changes.cluster)

    def noted(earlier: Json) -> Json:
        found: Json = {PRIVATE: {"stated": now[PRIVATE].stated}} if PRIVATE in needed else {}
        if TRUSTED in needed:
            first = {"stated": now[TRUSTED].stated, "value": now[TRUSTED].value, "services": []}
            known = earlier.get(TRUSTED, first)
            found[TRUSTED] = known | {"services": sorted({*known["services"], service})}
        return earlier | found

    if not changes.dry_run:
        record.change(changes.cluster, "settings", noted)
    said = {
        TRUSTED: f"Added {pattern_for(service)} to {TRUSTED}.",
        PRIVATE: f"Turned on {PRIVATE}.",
    }
    for name, value in needed.items():
        _put(changes, said[name], now[name].layer, name, value)


def take_back(changes: Changes, called: Sequence[str]) -> None:
    """Takes back our changes that are needless, given the URLs that all connectors now call."""
    changed = record.read(changes.cluster, "settings")
    if not changed:
        return
    now = _read(changes.cluster)
    if trusted := changed.pop(TRUSTED, None):
        used = [s for s in trusted["services"] if any(url.startswith(f"{s}/") for url in called)]
        unused = [pattern_for(each) for each in trusted["services"] if each not in used]
        left = [each for each in now[TRUSTED].value if each not in unused]
        if left != now[TRUSTED].value:
            value = trusted["stated"] if left == trusted["value"] else left
            said = f"Took {', '.join(unused)} out of {TRUSTED}."
            _put(changes, said, now[TRUSTED].layer, TRUSTED, value)
        changed |= {TRUSTED: trusted | {"services": used}} if used else {}
    hosts = {urlsplit(url).hostname or "" for url in called}
    if PRIVATE in changed and all(map(_is_public, hosts)):
        before = changed.pop(PRIVATE)["stated"]
        _put(changes, f"Turned off {PRIVATE}.", now[PRIVATE].layer, PRIVATE, before)
    if not changes.dry_run:
        record.change(changes.cluster, "settings", lambda _: changed)


def _put(changes: Changes, report: str, layer: str, name: str, value: object) -> None:
    changes.send(report, "PUT", "_cluster", "settings", body={layer: {name: value}})
