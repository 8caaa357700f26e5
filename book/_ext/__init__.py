"""The book's Sphinx extension."""

from importlib import import_module

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

PARTS = (
    *("notebooks", "figures", "quiz", "citations", "api", "search", "theme"),
    *("package", "downloads", "archive", "exercises", "workbench"),
)


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in PARTS:
        import_module(f"{__name__}.{part}").setup(app)
    return {"parallel_read_safe": False, "parallel_write_safe": True}
