"""The book's Sphinx extension."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from book._ext import api, citations, downloads, figures, notebooks, quiz, search, theme


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in (notebooks, downloads, figures, quiz, citations, api, search, theme):
        part.setup(app)
    return {"parallel_read_safe": False, "parallel_write_safe": True}
