"""What can be read from the site's files without a browser."""

import gzip
import json
import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.site.built import EVERY_PAGE, PAGES, parse
from tools.contents import ROOT


def addresses(soup, selector):
    for tag in soup.select(selector):
        yield from (tag[name] for name in ("href", "src", "srcset", "action") if tag.get(name))
        for frame in json.loads(tag.get("data-frames", '{"files": []}'))["files"]:
            yield from frame


@pytest.mark.parametrize("page", EVERY_PAGE)
def test_internal_links_lead_somewhere(site, page):
    path = site / f"{page}.html"
    for address in set(addresses(parse(path), "a, link, script, img, source, form, input")):
        parts = urlsplit(address)
        if parts.scheme in ("http", "https", "mailto"):
            continue
        target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
        assert target.is_relative_to(site), address
        assert target.is_file(), address
        if parts.fragment and "slides" not in target.parts:
            assert parse(target).find(id=unquote(parts.fragment)), address


@pytest.mark.parametrize("page", PAGES)
def test_page_sends_at_most_a_megabyte_beyond_the_shared_scripts(site, page):
    path = site / f"{page}.html"
    images = {path.parent / name for name in addresses(parse(path), "img, source, input")}
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in {path, *images}) <= 1_000_000


def test_thirty_figures_have_a_number_a_caption_alt_text_and_a_file(site):
    figures = [f for page in PAGES for f in parse(site / f"{page}.html").select("article figure")]
    for figure in figures:
        name, alt = figure["id"], figure.img["alt"]
        caption = figure.select_one(".caption-text").get_text()
        assert re.match(r"Figure \d", figure.select_one(".caption-number").get_text()), name
        assert len(caption) >= 20, name
        assert len(alt) >= 60, name
        assert alt != caption, name
        assert not re.search(r"[$\\]", alt), name
        assert (site / "_figures" / f"{name}.svg").is_file()
    assert len(figures) >= 30


def test_no_file_names_the_folder_it_was_built_in(site):
    for path in site.rglob("*"):
        if path.suffix in (".html", ".ipynb", ".svg") or path.name == "searchindex.js":
            assert f"{ROOT}/" not in path.read_text(encoding="utf-8"), path
