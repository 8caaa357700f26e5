"""`course.zip`, and the links that open its notebooks in Colab from the branch that mirrors it."""

import re
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

from book._ext import package
from book._ext.notebooks import executed

BRANCH = "student-notebooks"  # .github/push-notebooks writes it
INSTRUCTIONS = """\
With Python 3.11 or later, run these three lines in this folder:

    python3 -m venv .venv
    .venv/bin/python -m pip install "./{wheel}[exercises,arviz]"
    .venv/bin/python -m jupyterlab --notebook-dir . exercises/set1.ipynb

On Windows, write py for python3, and .venv\\Scripts\\python for .venv/bin/python.
Next time you need only the last line. The book's notebooks are in the folder chapters.
"""


def place(page: str) -> str:
    """Where a page's notebook is in the archive, and so on the branch."""
    return re.sub(r"^book/", "chapters/", page) + ".ipynb"


def colab_address(app: Sphinx, page: str) -> str:
    """Empty unless the page is a notebook and the repository is set, and is on GitHub."""
    repository = app.config.html_theme_options["repository_url"] or ""
    found = re.fullmatch(r"https://github\.com/([^/]+/[^/]+?)(?:\.git)?/?", repository)
    if not found or page not in executed:
        return ""
    return f"https://colab.research.google.com/github/{found[1]}/blob/{BRANCH}/{place(page)}"


def link_colab(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if address := colab_address(app, page):
        button = {"text": "Colab", "tooltip": "Run in Colab", "label": "colab-button"}
        context["header_buttons"].insert(0, {"type": "link", "url": address, **button})


def write_archive(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    site, wheel = Path(app.outdir), package.wheel(app)
    with ZipFile(site / "course.zip", "w", ZIP_DEFLATED) as archive:
        archive.write(wheel, f"course/{wheel.name}")
        for page in sorted(executed):
            archive.write(site / "_sources" / f"{page}.ipynb", f"course/{place(page)}")
        archive.writestr("course/README.txt", INSTRUCTIONS.format(wheel=wheel.name))


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", link_colab, priority=600)  # after the theme's buttons
    app.connect("build-finished", write_archive, priority=600)  # after the notebooks are written
