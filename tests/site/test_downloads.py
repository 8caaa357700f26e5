"""The notebooks that readers download."""

import re

import nbformat
import pytest

from tests.site.built import PAGES, parse
from tools.contents import ROOT

NOTEBOOKS = [page for page in PAGES if (ROOT / f"{page}.ipynb").exists()]


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_downloaded_notebook_reads_well_in_plain_jupyter(site, page):
    path = site / f"{page}.html"
    link = parse(path).select_one("a.btn-download-source-button")["href"]
    notebook = nbformat.read(path.parent / link, as_version=4)
    nbformat.validate(notebook)
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    prose += [data.get("text/markdown", "") for data in outputs]
    assert not re.findall(r"\{\{ \w+ \}\}|:::|```\{.*|\{[\w:]+\}`.*", "\n".join(prose))
    assert sum("image/png" in data for data in outputs) == len(parse(path).select("figure.plotted"))
