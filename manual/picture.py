"""Takes the README's picture, which is the overview of its demo."""

import shutil

from playwright.sync_api import expect, sync_playwright

from manual import DOCS


def take_picture(page_url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1180, "height": 810})
        page.goto(page_url)
        expect(page.locator("#commonest canvas").first).to_be_visible(timeout=30_000)
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        first_charts = page.locator("#commonest .panel").first.bounding_box()
        assert first_charts
        height = round(first_charts["y"] + first_charts["height"]) + 8
        page.set_viewport_size({"width": 1180, "height": height})
        page.screenshot(path=DOCS / "page.png")
