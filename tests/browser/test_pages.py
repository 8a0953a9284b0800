"""Every page of the built book, on a desk, on a phone and on paper."""

import csv
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect


def test_a_page_is_whole(page, site, book, name):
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
        if urlsplit(link).netloc == urlsplit(site).netloc:
            assert link.startswith(site), link
            address = urlsplit(link.removeprefix(site))
            target = book / "html" / unquote(address.path)
            fragment = unquote(address.fragment)
            assert target.is_file(), link
            assert not fragment or f'id="{fragment}"' in target.read_text(encoding="utf-8"), link
    assert page.locator("figure:has(td .fb-good, td .fb-bad):not(:has(.fb-key a))").count() == 0
    if name.startswith("notebooks"):
        assert page.locator("a[href$='.ipynb']").count() == 1
    page.screenshot(path=book / "screenshots" / f"{Path(name).stem}-{page.viewport_size['width']}.png")


def test_tables_and_panels_fit_a_desk_a_phone_and_paper(desk, site, name, assert_fits):
    desk.goto(site + name)
    assert_fits(desk)


@pytest.mark.parametrize(("file", "column"), [("results.csv", "verdict"), ("claims.csv", "fair_test")])
def test_the_front_page_offers_the_numbers(desk, site, file, column):
    desk.goto(site + "book/index.html")
    with desk.expect_download() as download:
        desk.locator(f"article a[href$='{file}']").first.click()
    lines = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    assert any(line[column] for line in lines)


def test_every_claim_leads_to_its_evidence(desk, site):
    desk.goto(site + "book/index.html")
    links = desk.locator(".fb-claims a").evaluate_all("links => links.map(link => link.href)")
    assert links
    for link in sorted(set(links)):
        desk.goto(link)
        expect(desk.locator(f"[id='{unquote(urlsplit(link).fragment)}'] figcaption")).to_be_in_viewport()
