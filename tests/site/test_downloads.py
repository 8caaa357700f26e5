"""The notebooks that readers download."""

import posixpath
import re
import shutil
from collections import Counter
from urllib.parse import urldefrag, urljoin

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.site import lab
from tests.site.built import NOTEBOOKS, parse
from tools.browser import visit

# An exercise set comes blank, for the student to run. Every other notebook comes with its outputs.
SETS = [page for page in NOTEBOOKS if page.startswith("exercises/")]
EXECUTED = [page for page in NOTEBOOKS if page not in SETS]
SOURCE_BUTTON = "a.btn-download-source-button"
# What a reader would see of Markdown, MyST or TeX that was not understood.
MARKUP = re.compile(
    r".{0,30}(?:\$|\\[A-Za-z(\[]|\*\*|:::|`|\]\(|</?\w+>|&#?\w+;|@@|^ *[>|]).{0,30}", re.M
)
ERRORS = ("application/vnd.jupyter.stderr", "application/vnd.jupyter.error")
KERNEL = {"name": "python3", "display_name": "Python 3"}
FAULTY = [
    *(new_markdown_cell("Far below the fold.") for _ in range(60)),
    new_markdown_cell("> $$\n> x\n> $$\n\n$\\nosuchcommand$ $x^1^2$\n\nA lone $"),
    new_code_cell("1 / 0"),
    new_code_cell("pass"),
]


def downloaded(site, page):
    path = site / f"{page}.html"
    return nbformat.read(path.parent / parse(path).select_one(SOURCE_BUTTON)["href"], as_version=4)


@pytest.mark.parametrize("page", EXECUTED)
def test_downloaded_notebook_reads_well_in_plain_jupyter(site, page):
    path = site / f"{page}.html"
    notebook = downloaded(site, page)
    nbformat.validate(notebook)
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    prose += [data.get("text/markdown", "") for data in outputs]
    assert not re.findall(r"\{\{ \w+ \}\}|:::|```\{.*|\{[\w:]+\}`.*", "\n".join(prose))
    assert sum("image/png" in data for data in outputs) == len(parse(path).select("figure.plotted"))


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_downloaded_notebook_keeps_the_links_of_its_page(site, page):
    soup = parse(site / f"{page}.html")
    anchors = soup.select("article a.reference:not(.toctree-wrapper a)")
    expected = {a["href"] for a in anchors if "external" in a["class"]}
    internal = {a["href"] for a in anchors} - expected
    if canonical := soup.select_one("link[rel=canonical]"):
        expected |= {urljoin(canonical["href"], href) for href in internal}
    else:
        targets = {urldefrag(urljoin(page, href)).url.removesuffix(".html") for href in internal}
        others = (targets & set(NOTEBOOKS)) - {page}
        expected |= {posixpath.relpath(f"{to}.ipynb", posixpath.dirname(page)) for to in others}

    cells = downloaded(site, page).cells
    blocks = [
        block
        for cell in cells
        if cell.cell_type == "markdown"
        for block in MarkdownIt().parse(cell.source)
    ]
    tokens = [token for block in blocks for token in block.children or []]
    assert {token.attrs["href"] for token in tokens if token.type == "link_open"} == expected


@pytest.mark.parametrize("from_disk", [True, False], ids=["from disk", "served"])
@pytest.mark.parametrize("page", ["book/part1/02-prior-on-beta", "book/notation"])
def test_the_download_button_saves_the_file(tab, site, served, page, from_disk):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    visit(tab, f"{site.as_uri() if from_disk else served}/{page}.html")
    assert not [address for address in requests if "_sources" in address]

    tab.click(".dropdown-download-buttons > button")
    with tab.expect_download(timeout=10_000) as saving:
        tab.click(SOURCE_BUTTON)
    source = (site / page).parent / tab.get_attribute(SOURCE_BUTTON, "href")
    assert saving.value.suggested_filename == source.name
    assert saving.value.path().read_bytes() == source.read_bytes()
    assert tab.context.pages == [tab]


def test_from_disk_any_link_to_any_notebook_saves_it(tab, site):
    visit(tab, f"{site.as_uri()}/book/notation.html")
    # One from each folder, since each is written by other means.
    for path in {path.parts[len(site.parts)]: path for path in site.rglob("*.ipynb")}.values():
        link = f'<a id="added" href="../{path.relative_to(site)}"><b>Notebook</b></a>'
        tab.evaluate("link => document.querySelector('article h1').innerHTML = link", link)
        with tab.expect_download(timeout=10_000) as saving:
            tab.press("#added", "Enter")
        assert saving.value.suggested_filename == path.name
        assert saving.value.path().read_bytes() == path.read_bytes()


def test_a_link_to_a_notebook_on_another_site_is_followed(tab, site, served):
    visit(tab, f"{site.as_uri()}/book/notation.html")
    link = f'<a id="added" href="{served}/viewer.ipynb" target="_blank">Notebook</a>'
    tab.evaluate("link => document.querySelector('article h1').innerHTML = link", link)
    with tab.expect_popup(timeout=10_000) as opening:
        tab.click("#added")
    opening.value.wait_for_url(f"{served}/viewer.ipynb")


@pytest.fixture(scope="module")
def jupyter(site, browser, tmp_path_factory):
    """JupyterLab, in a folder that holds the downloads and nothing else."""
    folder, home = tmp_path_factory.mktemp("downloads"), tmp_path_factory.mktemp("jupyter")
    for page in NOTEBOOKS:
        (folder / page).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(site / "_sources" / f"{page}.ipynb", folder / f"{page}.ipynb")
    nbformat.write(
        new_notebook(cells=FAULTY, metadata={"kernelspec": KERNEL}), folder / "faulty.ipynb"
    )
    with lab.serve(folder, home) as address, browser.new_context() as context:
        yield lab.Lab(context.new_page(), address)


def bare(tex):
    """A formula without what differs by its setting alone."""
    return re.sub(r"\s|\\(begin|end)\{split\}", "", tex).replace(r"\vert{}", "|")


def formulas(article):
    """The TeX of each formula on a page of the site, with its number as a tag."""
    for maths in article.select(".math"):
        tex = "".join(maths.find_all(string=True, recursive=False)).strip()[2:-2]
        number = maths.select_one(".eqno")
        yield bare(tex) + (rf"\tag{{{number.get_text().strip('()#')}}}" if number else "")


def printed(shown):
    """Each image, and each line of output. On a slow machine a progress bar leaves a blank one."""
    lines = ((kind, line) for kind, text in shown["outputs"] for line in text.split("\n"))
    return [(kind, line) for kind, line in lines if line.strip() or "image" in kind]


def differences(shown, article):
    """Where a notebook in JupyterLab falls short of its page."""
    yield from faults(shown, article)
    yield from wrong_numbers(shown, article)


def faults(shown, article):
    found, expected = Counter(map(bare, shown["formulas"])), Counter(formulas(article))
    yield from (f"formula that is not on the page: {tex}" for tex in found - expected)
    yield from (f"formula that is missing: {tex}" for tex in expected - found)
    yield from (f"formula that MathJax refused: {error}" for error in shown["errors"])
    yield from (f"markup in the text: {text}" for text in MARKUP.findall(shown["prose"]))
    yield from (f"error: {text}" for kind, text in printed(shown) if kind in ERRORS)
    if shown["unrun"]:
        yield f"cells that did not run: {shown['unrun']}"


def wrong_numbers(shown, article):
    figures = [
        f"{number.get_text().strip()}." for number in article.select("figure .caption-number")
    ]
    if [" ".join(caption.split()[:2]) for caption in shown["captions"]] != figures:
        yield f"captions: {[caption[:20] for caption in shown['captions']]}, not {figures}"
    questions = [
        f"{len(question.find_previous_siblings(class_='question')) + 1}."
        for question in article.select(".question")
    ]
    if shown["questions"] != questions:
        yield f"questions: {shown['questions']}, not {questions}"


@pytest.mark.slow
@pytest.mark.parametrize("page", EXECUTED)
def test_in_jupyterlab_a_download_is_its_page_before_and_after_run_all(jupyter, site, page):
    with jupyter.opened(f"{page}.ipynb"):
        before = jupyter.read()
        jupyter.run_all()
        after = jupyter.read()
    article = parse(site / f"{page}.html").article
    problems = [f"as opened, {problem}" for problem in differences(before, article)]
    problems += [f"once run, {problem}" for problem in differences(after, article)]
    assert not problems, "\n".join(problems)
    assert printed(after) == printed(before)


@pytest.mark.slow
@pytest.mark.parametrize("page", SETS)
def test_in_jupyterlab_a_blank_set_runs_and_has_the_maths_of_its_page(jupyter, site, page):
    """A set's prose cites no figure, so its captions have no numbers to keep."""
    with jupyter.opened(f"{page}.ipynb"):
        jupyter.run_all()
        shown = jupyter.read()
    problems = list(faults(shown, parse(site / f"{page}.html").article))
    assert not problems, "\n".join(problems)


@pytest.mark.slow
def test_the_comparison_finds_each_kind_of_fault(jupyter):
    with jupyter.opened("faulty.ipynb"):
        jupyter.run_all()
        shown = jupyter.read()
    page = r"""<div class="math">\[x\]</div> <div class="question"></div>
        <figure><span class="caption-number">Figure 1</span></figure>"""
    found = "\n".join(differences(shown, BeautifulSoup(page, "html.parser")))
    assert found.count("MathJax refused") == 2
    for fault in ("page: >x>", "missing: x", "lone $", "ZeroDivision", "not run: 1"):
        assert fault in found
    assert "captions: [], not ['Figure 1.']" in found
    assert "questions: [], not ['1.']" in found
