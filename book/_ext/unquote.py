"""Take the calls of `pages.quote` out of a notebook whose prose already holds their numbers."""

import ast

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from book._ext.notebooks import for_site
from lecture_code.course.dependencies import names_set


def unquote(notebook: NotebookNode) -> None:
    """A cell that the site hides goes with its call, unless later code uses a name that it sets."""
    used: set[str] = set()
    for cell in [cell for cell in reversed(notebook.cells) if cell.cell_type == "code"]:
        others = [output for output in cell.outputs if for_site(output).get("kind") != "numbers"]
        if others != cell.outputs:
            cell.source, cell.outputs = _without_quotes(cell.source), others
            hidden = "remove-cell" in cell.metadata.get("tags", [])
            needed = used & names_set(ast.unparse(_parse(cell.source)))
            if not cell.source or (hidden and not needed):
                notebook.cells.remove(cell)
                continue
        used |= {node.id for node in ast.walk(_parse(cell.source)) if isinstance(node, ast.Name)}


def _parse(source: str) -> ast.Module:
    """A cell may hold IPython's magics, which are not Python."""
    return ast.parse(TransformerManager().transform_cell(source))


def _without_quotes(source: str) -> str:
    lines = source.strip().split("\n")
    for statement in reversed(_parse(source.strip()).body):
        if ast.unparse(statement).startswith("pages.quote("):
            del lines[statement.lineno - 1 : statement.end_lineno]
    return "\n".join(lines).strip()
