"""The editor's view in a real browser."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from enricher.app import vocabulary
from enricher.keys.vocabulary.edits import Edit, Entry
from tests.pipeline.rig import Rig
from tests.support.product import Site
from tests.web.conftest import ATTACK, settled, started

SAID = {"film": 5, "movie": 3, "email": 4, "e-mail": 2, "ferry": 2, "kettle": 1}


@pytest.fixture(scope="module")
def editing(cluster_url):
    with closing(Site(cluster_url)) as site, started(site, "--edit") as server:
        yield server, Rig(site)


@pytest.fixture
def editor(editing, request):
    """Opens the editor of a new index in a browser tab."""
    server, rig = editing
    index = rig.site.create(request.node.name[5:25].replace("_", "-"))
    words = [word for word, count in SAID.items() for _ in range(count)]
    texts = (f"We saw the {word} today. They like the {word}." for word in words)
    rig.site.put(index, {str(n): {"text": text} for n, text in enumerate(texts)})
    rig.init(index)
    rig.backfill(index)

    def open_in(page, tab=""):
        page.goto(f"{server.url}/?view=vocabulary&index={index}&tab={tab}")
        settled(page)

    open_in.index, open_in.rig = index, rig
    return open_in


def click(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def relabel(page, old, new):
    click(page, f"Relabel {old}")
    page.keyboard.type(new)
    page.keyboard.press("Enter")


def preview_and_save(page):
    page.keyboard.press("p")
    click(page, "Save")


@pytest.mark.long
def test_many_rows_are_marked_by_keyboard_then_previewed_and_saved_at_once(page, editor):
    labels, counts = page.locator(".tags tbody th"), page.locator(".tags tbody .figure")
    editor(page)
    expect(labels).to_have_text(["film", "email", "movie", "e-mail", "ferry", "kettle"])
    expect(page.locator(".tags .examples a").first).to_contain_text("We saw the film")
    page.get_by_label("Search the keyphrases").focus()
    for key in ("ArrowDown", "Space", "ArrowDown", "ArrowDown", "Space", "ArrowDown", "m"):
        page.keyboard.press(key)
    page.keyboard.type("email\nl")
    page.keyboard.type(f"{ATTACK}\nb")
    click(page, "Merge them into")
    page.reload()
    expect(page.locator("#draft")).to_contain_text("4 changes not saved")
    page.keyboard.press("p")
    expect(page.locator("#counts tbody tr")).to_have_text(
        [
            *("filmKeyphrases58", "emailKeyphrases46", "movieKeyphrases30", "e-mailKeyphrases20"),
            *(f"ferry → {ATTACK}Keyphrases22", "kettleKeyphrases10"),
        ]
    )
    assert vocabulary.listed(editor.rig.cluster, editor.index) == []
    click(page, "Save")
    expect(page.locator("#edit-progress")).to_have_text("The documents are up to date.")
    expect(labels).to_have_text(["film", "email", ATTACK])
    expect(counts).to_have_text(["8", "6", "2"])
    expect(page.locator("#draft")).to_be_hidden()
    click(page, "Documents")
    expect(counts).to_have_text(["2", "6", "8"])
    page.get_by_label("Search the keyphrases").fill("ema")
    expect(labels).to_have_text(["email"])
    click(page, "Undo")
    expect(labels).to_have_text(["e-mail", "email"])
    assert page.evaluate("window.attacked") is None and page.locator("main img").count() == 0


def test_two_tabs_see_their_conflict_and_share_one_history(page, browser, editor):
    def entries():
        return set(map(str, vocabulary.listed(editor.rig.cluster, editor.index)))

    with browser.new_page() as other:
        for each, label in ((page, "Cinema"), (other, "Pictures")):
            editor(each)
            relabel(each, "film", label)
        click(page, "Block kettle")
        page.keyboard.press("p")
        expect(page.locator("#counts")).to_be_visible()
        preview_and_save(other)
        expect(other.locator("#edit-result")).to_contain_text("Saved")
        click(page, "Save")
        expect(page.locator("#edit-result")).to_contain_text("added “label film → Pictures”")
        assert entries() == {"label film → Pictures"}
        click(page, "Go on with mine")
        click(page, "Save")
        expect(page.locator("#edit-result")).to_contain_text("Saved")
        assert entries() == {"label film → Cinema", "block kettle"}
        other.get_by_role("link", name="History").click()
        click(other, "Take back edit 2")
        click(other, "Save")
        expect(other.locator("#history li").nth(1)).to_contain_text("Taken back")
        assert entries() == {"label film → Pictures"}


def test_a_dismissed_suggestion_stays_so_and_a_refusal_and_a_wait_are_explained(page, editor):
    rig, merge = editor.rig, "Merge “e-mail” into “email”"
    editor(page, "suggestions")
    expect(page.locator("#suggestions li").first).to_contain_text("differ only in spelling")
    expect(page.locator("#suggestions li").first.locator("a")).to_have_text(["e-mail", "email"])
    click(page, f"Dismiss: {merge}")
    expect(page.locator("#suggestions li").first).to_contain_text("Dismissed")
    page.reload()
    click(page, f"Bring back: {merge}")
    expect(page.get_by_role("button", name=f"Dismiss: {merge}")).to_be_focused()
    rig.site.ask("PUT", f"/{editor.index}/_settings", {"index.blocks.write": True})
    vocabulary.change(rig.cluster, editor.index, Edit((Entry("block", "movie"),)), False)
    page.reload()
    click(page, f"Accept: {merge}")
    page.locator("#edit-kind").select_option("merge")
    page.locator("#edit-phrase").fill("movie")
    page.locator("#edit-into").fill("film")
    click(page, "Add to the changes")
    click(page, "Preview")
    expect(page.locator("#edit-result")).to_contain_text("First remove the block of 'movie'")
    click(page, "Leave out: Merge “movie” into “film”")
    click(page, "Save")
    expect(page.locator("#edit-progress")).to_contain_text("applied when it ends")


def test_a_reader_is_told_at_once_and_sees_only_the_newest_preview(page, visit):
    held = []
    visit(view="vocabulary")
    expect(page.locator("#read-only")).to_contain_text("--edit")
    page.route("**/vocabulary/preview", lambda route: held.append(route), times=1)
    with page.expect_event("requestfailed"):  # The page gives the first one up.
        for phrase in ("heat pump", "gas boiler"):
            with page.expect_request("**/vocabulary/preview"):
                page.locator("#edit-phrase").fill(phrase)
                page.keyboard.press("Enter")
    expect(page.locator("#edit-result .changes")).to_have_text("Block “gas boiler”")
    assert "heat pump" in held[0].request.post_data
    expect(page.get_by_role("button", name="Save")).to_have_count(0)
