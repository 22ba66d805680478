"""The overview, the facet lists and reading, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from enricher.app import vocabulary
from enricher.keys.vocabulary.edits import Edit, Entry
from tests.support.product import wait_until
from tests.web.conftest import ATTACK, PHONE, SAMPLES, settled


@pytest.fixture(scope="session")
def dated(world):
    """The samples with themes and names. Those about heating are all from the last months."""
    mappings = {"properties": {"day": {"type": "date"}, "seen": {"type": "date"}}}
    name = world.site.create("dated", mappings=mappings)
    sources = {}
    for number, (id, each) in enumerate(SAMPLES.items()):
        month = 11 + number % 2 if id.startswith("heating") else 1 + number % 12
        sources[id] = each | {"day": f"2020-{month:02}-01", "seen": f"2021-{1 + number % 12:02}-01"}
    world.site.put(name, sources)
    profile = world.rig.init(name, options={"entities": True, "encoder": "none"}, learn=True)
    theme = next(iter(profile.edits.theme_labels))
    vocabulary.change(world.rig.cluster, name, Edit((Entry("label", theme, ATTACK),)), False)
    world.rig.backfill(name)
    return name


def charts(page, within):
    """The labels and the values that Chart.js has drawn."""
    script = "all => all.map(({ chart: { data } }) => [data.labels, data.datasets[0].data])"
    return page.locator(f"{within} chart-box").evaluate_all(script)


@pytest.mark.long
def test_an_index_opens_on_charts_whose_parts_lead_to_documents(page, server, dated):
    def total():
        settled(page)
        count = int(page.locator("#summary").inner_text().split()[0])
        page.go_back()
        settled(page)
        return count

    at = f"/v1/indices/{dated}"
    themes = server.post(f"{at}/themes", {})["themes"]
    page.goto(f"{server.url}/?index={dated}")
    settled(page)
    expect(page.locator("#themes")).to_contain_text(ATTACK)
    ((drawn, sizes),) = charts(page, "#themes")
    assert (drawn, sizes) == ([e["label"] for e in themes], [e["count"] for e in themes])
    page.locator("#themes canvas").hover(position={"x": 5, "y": 10})
    page.locator("#themes canvas").click(position={"x": 5, "y": 10})
    expect(page.locator("#filters .filter")).to_have_count(1)
    assert total() == sizes[0]
    page.locator("#commonest-places a").first.press("Enter")
    assert total() == server.post(f"{at}/facets", {"field": "places"})["facets"][0]["count"]
    page.locator("article.theme .chip").first.click()
    assert 0 < total() <= sizes[0]
    assert charts(page, "#rising")
    expect(page.locator("#rising")).to_contain_text(re.compile("heat", re.IGNORECASE))
    page.get_by_label("By the date in").select_option("seen")
    expect(page.locator("#rising")).to_contain_text("Nothing has risen")
    assert page.evaluate("window.attacked") is None and page.locator("main img").count() == 0
    bar = "node => node.chart.getDatasetMeta(0).data[0].options.backgroundColor"
    light = page.locator("#themes chart-box").evaluate(bar)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    wait_until(lambda: page.locator("#themes chart-box").evaluate(bar) != light, "dark bars")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.locator("article.theme li a").first.click()
    first = page.locator("#similar a").first
    title = first.inner_text()
    first.click()
    expect(page.locator(".document h1")).to_have_text(title)


def test_a_facet_list_has_more_and_is_searched_and_names_complete(page, visit, server, dated):
    at = f"/v1/indices/{dated}"
    facets = server.post(f"{at}/facets", {"size": 200})["facets"]
    visit(index=dated)
    expect(page.locator("#facets li")).to_have_count(10)
    page.get_by_role("button", name="More keyphrases").click()
    expect(page.locator("#facets li")).to_have_count(30)
    page.get_by_role("button", name="Find among the keyphrases").click()
    page.keyboard.type(facets[-1]["key"])
    expect(page.locator("#facets")).to_contain_text(facets[-1]["label"])
    places = server.post(f"{at}/facets", {"field": "places", "size": 100})["facets"]
    visit(index=dated, view="overview")
    page.locator("#q").fill(places[0]["key"][:-1])
    page.locator("#completions li", has_text=places[0]["label"]).first.click()
    expect(page.locator("#summary")).to_contain_text(f"{places[0]['count']} document")
    expect(page.locator("#fallback")).to_be_hidden()
    visit(index=dated, q="boiler zzzz")
    expect(page.locator("#fallback")).to_contain_text("any of them")


def test_a_document_shows_its_original_text_with_every_form_marked(page, visit, world):
    name = world.site.create("original")
    text = "😀 The movies are at https://example.org/x\nnow.\n\nWe like the film. A Movie is fun."
    world.site.put(name, {"1": {"title": "Our FILM club", "text": text}})
    world.rig.init(name)
    vocabulary.change(world.rig.cluster, name, Edit((Entry("merge", "movie", "film"),)), False)
    world.rig.backfill(name)
    visit(view="document", index=name, id="1")
    assert page.locator(".document article p").all_inner_texts() == text.split("\n\n")
    expect(page.locator(".document article p mark[title=film i]")).to_have_text(
        ["movies", "film", "Movie"]
    )


def test_a_view_says_that_it_is_old_and_recovers_after_a_proxys_502(page, visit, world):
    def broken(route):
        route.fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")

    def after_a_while(locator, text):
        for _ in range(100):
            page.clock.fast_forward(4000)
            page.wait_for_timeout(100)
            if text in locator.text_content():
                return
        pytest.fail(f"The page never said {text!r}.")

    name = world.site.create("moving")
    world.site.put(name, {"1": {"text": "The heat pump failed."}})
    world.rig.init(name)
    world.rig.backfill(name)
    page.clock.install()
    for view in ("overview", "document", "vocabulary", "search"):
        visit(index=name, view=view, id="1")
        page.route("**/v1/**", broken)
        after_a_while(page.locator("#outdated"), "out of date. The server answered HTTP 502")
        page.unroute("**/v1/**")
        page.clock.fast_forward(11_000)
        expect(page.locator("#outdated")).to_be_empty()
    page.route("**/v1/**", broken)
    page.locator("#q").fill("pump")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("HTTP 502")
    page.unroute("**/v1/**")
    with page.expect_response("**/contents"):
        after_a_while(page.locator("#hits"), "heat pump")
    expect(page.locator("#problem")).to_be_empty()
    world.site.put(name, {"2": {"text": "The new pump works."}})
    after_a_while(page.locator("#outdated"), "documents have changed")
    page.get_by_role("button", name="Refresh").click()
    expect(page.locator(".hit")).to_have_count(2)


def test_the_table_edits_a_theme_and_leaves_the_key_of_its_name_alone(page, visit, dated):
    visit(view="vocabulary", index=dated, tab="theme")
    counts = [int(each) for each in page.locator(".tags tbody .figure").all_inner_texts()]
    page.get_by_label("Select every row").check()
    page.get_by_role("button", name="Merge them into").click()
    page.keyboard.press("p")
    expect(page.locator("#counts td.quiet")).to_have_text(["Themes"] * len(counts))
    after = [str(sum(counts))] + ["0"] * (len(counts) - 1)
    expect(page.locator("#counts td:last-child")).to_have_text(after)
    assert all("(theme)" in each for each in page.locator("#edit-result .chip").all_inner_texts())
