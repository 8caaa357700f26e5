"""The notebooks that readers download: executed, with figures and numbers, in plain Markdown.

Running one gives the outputs that it came with.
"""

import copy
import json
import posixpath
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx

from book._ext import package, plain, printed, saving, workbench
from book._ext.notebooks import executed, for_site
from book._ext.unquote import unquote
from lecture_code.pages.figures import heading
from lecture_code.pages.output import KEY

FOLDED = {"hide-input", "remove-input", "remove-cell"}
# The first is for JupyterLab and VS Code, the second for Colab.
FOLD = {"jupyter": {"source_hidden": True}, "cellView": "form"}


def write_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    for page in executed:
        target = Path(app.outdir) / "_sources" / f"{page}.ipynb"
        target.parent.mkdir(parents=True, exist_ok=True)
        make = workbench.handout if workbench.is_set(page) else for_readers
        nbformat.write(make(app, page), target)


def for_readers(app: Sphinx, page: str) -> NotebookNode:
    """The notebook of a chapter, or of any other page that is to be read."""
    site = app.config.html_baseurl  # ends in a slash, or is empty if the site has no address
    notebook, known = copy.deepcopy(executed[page]), printed.pages[page]
    links = {key: _link(address, page, site) for key, address in known.addresses.items()}
    questions = iter(known.questions)
    unquote(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = plain.convert(cell.source, known.words, links, questions)
        elif cell.cell_type == "code":
            if FOLDED & {*cell.metadata.get("tags", [])}:
                cell.metadata.update(FOLD)
            _number_captions(cell.outputs, known.figures)
            for output in cell.outputs:
                output.get("metadata", {}).pop(KEY, None)
                if markdown := output.get("data", {}).get("text/markdown"):
                    output.data["text/markdown"] = plain.convert(markdown, known.words, links)
    if known.figures:
        first = [cell.cell_type for cell in notebook.cells].index("code")
        notebook.cells.insert(first, _numbering_cell(known.figures))
    package.add_installer(app, notebook)
    _count_executions(notebook)
    return notebook


def _link(address: str, page: str, site: str) -> str:
    """Where a link leads from the page's notebook: the site, another notebook, or nowhere."""
    if site or urlsplit(address).scheme:
        return urljoin(site, address)
    target = urlsplit(address).path.removesuffix(".html")
    if target == page or target not in executed:
        return ""
    return posixpath.relpath(f"{target}.ipynb", posixpath.dirname(page))


def _number_captions(outputs: list[NotebookNode], figures: Mapping[str, str]) -> None:
    """A figure's caption is the output that follows it."""
    for output, caption in pairwise(outputs):
        if "frames" in (item := for_site(output)):
            words = caption.data["text/markdown"].removeprefix(heading(None))
            caption.data["text/markdown"] = heading(figures[item["name"]]) + words


def _numbering_cell(figures: Mapping[str, str]) -> NotebookNode:
    source = (
        "# Give the figures the numbers that they have in the book.\n"
        "from lecture_code import pages\n\n"
        f"pages.number_figures({json.dumps(figures, indent=4)})"
    )
    return nbformat.v4.new_code_cell(source, id="figure-numbers", metadata=FOLD)


def _count_executions(notebook: NotebookNode) -> None:
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    for count, cell in enumerate(code, 1):
        for counted in (cell, *cell.outputs):
            if "execution_count" in counted:
                counted.execution_count = count


def setup(app: Sphinx) -> None:
    printed.setup(app)
    saving.setup(app)
    app.connect("build-finished", write_notebooks)
