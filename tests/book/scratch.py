"""A copy of the project with a one-page book, which a test may break."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.contents import ROOT

COPIED = ["lecture_code", "tools", "book/_ext", "book/_static"]
# The tests start from these, whatever the publisher of this copy has chosen.
PUBLISHER_DEFAULTS = {"url": '""', "baseurl": '""', "publish_solutions": "false"}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.page = folder / "book" / "page.ipynb"
        for name in COPIED:
            shutil.copytree(ROOT / name, folder / name)
        for name in ("_config.yml", "book/references.bib", "pyproject.toml", "README.md"):
            shutil.copy(ROOT / name, folder / name)
        (folder / "_toc.yml").write_text("format: jb-book\nroot: book/page\n")
        config = (folder / "_config.yml").read_text(encoding="utf-8")
        for setting, default in PUBLISHER_DEFAULTS.items():
            config = re.sub(rf"(?m)^( +{setting}): .*", rf"\1: {default}", config)
        (folder / "_config.yml").write_text(config, encoding="utf-8")

    def write(self, prose, *code):
        cells = [new_markdown_cell(f"# Page\n\n{prose}"), *map(new_code_cell, code)]
        nbformat.write(new_notebook(cells=cells), self.page)

    def edit(self, name, old, new):
        path = self.folder / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def python(self, *arguments):
        """Run Python in the copy. Kernels that it starts import the copy's package too."""
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def build(self):
        """As `make book` does, but keeping even Sphinx's own cache."""
        start = "from jupyter_book.cli.main import main; main()"
        return self.python("-c", start, "build", ".", "--warningiserror", "--keep-going")

    def html(self):
        result = self.build()
        assert result.returncode == 0, result.stdout
        return (self.folder / "_build/html/book/page.html").read_text(encoding="utf-8")

    def store(self):
        return self.python("-m", "tools.notebooks", self.page)

    def nbval(self):
        return self.python("-m", "pytest", "--nbval", "--nbval-current-env", self.page)
