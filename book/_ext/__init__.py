"""The book's Sphinx extension."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from book._ext import (
    api,
    archive,
    citations,
    downloads,
    exercises,
    figures,
    notebooks,
    package,
    quiz,
    search,
    theme,
    workbench,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    reading = (notebooks, figures, quiz, citations, api, search, theme)
    doing = (package, downloads, archive, exercises, workbench)
    for part in reading + doing:
        part.setup(app)
    return {"parallel_read_safe": False, "parallel_write_safe": True}
