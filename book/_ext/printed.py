"""What the site printed on a notebook's page: its cross-references and its numbering."""

from dataclasses import dataclass, field
from urllib.parse import urljoin

from docutils import nodes
from sphinx.addnodes import download_reference, pending_xref
from sphinx.application import Sphinx

from book._ext import plain
from book._ext.notebooks import executed


@dataclass
class Printed:
    """Addresses are from the site's root. Figures are by name, and questions in reading order."""

    words: dict[plain.Key, str] = field(default_factory=dict)
    addresses: dict[plain.Key, str] = field(default_factory=dict)
    figures: dict[str, str] = field(default_factory=dict)
    questions: list[int] = field(default_factory=list)


pages: dict[str, Printed] = {}


def mark_references(app: Sphinx, doctree: nodes.document) -> None:
    """Wrap each cross-reference, to find out later what Sphinx made of it."""
    if app.env.docname not in executed:
        return
    for reference in [*doctree.findall(pending_xref), *doctree.findall(download_reference)]:
        wrapper = nodes.inline(
            reference_key=plain.key(reference["reftype"], reference["reftarget"]),
            titled=reference.get("refexplicit"),
        )
        reference.parent.replace(reference, wrapper)
        wrapper += reference


def note(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if page not in executed:
        return
    printed = pages[page] = Printed(words=_equations(app, page))
    for wrapper in [node for node in doctree.findall(nodes.inline) if "reference_key" in node]:
        key = wrapper["reference_key"]
        if not wrapper["titled"]:
            printed.words[key] = wrapper.astext()
        if link := next(wrapper.findall(nodes.reference), None):
            printed.addresses[key] = _address(link, page)
        wrapper.parent.replace(wrapper, wrapper.children)

    for name, number in app.env.toc_fignumbers.get(page, {}).get("figure", {}).items():
        printed.figures[name] = ".".join(map(str, number))

    # The style sheet counts the questions of each section from one.
    sections = [
        node.parent for node in doctree.findall(nodes.container) if "question" in node["classes"]
    ]
    printed.questions = [sections[: i + 1].count(section) for i, section in enumerate(sections)]


def _equations(app: Sphinx, page: str) -> dict[plain.Key, str]:
    """The number of each equation on the page, whether or not the page refers to it."""
    domain = app.env.get_domain("math")
    numbers = {}
    for label, (home, _) in domain.data["objects"].items():
        if home == page:
            link = domain.resolve_xref(
                app.env, page, app.builder, "eq", label, pending_xref(), nodes.inline()
            )
            assert link is not None
            numbers[plain.key("eq", label)] = link.astext()
    return numbers


def _address(link: nodes.reference, page: str) -> str:
    if "filename" in link:
        return f"_downloads/{link['filename']}"
    return urljoin(f"{page}.html", f"#{link['refid']}" if "refid" in link else link["refuri"])


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", mark_references)
    app.connect("doctree-resolved", note)
