"""The page in a real browser."""

import re
from itertools import combinations
from threading import Event
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from enricher import read_taxonomy
from tests.subjects.topics import CAKE, OIL, written
from tests.support.gateway import gateway, refusal, under_prefix
from tests.web.conftest import ATTACK, PHONE, SAMPLES, TOKEN, settled

TEXT = " ".join(SAMPLES[f"heating-0{n}"]["text"] for n in (1, 2, 3))


def state_of(page):
    return parse_qs(urlsplit(page.url).query)


def shown_ids(page):
    settled(page)
    return page.locator(".hit .id").all_inner_texts()


def draw(page, text):
    page.get_by_role("textbox", name="Text").fill(text)
    page.get_by_role("button", name="Draw the graph").click()
    settled(page)


def test_search_facets_and_expansion_live_in_the_url(page, visit, server, world):
    def expected(**body):
        return server.post(f"/v1/indices/{world.docs}/search", {"q": "heat", **body})

    def ids(**body):
        return [hit["id"] for hit in expected(**body)["hits"]]

    visit()
    page.locator("#q").fill("heat")
    page.get_by_role("button", name="Search").click()
    assert shown_ids(page) == ids()
    page.get_by_role("switch", name="Expand query").check()
    assert shown_ids(page) == ids(expand=True)
    page.get_by_role("button", name=re.compile(r"and \d+ more")).click()
    terms = [each["term"] for each in expected(expand=True)["expansion"]]
    expect(page.locator(".term")).to_have_text(terms)
    page.get_by_role("button", name="Next").click()
    assert shown_ids(page) == ids(expand=True, **{"from": 10})
    page.locator("#facets").get_by_role("button", name=re.compile(r"^heat pump \d")).click()
    narrowed = ids(expand=True, keyphrases=["heat pump"])
    assert shown_ids(page) == narrowed
    expect(page.locator("#related button").first).to_be_visible()
    page.reload()
    assert shown_ids(page) == narrowed
    assert state_of(page)["keyphrase"] == ["heat pump"] and "page" not in state_of(page)
    for _ in range(3):
        page.go_back()
    expect(page.get_by_role("switch", name="Expand query")).not_to_be_checked()
    assert shown_ids(page) == ids()
    page.get_by_role("button", name="Distinctive").click()
    body = {"q": "heat", "distinctive": True}
    facets = server.post(f"/v1/indices/{world.docs}/facets", body)["facets"]
    expect(page.locator("#facets span:first-child")).to_have_text([f["label"] for f in facets])


def test_clusters_group_the_hits(page, visit, server, world):
    found = server.post(f"/v1/indices/{world.docs}/search", {"size": 100, "clusters": True})
    visit(clusters=1)
    expect(page.locator(".cluster h2")).to_have_text([c["label"] for c in found["clusters"]])
    page.locator("#cluster-choice button").nth(1).click()
    ids = found["clusters"][0]["ids"]
    assert sorted(shown_ids(page)) == sorted(ids)
    expect(page.locator("#summary")).to_contain_text(f"{len(ids)} documents in the cluster")
    facet = page.locator("#facets button").nth(1)
    count = int(facet.locator(".count").inner_text())
    facet.click()
    assert len(shown_ids(page)) == count < len(ids) and set(shown_ids(page)) < set(ids)


def test_the_keyboard_alone_completes_filters_and_keeps_its_place(page, visit):
    visit()
    page.keyboard.press("/")
    page.keyboard.type("heat p")
    expect(page.locator("#completions li").first).to_contain_text("heat pump")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    settled(page)
    assert state_of(page)["keyphrase"] == ["heat pump"]
    second = page.locator("#facets button").nth(1)
    key = second.locator("span").first.inner_text()
    for _ in range(20):
        page.keyboard.press("Tab")
        if second.evaluate("node => node === document.activeElement"):
            break
    page.keyboard.press("Enter")
    settled(page)
    assert state_of(page)["keyphrase"] == ["heat pump", key]
    expect(page.locator(".facet:focus")).to_contain_text(key)


def test_keyphrases_are_marked_as_the_text_wrote_them(page, visit, world):
    visit(index=world.odd, q="plurals")
    assert {"BATTERIES", "children", "Heat-Pumps"} <= set(page.locator("mark").all_inner_texts())
    visit(index=world.odd, q="barrage")
    expect(page.locator("mark.asked")).to_have_text("tidal barrage")
    visit(index=world.odd, q="EU")
    expect(page.locator(".hit .asked")).to_have_text("EU")
    cases = [
        ("pompe à chaleur", "fr", "Les POMPES À CHALEUR d’ici", ["POMPES À CHALEUR"]),
        ("journal local", "fr", "İ des journaux locaux", ["journaux locaux"]),
        ("heat", "en", "Wheat, heating, 😀 heat's", ["heat"]),
        ("c++", "en", "In C++, not cc", ["C++"]),
        ("热泵", "zh", "空气热泵很好", ["热泵"]),
    ]
    script = """async ([key, language, text]) => {
        const { marker } = await import("./static/marks.js");
        return marker([key], language)(text).map(({ start, end }) => text.slice(start, end));
    }"""
    for *arguments, marked in cases:
        assert page.evaluate(script, arguments) == marked


def test_markup_stays_text_everywhere(page, visit, world):
    def is_harmless():
        expect(page.locator("main")).to_contain_text(ATTACK)
        planted = page.locator("main img, main script").count()
        return planted == 0 and page.evaluate("window.attacked") is None

    visit(index=world.odd, clusters=1, expand=1, q=f"wide markup {ATTACK}")
    expect(page.locator(".hit h3", has_text="Markup")).to_have_text("Markup")
    assert is_harmless()
    visit(index=world.odd, clusters=1, expand=1, q="wide markup")
    page.locator("#facets button", has_text="<img").click()
    assert shown_ids(page) == ["wide"] and is_harmless()
    visit(index=ATTACK.replace("/", ""))
    expect(page.locator("#problem")).to_contain_text("<img src=x")
    visit(view="graph")
    draw(page, f"{ATTACK} The heat pump &lt;img src=x&gt; failed.")
    expect(page.locator("svg")).to_contain_text("heat pump")
    assert page.locator("main img").count() == 0 and page.evaluate("window.attacked") is None


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 800}], ids=["phone", "desktop"])
def test_the_graph_is_legible_and_answers_the_keyboard(page, visit, server, size):
    explained = server.post("/v1/explain", {"text": TEXT})
    page.set_viewport_size(size)
    visit(view="graph")
    draw(page, TEXT)
    assert "text" not in state_of(page)
    page.reload()
    phrases = [each["label"] for each in explained["keyphrases"]]
    expect(page.locator("#keyphrases button span:first-child")).to_have_text(phrases)
    boxes = page.locator(".topic text").evaluate_all(
        "all => all.map(n => n.getBoundingClientRect())"
    )
    assert len(boxes) >= 10 and page.locator("svg line").count() >= len(boxes)
    assert all(box["left"] >= 0 and box["right"] <= size["width"] for box in boxes)
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])
    page.get_by_role("button", name="Use an example").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#keyphrases li:first-child .why")).to_be_in_viewport(ratio=1)
    for each in explained["keyphrases"]:
        expect(page.locator(".topic text", has_text=each["label"][:20]).first).to_be_attached()
    for _ in phrases:
        page.keyboard.press("Tab")
    for _ in range(12):
        page.keyboard.press("ArrowRight")
        node, caption = (
            page.locator(each).bounding_box() for each in (".topic:focus", "figcaption")
        )
        assert node["y"] + node["height"] <= caption["y"] + 3
    page.locator(".topic").first.focus()
    focused = page.locator(".topic:focus").get_attribute("aria-label")
    page.set_viewport_size(size | {"width": size["width"] + 20})
    expect(page.locator(".topic.active:focus")).to_have_attribute("aria-label", focused)


def test_every_view_fits_a_phone(page, visit, world):
    page.set_viewport_size(PHONE)
    wide = {"index": world.odd, "keyphrase": "w" * 150, "q": "wide", "expand": 1}
    opened = {"view": "document", "index": world.odd, "id": "wide"}
    for state in (
        {"clusters": 1},
        wide,
        opened,
        {"view": "overview", "index": world.odd},
        {"view": "vocabulary", "index": world.odd},
        {"view": "graph"},
        {"view": "status"},
        {"index": "n" * 150},
    ):
        visit(**state)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    visit()
    expect(page.locator("#facets")).to_be_hidden()
    page.locator("#side summary").click()
    page.locator("#facets button").first.click()
    expect(page.locator("#filters .filter")).to_have_count(1)


def test_status_shows_coverage_and_follows_it(page, visit, world, trouble):
    name = world.site.create("half", mappings={"properties": {"text": {"type": "text"}}})
    world.site.put(name, {"1": {"text": "The heat pump failed."}})
    world.rig.init(name)
    page.clock.install()
    visit()
    page.get_by_role("link", name="Status").click()
    card = page.locator(".status", has_text=name)
    expect(card.locator("dd")).to_have_text(["1", "0", "1", "0", "–"])
    world.rig.backfill(name)
    world.site.put(name, {"2": {"text": "Sea walls were raised."}})
    page.clock.fast_forward(6000)
    expect(card.locator("strong")).to_have_text("50%")
    expect(card).to_contain_text("No watcher")
    card.locator("h2").select_text()
    world.rig.backfill(name)
    with page.expect_response("**/v1/status"):
        page.clock.fast_forward(6000)
    trouble.append(lambda: refusal(503, "unavailable", "no master"))
    page.clock.resume()
    expect(page.get_by_role("alert").filter(has_text="out of date")).to_be_visible()
    assert page.evaluate("String(getSelection())").strip() == name


def test_empty_and_failed_searches_say_what_to_do(page, visit, trouble):
    visit(q="zzzz")
    expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
    trouble.append(lambda: refusal(503, "unavailable", "no master"))
    page.get_by_role("button", name="Show everything").click()
    expect(page.locator("#problem")).to_contain_text("The cluster is unavailable")
    expect(page.locator("#found")).to_be_hidden()
    trouble.clear()
    expect(page.locator(".hit")).to_have_count(10)
    expect(page.locator("#problem")).to_be_empty()
    visit(view="graph")
    draw(page, "1 2 3")
    expect(page.get_by_role("heading", name="No topics were found")).to_be_visible()


def test_the_page_works_under_a_path_prefix(page, server, world):
    with gateway(server.url, under_prefix("/tags")) as front:
        page.goto(f"{front.url}/tags/?index={world.docs}&view=search")
        page.get_by_role("button", name="Next").click()
        assert len(shown_ids(page)) == 10 and urlsplit(page.url).path == "/tags/"


def test_the_token_is_asked_for_once_and_stays_out_of_the_url(page, guarded):
    page.goto(guarded.url)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.locator("#token").fill("refused")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("That token is wrong")
    page.get_by_role("button", name="Cancel").click()
    assert page.evaluate("sessionStorage.length") == 0
    page.get_by_role("button", name="Try again").click()
    for token in ("wrong", TOKEN):
        expect(page.locator("#token")).to_be_focused()
        page.keyboard.type(token)
        page.keyboard.press("Enter")
        if token != TOKEN:
            expect(page.get_by_role("dialog")).to_contain_text("That token is wrong")
    expect(page.locator("#problem")).to_contain_text("No cluster is set")
    page.get_by_role("button", name="Draw a text’s topic graph").click()
    page.reload()
    page.get_by_role("button", name="Use an example").click()
    expect(page.locator("svg")).to_contain_text("salt marsh")
    assert TOKEN not in page.url


def test_a_hit_opens_as_a_document_with_its_own_link(page, visit, world):
    visit(index=world.odd, q="walls")
    expect(page.locator(".hit p")).to_have_text("Sea walls stand. More on sea walls.")
    page.get_by_role("link", name="Sea walls stand.").click()
    page.reload()
    expect(page.locator(".document article p mark")).to_have_text(["Sea walls", "sea walls"])
    expect(page.locator(".reasons li").first).to_contain_text("It occurs 2 times")
    expect(page.locator(".fields a")).to_have_attribute("href", "https://example.org/a?b=1")
    expect(page.locator(".fields")).to_contain_text(f"by.name{ATTACK}")
    page.locator(".reasons button").first.click()
    assert shown_ids(page) == ["untitled/1"]
    visit(view="document", id="absent")
    expect(page.locator("#problem")).to_contain_text("no document 'absent'")


def test_added_hits_and_the_words_that_added_them_are_marked(page, visit, server, world):
    found = server.post(f"/v1/indices/{world.docs}/search", {"q": "boiler", "expand": True})
    visit(q="boiler", expand=1)
    added = page.locator(".hit", has_text="Added by expansion")
    expect(added.locator(".id")).to_have_text([h["id"] for h in found["hits"] if h["added"]])
    expect(added.first.locator(".added").first).to_be_visible()
    assert "boiler" not in page.locator(".term").all_inner_texts()


def test_the_link_the_scroll_the_cross_and_a_double_click(page, server, world):
    page.goto(f"{server.url}/?view=search")
    settled(page)
    assert state_of(page)["index"]
    page.locator("#index").select_option(world.docs)
    settled(page)
    last = page.locator(".hit .chip").last
    last.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    last.dblclick(delay=100)
    settled(page)
    assert len(state_of(page)["keyphrase"]) == 1 and page.evaluate("scrollY") == 0 < place
    page.go_back()
    expect(page.locator(".hit")).to_have_count(10)
    assert page.evaluate("scrollY") == place
    page.locator("#q").fill("zzzz")
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_have_count(0)
    box = page.locator("#q").bounding_box()
    page.locator("#q").click(position={"x": box["width"] - 20, "y": box["height"] / 2})
    expect(page.locator(".hit")).to_have_count(10)


def test_the_graph_follows_an_index_or_a_method_and_keeps_what_was_typed(page, visit, world):
    name = world.site.create("three")
    world.rig.init(name, options={"top": 3, "method": "topicrank"})
    visit(view="graph", index=name)
    box = page.get_by_role("textbox", name="Text")
    box.fill(TEXT)
    for each in ("Status", "Topic graph"):
        page.get_by_role("link", name=each).click()
    page.get_by_role("button", name="Use an example").click()
    draw(page, box.input_value().replace("Coastal", "Seaside"))
    page.get_by_role("button", name="Use an example").click()
    page.reload()
    page.get_by_role("button", name="Back to my text").click()
    expect(box).to_have_value(TEXT)
    expect(page.locator("#graph-summary")).to_contain_text("3 keyphrases by topicrank.")
    page.locator("#top").fill("4")
    page.locator("#method").select_option("tfidf")
    expect(page.locator("#graph-summary")).to_contain_text("4 keyphrases by tfidf.")
    expect(page.locator("#keyphrases li")).to_have_count(4)


def test_a_hung_cluster_is_said_to_be_slow(page, server, world, trouble):
    woken = Event()
    trouble.append(lambda: woken.wait(20) and refusal(503, "unavailable", "no master"))
    page.goto(f"{server.url}/?view=status")
    expect(page.locator("#waiting")).to_contain_text("Still waiting")
    trouble.clear()
    woken.set()
    expect(page.locator(".status").first).to_be_visible()


def test_subjects_show_as_a_tree_with_counts_and_names_as_facets(page, visit, world, tmp_path):
    name = world.site.create("topics")
    world.site.put(name, {"oil": OIL, "cake": CAKE})
    taxonomy = read_taxonomy(written(tmp_path))
    world.rig.init(name, options={"entities": True, "taxonomy": taxonomy, "encoder": "none"})
    world.rig.backfill(name)
    world.site.ask("POST", f"/{name}/_refresh")
    visit(index=name)
    expect(page.locator("#subjects .facet")).to_have_text(["Economy 1", "Petroleum 1"])
    page.get_by_role("button", name="Narrower than Economy").click()
    page.get_by_role("button", name="Energy price 1").click()
    assert shown_ids(page) == ["oil"]
    page.locator("#people").get_by_role("button", name="Tony Blair 1").click()
    page.reload()
    expect(page.locator("#filters .filter")).to_have_text(["Energy price×", "Tony Blair×"])
    page.get_by_role("link", name="Oil prices jump").click()
    expect(page.locator(".document aside")).to_contain_text("3 times, first as “Oil prices”")
    page.locator(".document aside").get_by_title("place").click()
    assert shown_ids(page) == ["oil"] and state_of(page)["filter"] == ["places:london"]
