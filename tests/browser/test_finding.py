"""A reader finds things: by the menus, by search, in the appendix and in a figure."""

import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def chapter(book, site):
    """The address of the first chapter that has an appendix."""
    pages = sorted((book / "html/notebooks").glob("*.html"))
    found = next(path for path in pages if '<details class="fb-appendix">' in path.read_text(encoding="utf-8"))
    return f"{site}notebooks/{found.name}"


def search(page, words):
    page.locator(".search-button__button:visible").last.click()
    page.locator("input[type=search]:visible").fill(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html*")


def test_the_menu_leads_to_a_page(page, site, book):
    page.goto(site + "book/index.html")
    if page.viewport_size["width"] < 500:
        page.locator(".primary-toggle:visible").first.click()
    page.locator(".bd-sidebar-primary a:visible", has_text="Glossary").click()
    expect(page.locator("article h1")).to_contain_text("Glossary")


def test_the_contents_drawer_closes_after_a_choice(phone, site):
    phone.goto(site + "book/verdicts.html")
    phone.locator(".secondary-toggle:visible").first.click()
    link = phone.locator("dialog[open] .toc-h2 > a").last
    section = link.get_attribute("href")
    link.click()
    expect(phone.locator("dialog[open]")).to_have_count(0)
    expect(phone.locator(f"{section} > h2")).to_be_in_viewport()


def test_a_search_hit_opens_at_a_marked_match(page, site):
    page.goto(site + "book/index.html")
    search(page, "Youdens")  # found by its stem
    page.locator("#search-results a[href$='glossary.html']").click()
    expect(page.locator("article .highlighted").first).to_be_in_viewport()


def test_search_finds_every_word_of_a_table(desk, site, chapter):
    desk.goto(chapter)
    cells = " ".join(desk.locator(".fb th, .fb td").all_text_contents())
    words = sorted(set(re.findall(r"\b[a-z]{5,}\b", cells.lower())))
    desk.goto(site + "search.html")
    desk.wait_for_function("Search.hasIndex()")
    script = """([words, page]) => words.filter(word => !stopwords.includes(word)).filter(word => {
        const stem = new Stemmer().stemWord(word);
        const {terms, titleterms, docnames} = Search._index;
        return ![terms[stem], titleterms[stem], terms[word]].flat().includes(docnames.indexOf(page));
    })"""
    assert words
    assert not desk.evaluate(script, [words, chapter.removeprefix(site).removesuffix(".html")])


def test_the_appendix_is_folded_until_a_link_leads_into_it(page, chapter):
    page.goto(chapter)
    figure = page.locator(".fb-appendix figure").last
    expect(figure).to_be_hidden()
    assert (
        page.locator("xpath=//details[@class='fb-appendix']/following::*[contains(@class, 'cell_input')]").count() == 0
    )
    anchor = figure.get_attribute("id")
    page.goto("about:blank")
    page.goto(f"{chapter}#{anchor}")
    expect(figure.locator("figcaption")).to_be_in_viewport()


def test_a_search_hit_opens_the_appendix(page, chapter):
    page.goto(chapter)
    before = page.locator("article").text_content().lower().partition("show the appendix")[0]
    cells = " ".join(page.locator(".fb-appendix th").all_text_contents()).lower()
    search(page, next(word for word in re.findall(r"\b[a-z]{6,}\b", cells) if word[:4] not in before))
    page.locator(f"#search-results a[href*='{chapter.rpartition('/')[2]}']").first.click()
    expect(page.locator(".fb-appendix .highlighted").first).to_be_in_viewport()


def test_marking_matches_spares_the_style_sheet(desk, chapter):
    desk.goto(chapter + "?highlight=table")
    expect(desk.locator("article .highlighted").first).to_be_attached()
    assert desk.locator("style .highlighted").count() == 0


def test_a_figure_can_be_enlarged_and_put_back(page, chapter):
    page.goto(chapter)
    panel = page.locator(".fb-panel").first
    image = panel.locator("img")
    small = image.bounding_box()["width"]
    panel.click()
    assert image.bounding_box()["width"] > 1.2 * small
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    panel.click()
    assert image.bounding_box()["width"] == small
