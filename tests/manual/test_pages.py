"""The generated pages are up to date, links lead somewhere, and commands have real options."""

import re
import shlex

import pytest
import typer.main

import enricher
from enricher.cli.main import app
from manual import DOCS, ROOT
from manual.reference import GENERATED

PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md"), *ROOT.glob("enricher/**/CARD.md")])
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def name(path):
    return str(path.relative_to(ROOT))


def prose(path):
    return FENCED.sub("", path.read_text())


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    """Each relative link's text as written, its file and its anchor."""
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", GENERATED, ids=name)
def test_the_reference_is_up_to_date(page):
    text = page.read_text()
    assert GENERATED[page](text) == text, "Run `make manual ARGS=reference`."


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_and_anchor_resolves(page):
    broken = [
        link
        for link, path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {path for _, path, _ in links(ROOT / "README.md")}
    assert set(DOCS.rglob("*.md")) - linked == {DOCS / "foldoc/README.md"}


def test_the_pages_that_messages_and_comments_name_exist():
    sources = [*ROOT.glob("enricher/**/*.py"), *ROOT.glob("workers/*.py"), *ROOT.glob("*.yml")]
    named = {page for each in sources for page in re.findall(r"docs/[\w/-]+\.md", each.read_text())}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_the_python_reference_has_every_public_name():
    page = (DOCS / "reference/python.md").read_text()
    assert [each for each in enricher.__all__ if not re.search(rf"`{each}\b", page)] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_commands_that_are_not_run_have_real_options(page):
    scripts = "".join(code for kind, code in FENCED.findall(page.read_text()) if kind == "sh")
    for line in re.findall(r"(?:^|&& )enricher ([^&|\n]*)", scripts, re.MULTILINE):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        options = {o for each in command.params for o in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= options | {"--help"}, line
