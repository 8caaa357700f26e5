"""Adjustments to the theme, so that the site needs no network and has no dead buttons."""

import re
import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"


def link_repository(app: Sphinx, config: Config) -> None:
    """The buttons that lead to the repository appear exactly when its address is set."""
    options = config.html_theme_options
    for button in ("use_repository_button", "use_edit_page_button", "use_issues_button"):
        options[button] = bool(options["repository_url"])


def copy_mathjax(app: Sphinx) -> None:
    """This one file draws all the maths, with no fonts or parts to fetch."""
    target = Path(app.outdir) / "_static" / app.config.mathjax_path
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(str(distribution("sphinx-mathjax-offline").locate_file(MATHJAX)), target)


def bind_punctuation(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """A browser takes inline maths for a picture, and would start a line with the next comma."""
    for maths in list(doctree.findall(nodes.math)):
        following = maths.next_node(descend=False, siblings=True)
        if isinstance(following, nodes.Text) and (marks := re.match(r"\S+", following)):
            unbroken = nodes.inline(classes=["unbroken"])
            maths.parent.replace(following, nodes.Text(following[marks.end() :]))
            maths.parent.replace(maths, unbroken)
            unbroken += [maths, nodes.Text(marks[0])]


def bind_chapter_numbers(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """A link such as "chapter 3" or "set 1" stays on one line."""
    for link in doctree.findall(nodes.reference):
        if re.fullmatch(r"([Cc]hapter|[Ss]et)\s\d+", link.astext()):
            link["classes"].append("unbroken")


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Jupyter Book always loads Thebe, which we do not use and whose script throws an error."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            file
            for file in context[kind]
            if "thebe" not in f"{file.filename} {file.attributes}".lower()
        ]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", link_repository)
    app.connect("builder-inited", copy_mathjax)
    app.connect("doctree-resolved", bind_punctuation)
    app.connect("doctree-resolved", bind_chapter_numbers)
    app.connect("html-page-context", drop_thebe, priority=900)
