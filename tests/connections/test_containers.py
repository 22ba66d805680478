"""The container files, as far as they can be tested with no Docker engine."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib

import httpx
import pytest
import typer

from enricher.cache import cache_folder
from enricher.cli.main import app
from enricher.local.conda import install_server
from enricher.local.server import free_port
from enricher.settings import PREFIX, Settings
from tests.connections.services import articles
from tests.support.product import wait_until

VARIABLES = {PREFIX + name.upper() for name in [*Settings.model_fields, "cache"]}
CACHE = "/var/cache/enricher"
OPENSEARCH = ("docker-compose.yml", "docker-compose.opensearch.yml")


@pytest.fixture
def services(pytestconfig):
    program = install_server("docker-compose", ["docker-compose"]) / "bin/docker-compose"

    def resolved(names=OPENSEARCH[:1], **variables):
        chosen = [word for name in names for word in ("-f", name)]
        command = [program, *chosen, "--env-file", os.devnull, "config", "--format", "json"]
        done = subprocess.run(
            command, cwd=pytestconfig.rootpath, env=variables, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]

    return resolved


def parse(arguments):
    """Raises on an unknown command or option, and runs nothing."""
    command, (name, *rest) = typer.main.get_command(app), arguments
    while hasattr(command := command.commands[name], "commands"):
        name, *rest = rest
    return command.make_context(name, list(rest)).params


@pytest.mark.parametrize("names", [OPENSEARCH[:1], OPENSEARCH], ids=["elasticsearch", "opensearch"])
def test_compose_uses_real_commands_and_variables_and_stays_on_loopback(services, names):
    found = services(names)
    for name, service in found.items():
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", []))
        assert "healthcheck" in service or name == "create-index"
        if "build" in service:
            parse(service["command"])
            assert service["environment"].keys() <= VARIABLES
            assert [each["target"] for each in service["volumes"]] == [CACHE]
    assert found["worker"]["deploy"]["replicas"] == 2
    assert not found["worker"].keys() & {"ports", "container_name"}  # either would stop scaling
    assert found["create-index"]["image"] == found["engine"]["image"]
    assert ("elasticsearch" in json.dumps(found).lower()) == (names != OPENSEARCH)


@pytest.mark.long
def test_a_first_start_on_an_empty_cluster(services, site, valkey, stack, tmp_path):
    """Each container's own command, variables and health check, run as a process."""
    index = site.name()
    found = services(INDEX=index, ENRICHER_TOKEN="secret")

    def here(text, port=0):
        return (
            re.sub(r"\b(9464|8000)\b", str(port), text)
            .replace("0.0.0.0", "127.0.0.1")
            .replace("http://engine:9200", site.url)
            .replace("redis://valkey:6379/0", valkey.url)
            .replace("$$", "$")
        )

    creator = found["create-index"]
    variables = os.environ | {name: here(value) for name, value in creator["environment"].items()}
    for _ in ("first start", "second start"):
        subprocess.run(list(map(here, creator["entrypoint"])), env=variables, check=True)

    def start(service):
        port = free_port()
        variables = {name: here(value, port) for name, value in service["environment"].items()}
        how, program, *check = service["healthcheck"]["test"]
        assert (how, program) == ("CMD", "python")
        command = [sys.executable, *(here(word, port) for word in check)]

        def healthy():
            return subprocess.run(command, capture_output=True).returncode == 0

        assert not healthy()
        arguments = [here(word, port) for word in service["command"]]
        return stack.enter_context(site.service(*arguments, **variables)), healthy, port

    # As in an image built with LANGUAGES=en, since the French model is slow to load.
    english = cache_folder() / "models/en_core_web_sm"
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / english.name).symlink_to(english)
    site.environment["ENRICHER_CACHE"] = str(tmp_path)
    started = [start(found[name]) for name in ("watcher", "worker", "serve")]
    for (service, healthy, _), sign in zip(started, ("Watching", "ready", "Serving"), strict=True):
        service.wait_for(sign)
        wait_until(healthy, "the health check")
    site.put(index, articles([1]))
    assert "heat pump" in site.tagged(index, 1)["1"]["keyphrases"]
    search = f"http://127.0.0.1:{started[2][2]}/v1/indices/{index}/search"
    assert httpx.post(search).status_code == 401
    assert httpx.post(search, headers={"authorization": "Bearer secret"}).json()["total"] == 1
    report = site.enricher("doctor", ENRICHER_BROKER=valkey.url).stdout
    assert f"has workers: enricher-{started[1][0].process.pid}@" in report


def test_the_dockerfile_copies_and_runs_what_exists(pytestconfig):
    root = pytestconfig.rootpath
    text = (root / "Dockerfile").read_text()
    project = tomllib.loads((root / "pyproject.toml").read_text())
    defaults = dict(re.findall(r'^ARG (\w+)="(.*)"', text, re.MULTILINE))
    copied = {
        source
        for line in re.findall(r"^COPY (?!--from)(.*)", text, re.MULTILINE)
        for source in line.split()[:-1]
    }
    assert copied == set(re.findall(r"^!(.*)", (root / ".dockerignore").read_text(), re.MULTILINE))
    assert all((root / source).exists() for source in copied)
    assert copied >= set(project["tool"]["setuptools"]["package-dir"].values())
    assert set(defaults["EXTRAS"].split(",")) <= project["project"]["optional-dependencies"].keys()
    assert set(re.findall(r"ENRICHER_\w+", text)) <= VARIABLES
    (install,) = re.findall(r"\|\| enricher (.*?);", text)
    codes = parse(shlex.split(install.replace("$LANGUAGES", "de zh")))["codes"]
    assert list(codes) == ["de", "zh"]
    assert int(re.findall(r"^USER (\d+)", text.rpartition("\nFROM ")[2], re.MULTILINE)[-1]) != 0


def test_the_image_has_subjects_by_meaning_and_a_cache_that_its_user_owns(pytestconfig):
    text = (pytestconfig.rootpath / "Dockerfile").read_text()
    assert "meaning" in re.findall(r'^ARG EXTRAS="(.*)"', text, re.MULTILINE)[0].split(",")
    assert set(re.findall(r"ENRICHER_CACHE=(\S+)", text)) == {CACHE}
    (user,) = re.findall(r"^USER (\d+)", text, re.MULTILINE)
    assert f"COPY --from=build --chown={user} {CACHE} {CACHE}" in text
