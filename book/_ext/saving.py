"""Let a site that is opened from disk save its notebooks and Markdown sources.

Each such file gets a twin, `NAME.js`, which `saving.js` loads when a link to the file is clicked.
"""

import json
from pathlib import Path

from sphinx.application import Sphinx

# `saving.js` names the same two.
SUFFIXES = (".ipynb", ".md")
# Later than every handler that writes such a file.
PRIORITY = 800


def write_twins(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    for path in [path for path in Path(app.outdir).rglob("*") if path.suffix in SUFFIXES]:
        text = json.dumps(path.read_bytes().decode())
        path.with_name(f"{path.name}.js").write_text(
            f'document.currentScript.dispatchEvent(new CustomEvent("text", {{detail: {text}}}));\n',
            encoding="ascii",
        )


def setup(app: Sphinx) -> None:
    app.add_js_file("saving.js", loading_method="defer")
    app.connect("build-finished", write_twins, priority=PRIORITY)
