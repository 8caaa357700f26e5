"""Set each notebook in `exercises/` as a page, with a box for every answer."""

import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

from book._ext import archive, workbench
from lecture_code.course.in_page import runs_in_page
from lecture_code.course.questions import Explain, Question
from lecture_code.course.sets import questions_of
from lecture_code.course.solutions import Solutions, nbgrader_field
from tools.contents import ROOT

FOLD = re.compile(r"<details><summary>(.+?)</summary>(.*?)</details>", re.DOTALL)
ANCHOR = re.compile(r"<!--.*?-->")
BLANK = re.compile(r"^\w+ = \.\.\.\n|(?<=\n)\n(?!\n*def )", re.MULTILINE)


def set_as_page(app: Sphinx, page: str, source: list[str]) -> None:
    if workbench.is_set(page):
        notebook = nbformat.reads(source[0], as_version=4)
        solutions = Solutions(ROOT / "solutions", page.rpartition("/")[2])
        title, imports, *rest = _cells(notebook.cells, solutions, app.config.publish_solutions)
        imports.metadata.tags = ["hide-input"]
        opening = workbench.opening(page, archive.colab_address(app, page))
        notebook.cells = [title, _html(opening), imports, *rest, _html(workbench.closing(page))]
        source[0] = nbformat.writes(notebook)


def _cells(cells: list[NotebookNode], solutions: Solutions, worked: bool) -> Iterator[NotebookNode]:
    questions = questions_of(solutions.name)
    for cell in cells:
        if question := questions.get(nbgrader_field(cell, "grade_id")):
            yield _answer(question, cell.source, solutions)
            if worked:
                yield new_markdown_cell(_dropdown("Worked answer", _worked(question, solutions)))
        elif cell.cell_type == "markdown":
            text = FOLD.sub(lambda fold: _dropdown(*fold.groups()), ANCHOR.sub("", cell.source))
            yield new_markdown_cell(text)
        elif not nbgrader_field(cell, "grade"):  # the Check button stands in for a check cell
            yield cell


def _answer(question: Question, blank: str, solutions: Solutions) -> NotebookNode:
    number = solutions.heading(question).partition(" ")[0]
    if isinstance(question, Explain):
        return _html(workbench.prose_box(question.id, number))
    if runs_in_page(question, solutions.notebook.cells):
        return _html(workbench.code_box(question.id, number, blank))
    note = workbench.notebook_note(f"exercises/{solutions.name}")
    return new_markdown_cell(f"```python\n{blank}\n```\n\n{_html(note).source}")


def _worked(question: Question, solutions: Solutions) -> str:
    answer = solutions.text(question.id)
    if not isinstance(question, Explain):
        answer = f"```python\n{BLANK.sub('', answer)}\n```"
    return f"{answer}\n\n{solutions.text(f'{question.id}-notes')}"


def _dropdown(title: str, body: str) -> str:
    return f":::{{dropdown}} {title}\n{body.strip()}\n:::"


def _html(markup: str) -> NotebookNode:
    return new_markdown_cell(f"````{{raw}} html\n{markup}\n````")


def setup(app: Sphinx) -> None:
    app.add_config_value("publish_solutions", False, "env", bool)
    app.connect("source-read", set_as_page, priority=600)  # after the outputs are in place
