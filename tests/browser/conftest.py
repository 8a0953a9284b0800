"""Serve what is published of the book in `BOOK`, under a sub-path as GitHub Pages does, and block everything else."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

BOOK = Path(os.environ.get("BOOK", "_build"))
PAGES = sorted(
    path.relative_to(BOOK / "html").as_posix()
    for part in ("book", "notebooks")
    for path in (BOOK / "html" / part).glob("*.html")
)
SUB_PATH = "/a-project/"
SCREENS = {"desk": (1280, "light"), "phone": (390, "dark")}
PAPER_WIDTH = 718  # A4 less its margins

# Each script gives the start of every table or figure that is at fault.
TOO_WIDE = """() => [...document.querySelectorAll("table")].filter(table => {
    const room = Math.min(table.parentElement.clientWidth, innerWidth - table.getBoundingClientRect().left);
    return table.scrollWidth > room + 1;
}).map(table => table.textContent.slice(0, 100))"""
LABELS_LOST = """() => [...document.querySelectorAll(".fb-scroll, table.table")].filter(swiped => {
    swiped.scrollLeft = swiped.scrollWidth;
    const label = swiped.querySelector("tbody tr > :first-child")?.getBoundingClientRect();
    const frame = swiped.getBoundingClientRect();
    return swiped.scrollLeft > 0 && (label.left < frame.left - 1 || label.width > 0.6 * frame.width);
}).map(swiped => swiped.textContent.slice(0, 100))"""
STACKED = """() => [...document.querySelectorAll(".fb-panel:nth-child(2)")]
    .filter(panel => panel.offsetTop !== panel.previousElementSibling.offsetTop)
    .map(panel => panel.querySelector("img").alt)"""
HIDDEN = """() => [...document.querySelectorAll(".fb table, .fb img")]
    .filter(part => !part.checkVisibility()).map(part => part.outerHTML.slice(0, 100))"""


class Published(SimpleHTTPRequestHandler):
    def send_head(self):
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path.replace(SUB_PATH, "/", 1)
        return super().send_head()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def book():
    assert PAGES, "build the book first"
    return BOOK


@pytest.fixture(params=PAGES)
def name(request):
    return request.param


@pytest.fixture(scope="session")
def site(book):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Published, directory=book / "html")) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "install Chromium, or name it in CHROMIUM"
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def opened(browser, site, screen):
    width, scheme = SCREENS[screen]
    with browser.new_context(viewport={"width": width, "height": 900}, color_scheme=scheme) as context:
        page = context.new_page()
        faults = []

        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        def note(message):
            if message.type == "error" and "favicon" not in message.location["url"]:
                faults.append(message.text)

        page.route(lambda url: not url.startswith(site), refuse)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error))
        yield page
        assert not faults


@pytest.fixture(params=SCREENS)
def page(request, browser, site):
    with opened(browser, site, request.param) as page:
        yield page


@pytest.fixture
def desk(browser, site):
    with opened(browser, site, "desk") as page:
        yield page


@pytest.fixture
def phone(browser, site):
    with opened(browser, site, "phone") as page:
        yield page


@pytest.fixture
def assert_fits():
    """Take a page that is open on a desk to paper, back to the desk with its folds open, and then to a phone."""

    def check(page):
        desk = page.viewport_size
        page.emulate_media(media="print")
        page.set_viewport_size({"width": PAPER_WIDTH, "height": 900})
        assert not page.evaluate(HIDDEN)
        assert not page.evaluate(TOO_WIDE)
        for answer in page.locator("summary:text-is('Show the answer') ~ *").all():
            assert not answer.evaluate("answer => answer.checkVisibility()")

        page.emulate_media(media="screen")
        page.set_viewport_size(desk)
        page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        page.evaluate("document.getAnimations().forEach(animation => animation.finish())")
        assert not page.evaluate(TOO_WIDE)
        assert not page.evaluate(STACKED)

        page.set_viewport_size({"width": SCREENS["phone"][0], "height": 900})
        page.evaluate("document.getAnimations().forEach(animation => animation.finish())")
        assert not page.evaluate(LABELS_LOST)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
