"""The site's search, whose results are sections.

Sphinx's own index knows only which pages hold a word, and its excerpts are fetched, which a page
opened from disk may not do. So the build writes the text of every section into one script, and
the scripts in `book/_static/search` rank and quote it. Only `search.html` loads any of them.
"""

import json
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from book._ext.search import index

INDEX = "_static/search/sections.js"


def add_template(app: Sphinx, config: Config) -> None:
    config.templates_path.append(str(Path(__file__).with_name("templates")))


def add_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if page == "search":
        app.add_css_file("search/search.css")
        # Sphinx loads MathJax where the source has maths, and cannot know that excerpts do.
        app.add_js_file(None, body=f"window.MathJax = {json.dumps(app.config.mathjax3_config)}")
        app.add_js_file(app.config.mathjax_path, loading_method="defer")


def write_index(app: Sphinx, error: Exception | None) -> None:
    """Read the pages as written, which include those that this build had no need to write."""
    if error or app.builder.name != "html":
        return
    site = Path(app.outdir)
    # These come in the order of the contents, which settles ties.
    pages = {
        page: (site / f"{page}.html").read_text(encoding="utf-8")
        for page in app.env.collect_relations()
    }
    numbers = {
        page: found[""][0] for page, found in app.env.toc_secnumbers.items() if found.get("")
    }
    entries = json.dumps(index.entries(pages, numbers), ensure_ascii=False, separators=(",", ":"))
    (site / INDEX).write_text(f"const SECTIONS = {entries};\n", encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_template)
    app.connect("html-page-context", add_assets)
    app.connect("build-finished", write_index)
