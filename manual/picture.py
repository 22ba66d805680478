"""Takes the README's picture, at the address that the README gives."""

import re
import shutil

from playwright.sync_api import expect, sync_playwright

from manual import DOCS, ROOT


def take_picture(page_url: str) -> None:
    (state,) = re.findall(r"127\.0\.0\.1:8000(/\?[^>]*)>", (ROOT / "README.md").read_text())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1180, "height": 810})
        page.goto(page_url + state)
        expect(page.locator(".hit").first).to_be_visible(timeout=30_000)
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        for subject in ("Transport", "Railways"):
            page.get_by_label(f"Narrower than {subject}").click()
        page.mouse.move(0, 0)
        page.screenshot(path=DOCS / "page.png")
