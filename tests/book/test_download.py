"""What a build writes into the notebook that readers download."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from book._ext.unquote import unquote
from lecture_code.pages.output import KEY

SITE = "https://owner.example/course"
PROSE = """
(start)=
## Start

See {numref}`line`, {ref}`the start <start>` and {download}`the works <references.bib>`.

$$
x = {{ n }}
$$ (never-cited)
"""
CODE = """
from lecture_code import pages
from lecture_code.plots import style
n = 3
pages.quote(
    n=n,
)
pages.figure(style.subplots()[0], "line", caption="A line.", alt="A line")
"""


def test_with_an_address_links_lead_to_the_site(project):
    project.write(PROSE, CODE, "pages.quote(m=4)")
    project.edit("_config.yml", 'baseurl: ""', f"baseurl: {SITE}")
    project.html()
    site = project.folder / "_build/html"
    notebook = nbformat.read(site / "_sources/book/page.ipynb", as_version=4)
    prose, install, numbering, code = notebook.cells
    assert f'SITE = "{SITE}/"' in install.source

    (works,) = site.glob("_downloads/*/references.bib")
    assert f"[Figure 1]({SITE}/book/page.html#line)" in prose.source
    assert f"[the start]({SITE}/book/page.html#start)" in prose.source
    assert f"[the works]({SITE}/{works.relative_to(site)})" in prose.source
    assert "x = 3\n\\tag{1}$$" in prose.source
    assert '"line": "1"' in numbering.source
    assert "n = 3\npages.figure(" in code.source


def test_a_hidden_cell_of_numbers_stays_only_if_later_code_needs_it():
    def quoting(code):
        numbers = new_output("display_data", metadata={KEY: {"kind": "numbers"}})
        source = f"{code}\npages.quote(a=1)"
        return new_code_cell(source, outputs=[numbers], metadata={"tags": ["remove-cell"]})

    needed = ["import math", "def half(): return math.pi / 2"]
    cells = [*map(quoting, [*needed, "spare = 1", "assert spare"]), new_code_cell("%ls\nhalf()")]
    notebook = new_notebook(cells=cells)
    unquote(notebook)
    assert [cell.source for cell in notebook.cells] == [*needed, "%ls\nhalf()"]
    assert not any(cell.outputs for cell in notebook.cells)
