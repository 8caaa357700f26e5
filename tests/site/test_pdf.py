"""The book on paper: the PDF of it all, and one page from the browser's print command."""

import io
import subprocess
import sys

import pytest
from pypdf import PdfWriter

from tests.site.built import PAGES, parse
from tests.site.printed import Printed, book_faults, page_faults, type_sizes
from tools import bookmarks
from tools.browser import visit
from tools.contents import ROOT

A4 = {"format": "A4", "margin": dict.fromkeys(("top", "right", "bottom", "left"), "22mm")}
TEXT_WIDTH = 627  # pixels between those margins

# Whatever would need scrolling, or sticks out of the column. Drawings clip themselves on purpose.
CLIPPED = """() => {
    const article = document.querySelector("article");
    const edge = article.getBoundingClientRect().right + 1;
    const scrolls = (box) =>
        getComputedStyle(box).overflowX != "visible" && box.scrollWidth > box.clientWidth + 1;
    return [...article.querySelectorAll("*:not(svg *)")]
        .filter((box) => box.checkVisibility())
        .filter((box) => scrolls(box) || box.getBoundingClientRect().right > edge)
        .map((box) => `${box.tagName} ${box.className}: ${box.textContent.trim().slice(0, 40)}`);
}"""


# One test, so that the book is printed once however many processes share the tests.
@pytest.mark.slow
@pytest.mark.usefixtures("executable")
def test_the_pdf_holds_the_whole_book_without_a_fault(site, tmp_path):
    out = tmp_path / "book.pdf"
    command = [sys.executable, "-m", "tools.pdf", "--site", site, "--out", out]
    subprocess.run(command, cwd=ROOT, check=True)
    book = Printed(out)

    faults = book_faults(book, site, PAGES)
    assert not faults, "\n".join(faults)
    starts = book.first_sheets(PAGES)
    assert starts == sorted(set(starts))
    contents = " ".join(sheet.extract_text() for sheet in book.pdf.pages[1 : starts[0]])
    assert {str(start + 1) for start in starts} <= set(contents.split())
    # Chromium shrinks a book that overflows, and the numbers, printed apart, fall out of line.
    sizes = type_sizes(book.pdf.pages[1])
    assert sizes["Notation"] == pytest.approx(sizes[str(starts[1] + 1)], rel=1e-3)
    assert r"\(" not in "".join(book.sheets)
    links = [note.get_object() for sheet in book.pdf.pages for note in sheet.get("/Annots", [])]
    assert not [link for link in links if link.get("/A", {}).get("/URI", "").startswith("file:")]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_no_table_code_or_equation_is_wider_than_the_paper(tab, served, page):
    visit(tab, f"{served}/{page}.html")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": TEXT_WIDTH, "height": 900})
    assert not tab.evaluate(CLIPPED)


def test_a_chapter_prints_from_the_browser_with_its_answers_apart(tab, served, site):
    page = "book/part1/05-gibbs.html"
    visit(tab, f"{served}/{page}")
    tab.locator("#the-trivia-challenge .right > button").first.click()
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")  # as if printed once already
    sheets = Printed(io.BytesIO(tab.pdf(**A4))).sheets
    assert not list(page_faults(parse(site / page).select_one("article"), sheets))
    assert "".join(sheets).count("Answers:Self-test") == 1
    assert "Score:" not in "".join(sheets)
    assert tab.locator(".answer-key").is_hidden()


def test_a_table_of_twice_the_paper_s_width_is_set_smaller(tab, served):
    visit(tab, f"{served}/book/reference/corrections.html")
    cells = "".join(f"<td>column_number_{number}</td>" for number in range(12))
    table = f'<table class="table"><tr>{cells}</tr></table>'
    tab.locator("article section").first.evaluate(
        "(section, html) => section.insertAdjacentHTML('beforeend', html)",
        f'<div class="pst-scrollable-table-container">{table}</div>',
    )
    printed = Printed(io.BytesIO(tab.pdf(**A4)))
    assert not printed.overrun
    assert "column_number_11" in "".join(printed.sheets)


def test_a_bookmark_spells_out_the_maths_of_its_heading(tab, served):
    visit(tab, f"{served}/book/reference/corrections.html")
    tab.locator("article h1").evaluate(
        "(title, html) => { title.innerHTML = html; MathJax.typeset([title]) }",
        r'On <span class="math">\(\beta\)</span> and <span class="math">\(\sigma^2\)</span>',
    )
    headings = bookmarks.mark_headings(tab)
    book = PdfWriter(clone_from=io.BytesIO(tab.pdf()))
    bookmarks.add(book, headings)
    assert book.outline[0].title == "On β and σ²"
