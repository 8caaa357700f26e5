"""The PDF's bookmarks, one for each heading.

Chromium can make them too, but it garbles titles: they lose their maths, and the space at each
line break.
"""

from typing import NamedTuple

from playwright.sync_api import Page
from pypdf import PdfWriter
from pypdf.generic import Fit, IndirectObject

# Chromium records where an element fell only if something links to it.
MARK_HEADINGS = r"""() => {
    const letter = (glyph) => {
        const plain = String.fromCodePoint(parseInt(glyph.dataset.c, 16)).normalize("NFKC");
        const raised = glyph.closest("[data-mml-node=msup] > :last-child");
        return (raised && "⁰¹²³⁴⁵⁶⁷⁸⁹"[plain]) || plain;
    };
    const headings = document.querySelectorAll(":is(#contents, section) > :is(h1, h2, h3)");
    return [...headings].map((heading, position) => {
        heading.id ||= `heading-${position}`;
        const link = { href: `#${heading.id}`, hidden: true };
        document.body.append(Object.assign(document.createElement("a"), link));
        const title = heading.cloneNode(true);
        title.querySelectorAll(".headerlink").forEach((mark) => mark.remove());
        for (const maths of title.querySelectorAll(".math")) {
            maths.replaceWith([...maths.querySelectorAll("use[data-c]")].map(letter).join(""));
        }
        return [+heading.tagName[1], title.textContent.trim().replace(/\s+/g, " "), heading.id];
    });
}"""


class Heading(NamedTuple):
    level: int
    title: str
    anchor: str


def mark_headings(page: Page) -> list[Heading]:
    """The headings of the open document. Each will be a named destination when it is printed."""
    return [Heading(*found) for found in page.evaluate(MARK_HEADINGS)]


def add(book: PdfWriter, headings: list[Heading]) -> None:
    """Give each heading a bookmark, folded under the heading that it belongs to."""
    destinations = book.named_destinations
    latest: dict[int, IndirectObject] = {}
    for level, title, anchor in headings:
        place = destinations[f"/{anchor}"]
        latest[level] = book.add_outline_item(
            title=title,
            page_number=book.get_destination_page_number(place),
            parent=latest.get(level - 1),
            fit=Fit.xyz(top=place.top),
            is_open=False,
        )
