"""What a student works with on an exercise page: its boxes and buttons, and what they load.

The scripts that bring them to life are in `book/_static/exercises`.
"""

import hashlib
import json
import shutil
from html import escape
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from book._ext import package, runtime
from book._ext.notebooks import executed
from tools.execution import read

logger = logging.getLogger(__name__)
FOLDER = "_runtime"
SCRIPTS = ("answers.js", "python.js", "workbench.js")
SAVE = '<button type="button" class="save-work">Save my work as a notebook</button>'

# Why this build has no runtime, if it has none.
left_out: list[str] = []


def is_set(page: str) -> bool:
    return page.startswith("exercises/") and page in executed


def opening(page: str, colab: str) -> str:
    elsewhere = f'<a href="{escape(colab)}">Open it in Colab</a>' if colab else ""
    return f"""<div class="workbench-ways">
<p>Where a question has a Check button, you can answer it here, with nothing to install.
Your answers stay in this browser. The other questions need
<a href="../book/exercises.html#in-a-notebook">the notebook</a>.</p>
<p class="actions">{SAVE} {_download(page, "Download the blank notebook")} {elsewhere}</p>
</div>"""


def closing(page: str) -> str:
    return f"""<div class="workbench-ways">
<p>To hand in what you wrote on this page, save it as the set's notebook. Then
<a href="../book/exercises.html#in-a-notebook">open that</a>, and finish the other questions.</p>
<p class="actions">{SAVE}</p>
</div>"""


def code_box(question_id: str, number: str, blank: str) -> str:
    return f"""<div class="workbench code" data-question="{question_id}">
<textarea aria-label="Your answer to {number}" aria-describedby="{question_id}-keys"
 rows="{blank.count(chr(10)) + 2}" spellcheck="false" autocapitalize="off" autocorrect="off"
 autocomplete="off">{escape(blank)}</textarea>
<p class="actions"><button type="button" class="check">Check</button>
<button type="button" class="reset">Start again</button>
<span class="keys" id="{question_id}-keys">Shift+Enter checks. Esc, then Tab, leaves the box.</span>
</p>
<div class="outcome" role="status"></div>
</div>"""


def prose_box(question_id: str, number: str) -> str:
    return f"""<div class="workbench prose" data-question="{question_id}">
<textarea aria-label="Your answer to {number}" rows="6" autocomplete="off"
 placeholder="Write your paragraph here. It goes into the notebook that you save."></textarea>
<div class="outcome" role="status"></div>
</div>"""


def notebook_note(page: str) -> str:
    return f"""<p class="needs-notebook">This question needs SciPy or pandas, which do not run in
the page. Answer it in {_download(page, "the set's notebook")}
(<a href="../book/exercises.html#in-a-notebook">how to open it</a>).</p>"""


def _download(page: str, text: str) -> str:
    return f'<a href="../_sources/{page}.ipynb" download>{text}</a>'


def handout(app: Sphinx, page: str) -> NotebookNode:
    """A set's notebook as the site gives it out."""
    notebook = read(Path(app.env.doc2path(page)))
    package.add_installer(app, notebook)
    return notebook


def copy_runtime(app: Sphinx, *_: object) -> None:
    left_out.clear()
    target = Path(app.outdir) / FOLDER
    shutil.rmtree(target, ignore_errors=True)
    if any(map(is_set, executed)):
        try:
            source = runtime.built(Path(app.outdir).parent / "runtime")
        except runtime.UnavailableError as error:
            left_out.append(str(error))
        else:
            # A new folder for new pins, so that no browser mixes two versions from its cache.
            shutil.copytree(source, target / source.name)


def equip_page(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if not is_set(page):
        return
    app.add_css_file("exercises/workbench.css")
    for script in SCRIPTS:
        app.add_js_file(f"exercises/{script}", loading_method="defer")
    data = {"name": Path(page).name, "notebook": handout(app, page), "runtime": _runtime(app)}
    text = json.dumps(data).replace("<", r"\u003c")  # a cell may hold "</script>"
    context["body"] += f'<script type="application/json" id="exercise-set">{text}</script>'


def _runtime(app: Sphinx) -> dict[str, Any] | None:
    """The addresses of what a check loads, from the site's root, and its size in bytes."""
    if left_out:
        return None
    (folder,) = (Path(app.outdir) / FOLDER).iterdir()
    ours = package.wheel(app)
    fetched = [path for path in folder.iterdir() if path.suffix in (".wasm", ".zip")]
    return {
        "folder": f"{FOLDER}/{folder.name}/",
        "package": f"{ours.name}?v={hashlib.sha256(ours.read_bytes()).hexdigest()[:12]}",
        "bytes": sum(path.stat().st_size for path in [*fetched, ours]),
    }


def report_left_out(app: Sphinx, error: Exception | None) -> None:
    for reason in left_out:
        # Not a warning, which would fail the build.
        logger.info(
            "Left out: the editor and the Python that check answers in the exercise pages. %s",
            reason,
            color="yellow",
        )


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", copy_runtime, priority=600)  # after the pages have run
    app.connect("html-page-context", equip_page)
    app.connect("build-finished", report_left_out)
