"""The speaker's notes: each line of a deck that starts with `%`, set as Markdown.

sphinx-revealjs can make notes too, but only of plain text.
"""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from book._ext.markup import raw


class Note(SphinxDirective):
    """A note in the speaker's view of the slide."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return [raw('<aside class="notes">'), *self.parse_content_to_nodes(), raw("</aside>")]


def comments_to_notes(app: Sphinx, page: str, source: list[str]) -> None:
    source[0] = re.sub(r"^% (.*)", r"```{speaker-note}\n\1\n```", source[0], flags=re.MULTILINE)


def setup(app: Sphinx) -> ExtensionMetadata:
    # After `from_book` has added the trivia, which has notes too.
    app.connect("source-read", comments_to_notes, priority=600)
    app.add_directive("speaker-note", Note)
    return {"parallel_read_safe": True}
