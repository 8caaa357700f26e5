import re

import pytest
from playwright.sync_api import expect

from tests.site import audit
from tests.site.built import PAGES, pages_with, parse
from tests.site.seen import wait_until_shown
from tools.browser import visit

LOADED = "image => image.decode().then(() => image.currentSrc)"


@pytest.fixture(params=["server", "disk"])
def home(request, site, served, tab):
    """The site's address. The test fails if the browser meets a problem on the way."""
    address = served if request.param == "server" else site.as_uri()
    problems = audit.watch(tab, address)
    yield address
    assert not problems


def test_the_top_address_leads_to_the_front_page(tab, home):
    tab.goto(f"{home}/index.html", wait_until="commit")
    tab.wait_for_url(f"{home}/{PAGES[0]}.html")
    expect(tab.locator("article h1")).to_be_visible()


def test_search_finds_a_chapter(tab, home):
    visit(tab, f"{home}/{PAGES[0]}.html")
    tab.locator(".search-button-field:visible").click()
    tab.keyboard.type("linear model")
    tab.keyboard.press("Enter")
    tab.locator("#search-results a[href*='01-linear-model']").first.click()
    tab.wait_for_url(re.compile("01-linear-model"))


def test_the_menu_opens_on_a_phone(tab, home):
    tab.set_viewport_size(audit.PHONE)
    visit(tab, f"{home}/{PAGES[0]}.html")
    link = tab.locator("nav.bd-links a[href*='05-gibbs']")
    expect(link).not_to_be_in_viewport()
    tab.get_by_role("button", name="Contents of the book").click()
    link.click()
    tab.wait_for_url(re.compile("05-gibbs"))


def choose_from_drawer(tab, drawer, link, by):
    """Open a drawer of contents, and follow a link in it."""
    button = tab.get_by_role("button", name=drawer)
    for control in (button, tab.locator("dialog[open]").locator(link)):
        if by == "keyboard":
            control.press("Enter")
        else:
            control.click()
    expect(tab.locator("dialog[open]")).to_have_count(0)


@pytest.mark.parametrize(
    ("home", "by"), [("server", "finger"), ("disk", "keyboard")], indirect=["home"]
)
def test_choosing_from_contents_on_a_phone_closes_the_drawer_and_shows_the_choice(tab, home, by):
    tab.set_viewport_size(audit.PHONE)
    visit(tab, f"{home}/book/notation.html")
    choose_from_drawer(tab, "Contents of this page", "a[href='#priors-and-posteriors']", by)
    wait_until_shown(tab, "#priors-and-posteriors > h2")
    tab.keyboard.press("Tab")
    expect(tab.locator("#priors-and-posteriors :focus")).to_have_count(1)

    choose_from_drawer(tab, "Contents of the book", "a.current", by)
    wait_until_shown(tab, "article h1")


@pytest.mark.parametrize(("home", "width"), [("server", 1280), ("disk", 390)], indirect=["home"])
def test_every_slider_steps_through_its_frames_by_keyboard(tab, home, site, width):
    tab.set_viewport_size({"width": width, "height": 900})
    for page in pages_with(site, ".slider"):
        visit(tab, f"{home}/{page}.html")
        for slider in tab.locator(".slider").all():
            expect(slider.locator(".predict")).to_be_visible()
            expect(slider.locator(".sd-summary-content")).to_be_hidden()
            control, views, readouts = slider.get_by_role("slider"), set(), set()
            control.press("Home")
            count = int(control.get_attribute("max")) + 1
            for _ in range(count):
                views.add(slider.locator("img").evaluate(LOADED))
                readouts.add(control.get_attribute("aria-valuetext"))
                tab.keyboard.press("ArrowRight")
            assert len(views) == len(readouts) == count, page
            expect(slider.locator("output")).to_have_text(control.get_attribute("aria-valuetext"))


def test_every_answer_gives_its_reason_at_once(tab, served, site):
    for page in pages_with(site, ".question"):
        visit(tab, f"{served}/{page}.html")
        reasons = tab.locator(".answer .reason:visible")
        expect(reasons).to_have_count(0)
        first, *others = tab.locator(".answer > button").all()
        first.click()
        expect(reasons).to_have_count(1)
        for button in others:
            button.press("Enter")
        expect(reasons).to_have_count(1 + len(others))
        for question in parse(site / f"{page}.html").select(".question"):
            verdicts = [reason.strong.get_text() for reason in question.select(".reason")]
            assert verdicts.count("Right.") == 1


def test_a_slider_prints_as_a_still_with_its_explanation(tab, served, site):
    tab.emulate_media(color_scheme="dark")
    visit(tab, f"{served}/{pages_with(site, '.slider')[0]}.html")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    tab.emulate_media(media="print")
    slider = tab.locator(".slider").first
    expect(slider.locator("input")).to_be_hidden()
    for part in ("img", "output", ".sd-summary-content"):
        expect(slider.locator(part)).to_be_visible()
    expect(slider.locator("img")).to_have_css("filter", "none")
