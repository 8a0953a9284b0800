"""Open every page of the book in `BOOK`, with everything but its own server blocked."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

BOOK = Path(os.environ.get("BOOK", "_build"))
PAGES = sorted(
    path.relative_to(BOOK / "html").as_posix()
    for part in ("book", "notebooks")
    for path in (BOOK / "html" / part).glob("*.html")
)
SCREENS = {"wide": (1400, "light"), "phone": (375, "dark")}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    assert PAGES, "build the book first"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=BOOK / "html")) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(params=SCREENS)
def page(request, browser, site):
    width, scheme = SCREENS[request.param]
    with browser.new_context(viewport={"width": width, "height": 900}, color_scheme=scheme) as context:
        page, faults = context.new_page(), []
        page.route(
            lambda url: not url.startswith(site), lambda route: (faults.append(route.request.url), route.abort())
        )
        page.on(
            "console",
            lambda message: (
                message.type == "error" and "favicon" not in message.location["url"] and faults.append(message.text)
            ),
        )
        page.on("pageerror", lambda error: faults.append(error))
        yield page
        assert not faults


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole(page, site, name):
    page.goto(site + name)
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    assert page.locator("mjx-merror").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt.length > 10)")
    text = page.locator("article").text_content()
    assert not [
        sign
        for sign in ("Traceback", "Warning:", str(Path.home()), "<pandas", "dtype:")
        if sign in text and name != "book/reference.html"
    ]

    for link in set(page.evaluate("[...document.links].map(link => link.href)")):
        if link.startswith(site):
            target, fragment = BOOK / "html" / unquote(urlsplit(link).path[1:]), unquote(urlsplit(link).fragment)
            assert target.is_file(), link
            assert not fragment or f'id="{fragment}"' in target.read_text(encoding="utf-8"), link
    if name.startswith("notebooks"):
        assert page.locator("a[href$='.ipynb']").count() == 1
    page.screenshot(path=BOOK / "screenshots" / f"{Path(name).stem}-{page.viewport_size['width']}.png")


def test_the_menu_leads_to_a_page(page, site):
    page.goto(site + "book/index.html")
    if page.viewport_size["width"] < 500:
        page.locator(".primary-toggle:visible").first.click()
    else:
        page.locator("article .fb").first.screenshot(path=BOOK / "screenshots/scoreboard.png")
    page.locator(".bd-sidebar-primary a:visible", has_text="Glossary").click()
    expect(page.locator("article h1")).to_contain_text("Glossary")


def test_search_finds_a_term(page, site):
    page.goto(site + "book/index.html")
    page.locator(".search-button__button:visible").last.click()
    page.locator("input[type=search]:visible").fill("Youden")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a", has_text="Glossary").first).to_be_visible()
