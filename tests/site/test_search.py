"""The search page, as a reader uses it."""

import re
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.site import audit
from tests.site.built import PAGES, parse
from tests.site.key_terms import KEY_TERMS
from tests.site.seen import wait_until_shown
from tools.browser import visit

FOUND = "text => search(text, SECTIONS).sections.map((section) => section.url)"
API = "book/reference/api.html#lecture_code."


@pytest.fixture(scope="module")
def searcher(browser, site):
    """One search page for the tests of ranking, which would otherwise load it for every query."""
    with browser.new_context() as context:
        tab = context.new_page()
        visit(tab, f"{site.as_uri()}/search.html")
        yield tab


def first_chapter(searcher, text):
    return next(url for url in searcher.evaluate(FOUND, text) if re.match(r"book/part\d/", url))


def look_up(tab, home, text):
    visit(tab, f"{home}/search.html?{urlencode({'q': text})}")


@pytest.mark.parametrize(("term", "place"), KEY_TERMS.items())
def test_the_first_chapter_found_for_a_key_term_is_the_section_that_teaches_it(
    searcher, site, term, place
):
    found = urlsplit(first_chapter(searcher, term))
    page, anchor = place.split("#")
    assert found.path.endswith(page)
    section = parse(site / found.path).find(id=anchor)
    assert found.fragment in [anchor, *(part["id"] for part in section.select("section"))]


@pytest.mark.parametrize(
    ("usual", "others"),
    [
        ("g-prior", ["g prior", "gprior", "G-Priors"]),
        ("R-hat", ["rhat", "r_hat", r"\hat R"]),
        ("sigma2", ["σ²", "sigma^2", r"$\sigma^2$"]),
        ("credible interval", ["What are credible intervals?"]),
        ("standardised residual", ["standardized residuals"]),
        ("effective sample size", ["ESS"]),
        ("autocorrelation", ["autocorr"]),
        ("warm-up", ["warmup", "burn-in"]),
    ],
)
def test_other_ways_to_type_a_term_lead_to_the_same_section(searcher, usual, others):
    expected = first_chapter(searcher, usual)
    assert {text: first_chapter(searcher, text) for text in others} == dict.fromkeys(
        others, expected
    )


@pytest.mark.parametrize(
    ("name", "objects"),
    [
        ("predict", {"Posterior.predict", "ModelAverage.predict"}),
        ("lc.fit", {"fit"}),
        ("Posterior.predict", {"Posterior.predict"}),
        ("from_formula", {"LinearModel.from_formula"}),
    ],
)
def test_a_name_in_the_package_leads_to_its_entry(searcher, name, objects):
    found = searcher.evaluate(FOUND, name)[: len(objects)]
    assert set(found) == {API + each for each in objects}


def test_an_exercise_is_found_but_never_before_the_best_chapter(searcher):
    """The query is the very title of an exercise, whose words the chapters only mention."""
    found = searcher.evaluate(FOUND, "A prior is extra data")
    first, second, *_ = (url for url in found if url.startswith(("book/part", "exercises/")))
    assert first.startswith("book/part")
    assert second.startswith("exercises/set2.html#a-prior-is-extra-data")


def test_every_page_is_searched_and_every_result_has_its_anchor(searcher, site):
    urls = [urlsplit(url) for url in searcher.evaluate("SECTIONS.map((section) => section.url)")]
    assert {url.path for url in urls} == {f"{page}.html" for page in PAGES}
    for page in PAGES:
        anchors = set(re.findall(r' id="([^"]+)"', (site / f"{page}.html").read_text("utf-8")))
        assert {url.fragment for url in urls if url.path == f"{page}.html"} <= anchors


def test_no_excerpt_can_show_tex_or_a_wrong_answer(searcher, site):
    pieces = searcher.evaluate(
        "SECTIONS.flatMap(({ heading, prose }) => [heading, ...prose].flat())"
        ".filter((piece) => typeof piece === 'string').join('\\n')"
    )
    assert not re.findall(r".{0,20}[$\\].{0,20}", pieces)
    assert "Not quite." in parse(site / "book/part1/05-gibbs.html").get_text()
    assert "Not quite." not in pieces


def test_only_the_search_page_loads_the_search(site):
    loaders = [
        page
        for page in [*PAGES, "search"]
        if parse(site / f"{page}.html").select(
            "[src*='_static/search/'], [href*='_static/search/']"
        )
    ]
    assert loaders == ["search"]


def test_results_are_readable_from_disk_and_have_no_fault(tab, site):
    problems = audit.watch(tab, site.as_uri())
    look_up(tab, site.as_uri(), "ridge")
    results = tab.locator("#search-results > li")
    expect(results.first.locator(".excerpt mark").first).to_have_text(re.compile("[Rr]idge"))
    expect(results.locator("mjx-container").first).to_be_visible()
    shown = results.count()
    tab.get_by_role("button", name="Show more").press("Enter")
    expect(results.nth(shown).get_by_role("link")).to_be_focused()
    expect(results.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    problems += audit.inspect(tab)
    assert not problems, "\n".join(problems)


def test_a_result_lands_on_its_section_on_a_phone(tab, served):
    tab.set_viewport_size(audit.PHONE)
    look_up(tab, served, "R-hat")
    tab.locator("#search-results a").first.click()
    tab.wait_for_url(f"**/{KEY_TERMS['R-hat']}")
    tab.wait_for_selector("html[data-ready]", state="attached")
    wait_until_shown(tab, "#do-the-chains-agree > h3")


def test_a_query_stays_text_and_is_told_when_little_matches(tab, served):
    text = r'<b>ridge</b> & "qqq" \(x^2\)'
    look_up(tab, served, text)
    status = tab.locator("#search-status")
    expect(status).to_have_text(f"No section has every word of “{text}”. These have some.")
    expect(status.locator("*")).to_have_count(0)
    field = tab.locator(".bd-search-container input")
    expect(field).to_have_value(text)
    field.fill("qqq")
    field.press("Enter")
    expect(status).to_contain_text("Nothing matches “qqq”")
    expect(tab.locator("#search-results > li")).to_have_count(0)
