"""The lecture slides, as `make book` wrote them."""

import re
import subprocess
import sys

import pytest

from tests.site import audit
from tests.site.built import parse
from tools.browser import visit
from tools.contents import ROOT

CLASSES = ["first-class", "second-class"]
DECKS = ["index", *CLASSES]

# Visits each slide with all its steps shown.
FAULTS = r"""async () => {
    const found = [];
    for (const slide of Reveal.getSlides()) {
        const { h, v } = Reveal.getIndices(slide);
        Reveal.slide(h, v, Infinity);
        const title = slide.firstElementChild.textContent;
        const report = (fault) => found.push(`${fault} on "${title}"`);
        for (const image of slide.querySelectorAll("img")) {
            await image.decode().catch(() => report(`missing image ${image.src}`));
            if (image.offsetHeight < 300) report("squeezed image");
        }
        for (const maths of slide.querySelectorAll(".math")) {
            const failed = maths.querySelector("[data-mjx-error], [data-mml-node=mtext][fill=red]");
            if (failed || !maths.querySelector("mjx-container")) report("broken maths");
        }
        if (/\$|\\[a-z]|\{[{.]|:::/.test(slide.innerText)) report("raw markup");

        const edge = slide.getBoundingClientRect();
        const margin = 30 * Reveal.getScale();
        for (const part of slide.querySelectorAll("h1, h2, h3, p, li, table, img, svg")) {
            const box = part.getBoundingClientRect();
            const room = [
                box.top - edge.top, edge.bottom - box.bottom,
                box.left - edge.left, edge.right - box.right,
            ];
            if (box.width && Math.min(...room) < margin) report(`overflow of ${part.tagName}`);
        }
    }
    return found;
}"""


def open_slide(tab, title):
    tab.evaluate(
        """(title) => {
            const slide = Reveal.getSlides().find((s) => s.firstElementChild.textContent == title);
            const { h, v } = Reveal.getIndices(slide);
            Reveal.slide(h, v, -1);
        }""",
        title,
    )
    return tab.locator("section.present > section.present")


def shown(parts):
    return parts.evaluate_all(
        """async (parts) => {
            await Promise.allSettled(document.getAnimations()
                .filter((each) => each instanceof CSSTransition).map((each) => each.finished));
            return parts.map((part) => getComputedStyle(part).visibility == "visible");
        }"""
    )


@pytest.mark.parametrize("deck", DECKS)
def test_no_slide_has_a_fault(tab, served, deck):
    problems = audit.watch(tab, served)
    visit(tab, f"{served}/slides/{deck}.html")
    problems += tab.evaluate(FAULTS)
    assert not problems, "\n".join(problems)


def test_each_kind_of_fault_is_found(tab, served):
    faults = r"""<h3>Faulty</h3> <img src="none.svg" alt=""> <p>$x$</p>
        <span class="math">\(\nosuchcommand\)</span> <p style="min-height: 900px">Tall</p>"""

    def spoil(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("<h3>Sources</h3>", faults))

    tab.route("**/second-class.html", spoil)
    visit(tab, f"{served}/slides/second-class.html")
    found = "\n".join(tab.evaluate(FAULTS))
    for kind in ("missing image", "broken maths", "raw markup", "overflow of P"):
        assert kind in found


def test_from_disk_a_key_fills_one_blank_at_a_time(tab, site):
    problems = audit.watch(tab, site.as_uri())
    visit(tab, (site / "slides/first-class.html").as_uri())
    slide = open_slide(tab, "The posterior of β")
    steps = slide.locator(".fragment")
    assert slide.locator("svg .blank .fragment").count() == 2
    assert shown(steps) == [False, False, False]
    for key, expected in [
        ("Space", [True, False, False]),
        ("ArrowRight", [True, True, False]),
        ("ArrowLeft", [True, False, False]),
    ]:
        tab.keyboard.press(key)
        assert shown(steps) == expected
    assert not problems


def test_a_slider_becomes_steps_through_its_frames(tab, served):
    visit(tab, f"{served}/slides/first-class.html")
    frames = open_slide(tab, "One draw at a time").locator(".frame")
    assert shown(frames)[:3] == [True, False, False]
    tab.keyboard.press("Space")
    assert shown(frames)[:3] == [True, True, False]
    files = frames.locator("img").evaluate_all("(images) => images.map((image) => image.src)")
    assert len(set(files)) == len(files)
    assert all(file.startswith(f"{served}/_figures/gibbs-steps") for file in files)


@pytest.mark.parametrize("deck", DECKS)
def test_deck_credits_the_lecture_and_has_no_dead_link(site, deck):
    page = parse(site / f"slides/{deck}.html")
    title_slide = " ".join(page.h1.parent.get_text().split())
    assert "Jeffrey W. Miller" in title_slide
    assert "independent of its author" in title_slide
    for link in page.select("a[href]"):
        assert (site / "slides" / link["href"]).is_file(), link


def test_the_slides_keep_to_the_lesson_plan(site):
    plan = parse(site / "book/instructors.html")
    assert plan.select_one('article a[href^="../slides/"]')
    for table, deck in zip(plan.select("#a-lesson-plan table"), CLASSES, strict=True):
        rows = [[cell.get_text() for cell in row("td")] for row in table.select("tbody tr")]
        text = parse(site / f"slides/{deck}.html").get_text()
        assert re.findall(r"Minutes (\d+–\d+)", text) == [minutes for minutes, *_ in rows]
        for *_, question in rows:
            assert question in text


def test_the_trivia_answers_are_the_chapter_s(site):
    chapter = parse(site / "book/part1/05-gibbs.html").select("#the-trivia-challenge .question")
    expected = []
    for question in chapter:
        for letter, answer in zip("ABCDEF", question.select(".answer"), strict=False):
            if "right" in answer["class"]:
                expected.append(f"{letter}. {answer.button.get_text()}")
    answers = parse(site / "slides/first-class.html").select(".answers .right")
    assert len(expected) >= 10
    assert [answer.get_text() for answer in answers] == expected


def test_a_name_that_the_book_lacks_stops_the_build(site, tmp_path):
    (tmp_path / "executed").symlink_to(site.parent / "executed")
    (tmp_path / "index.md").write_text(
        "# Title\n\n{{ ch1.no_number }}\n\n:::{book-figure} no-figure\n:::\n\n"
        ":::{book-figure} g-slider\n:steps: 1; 7\n:::\n"
    )
    command = [sys.executable, "-m", "sphinx", "-b", "revealjs", "-W", "--keep-going"]
    folders = ["-c", "book/slides", tmp_path, tmp_path / "html/slides"]
    result = subprocess.run([*command, *folders], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode
    for message in ("no number no_number", "no figure named no-figure", "steps of g-slider"):
        assert message in result.stderr
