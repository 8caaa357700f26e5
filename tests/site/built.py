"""The HTML files of the built site."""

from functools import cache

from bs4 import BeautifulSoup

from tools import contents

PAGES = contents.pages()
NOTEBOOKS = [page for page in PAGES if (contents.ROOT / f"{page}.ipynb").exists()]
EVERY_PAGE = [*PAGES, "search", "genindex"]


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def pages_with(site, selector):
    found = [page for page in PAGES if parse(site / f"{page}.html").select_one(selector)]
    assert found, f"no page has {selector}"
    return found
