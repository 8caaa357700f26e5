"""What the search knows of each section: its text, its kind, and the terms that it teaches."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any
from urllib.parse import urljoin

from book._ext.search.sections import Line, Section, split

# How Sphinx's anchors begin, for an entry of the glossary and for an object of the package.
TERM = "term-"
OBJECT = "lecture_code."
EXERCISES = "exercises/"


def entries(pages: Mapping[str, str], chapter_numbers: Mapping[str, int]) -> list[dict[str, Any]]:
    """An entry for every section of `pages`, which maps the name of each page to its HTML."""
    book = {f"{page}.html": split(html) for page, html in pages.items()}
    taught = _taught(book)
    found = []
    for page, sections in book.items():
        number = chapter_numbers.get(page.removesuffix(".html"))
        for section in sections:
            url = f"{page}#{section.anchor}"
            kind = _kind(page, section, is_chapter=number is not None)
            entry = {
                "url": url,
                "kind": kind,
                "chapter": number,
                "trail": _trail(section),
                "heading": section.heading,
                "titles": section.titles,
                "terms": [term.heading for term in taught[url]],
                "definitions": [line for term in taught[url] for line in term.prose],
                "prose": section.prose,
                "code": section.code,
            }
            found.append(entry | _names(section) if kind == "object" else entry)
    return found


def _kind(page: str, section: Section, is_chapter: bool) -> str:
    if section.anchor.startswith(TERM):
        return "term"
    if section.anchor.startswith(OBJECT):
        return "object"
    if page.startswith(EXERCISES):
        return "exercise"
    return "chapter" if is_chapter else "other"


def _trail(section: Section) -> list[Line]:
    """The headings above a section, from the page's title down."""
    parent = section.parent
    if parent is None:
        return []
    # A method's own name includes that of its class.
    return _trail(parent) + ([] if parent.anchor.startswith(OBJECT) else [parent.heading])


def _names(section: Section) -> dict[str, object]:
    """An object goes by its name, with or without the prefixes. Its signature counts as code."""
    name = section.anchor.replace(OBJECT, "lc.", 1)
    parts = name.split(".")
    return {
        "heading": [{"code": name}],
        "titles": [[section.anchor], *([".".join(parts[n:])] for n in range(1, len(parts)))],
        "code": [*section.code, "".join(p for p in section.heading if isinstance(p, str))],
    }


def _taught(book: Mapping[str, list[Section]]) -> dict[str, list[Section]]:
    """The glossary's entries, by the address of the section that teaches them.

    An entry links to a chapter, and that chapter links back to it where it introduces the term.
    """
    first_link: dict[tuple[str, str], str] = {}
    for page, sections in book.items():
        for section in sections:
            for link in section.links:
                first_link.setdefault((page, urljoin(page, link)), f"{page}#{section.anchor}")

    taught = defaultdict(list)
    for page, sections in book.items():
        for term in (section for section in sections if section.anchor.startswith(TERM)):
            for link in term.links:
                chapter = urljoin(page, link).partition("#")[0]
                if chapter != page and (url := first_link.get((chapter, f"{page}#{term.anchor}"))):
                    taught[url].append(term)
    return taught
