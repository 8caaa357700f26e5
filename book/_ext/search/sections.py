"""Cut a page's HTML into the parts that a search can lead to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

# A line is a run of pieces: plain text, {"tex": ...} or {"code": ...}.
Line = list[str | dict[str, str]]

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
BLOCKS = {"p", "div", "li", "dt", "dd", "tr", "br", "summary", "figcaption"}
NOT_QUOTED = ", ".join(
    [
        "script, style, button, textarea, [hidden], .headerlink, .toctree-wrapper",
        ".section-number, .caption-number, .citation > .label, .slider-control, .workbench",
        "details.hide",  # folded code draws the figures, and teaches nothing
        ".question .answer",  # out of its place, a wrong answer would read as a fact
    ]
)


@dataclass
class Section:
    """A section without its subsections, an entry of the glossary, or an object of the package."""

    anchor: str
    heading: Line
    parent: "Section | None"
    prose: list[Line] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    # The titles of its boxes.
    titles: list[Line] = field(default_factory=list)
    # Where it links to, as written in the page.
    links: list[str] = field(default_factory=list)


def split(html: str) -> list[Section]:
    """The sections of a page in order, of which the first bears the page's title."""
    article = BeautifulSoup(html, "html.parser").select("article.bd-article")[0]
    for unwanted in article.select(NOT_QUOTED):
        unwanted.extract()
    # A displayed equation is too large for an excerpt, so the sentence that leads to it trails off.
    for sentence in article.select("p:has(+ div.math)"):
        sentence.append("\N{NO-BREAK SPACE}…")
    for equation in article.select("div.math"):
        equation.extract()
    sections: list[Section] = []
    _walk(article, None, sections)
    return sections


def _walk(tag: Tag, parent: Section | None, sections: list[Section]) -> None:
    """Move each section or definition below `tag` out of the tree and into `sections`."""
    for child in tag.find_all(True, recursive=False):
        if child.name == "section" and (heading := child.find(HEADINGS)):
            body = child
        elif child.name == "dt" and child.get("id") and (meaning := child.find_next_sibling("dd")):
            heading, body = child, meaning
        else:
            if child.parent:
                _walk(child, parent, sections)
            continue
        section = Section(str(child["id"]), next(_lines(heading.extract()), []), parent)
        sections.append(section)
        _walk(body.extract(), section, sections)
        section.links = [str(link["href"]) for link in body.select("a[href]")]
        section.code = [listing.extract().get_text() for listing in body.select("pre")]
        for title in body.select(".admonition-title"):
            section.titles += _lines(title.extract())
        section.prose = list(_lines(body))


def _lines(tag: Tag) -> Iterator[Line]:
    """The paragraphs, items and table rows of `tag`."""
    line: Line = []
    for piece in [*_pieces(tag), None]:
        if piece is None:
            if tidied := _tidy(line):
                yield tidied
            line = []
        elif isinstance(piece, str) and line and isinstance(line[-1], str):
            line[-1] += piece
        else:
            line.append(piece)


def _pieces(tag: Tag) -> Iterator[str | dict[str, str] | None]:
    """The content of `tag`, with None wherever a line ends."""
    for child in tag.children:
        if type(child) is NavigableString:  # and not a comment
            yield str(child)
        elif not isinstance(child, Tag):
            continue
        elif "math" in child.get_attribute_list("class"):
            yield {"tex": child.get_text().removeprefix(r"\(").removesuffix(r"\)")}
        elif child.name == "code":
            yield {"code": child.get_text()}
        elif child.name == "sub":
            yield f"_{child.get_text()}"
        elif child.name == "sup":
            yield f"^({child.get_text()})"
        elif child.name in ("td", "th"):
            yield from filter(None, _pieces(child))
            yield " · " if child.find_next_sibling() else None
        elif child.name in BLOCKS:
            yield from (None, *_pieces(child), None)
        else:
            yield from _pieces(child)


def _tidy(line: Line) -> Line:
    line = [re.sub(r"[ \t\n]+", " ", piece) if isinstance(piece, str) else piece for piece in line]
    if line and isinstance(line[0], str):
        line[0] = line[0].lstrip(" ·")
    if line and isinstance(line[-1], str):
        line[-1] = line[-1].rstrip(" ·")
    return [piece for piece in line if piece]
