"""Join the pages of the built site into one document, and print it with Chromium."""

import argparse
import io
import sys
import tempfile
from html import escape
from pathlib import Path
from urllib.parse import urldefrag, urljoin

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader, PdfWriter

from tools import bookmarks, browser, contents
from tools.contents import ROOT

FOOTER = '<div style="font: 8pt sans-serif; margin: auto"><span class="pageNumber"></span></div>'


def join(site: Path) -> str:
    """One HTML document with a cover, a table of contents and every page."""
    addresses = {page: (site / f"{page}.html").as_uri() for page in contents.pages()}
    anchors = {address: page.replace("/", "-") for page, address in addresses.items()}
    soups = {
        page: BeautifulSoup((site / f"{page}.html").read_text(encoding="utf-8"), "html.parser")
        for page in addresses
    }
    articles, entries = [], []
    openings = {pages[0]: caption for caption, pages in contents.parts().items()}
    for page, soup in soups.items():
        article = soup.select("article.bd-article")[0]
        _relink(article, addresses[page], anchors)
        articles.append(str(article))
        for mark in article.select(".headerlink"):
            mark.decompose()
        if page in openings:
            entries.append(f'<p class="part">{escape(openings[page])}</p>')
        title = article.select("h1")[0].decode_contents()
        entries.append(f'<a href="#{article["id"]}"><span>{title}</span></a>')

    front, *_ = addresses
    # Sphinx loads MathJax only where there is maths, so take the assets of every page.
    assets = {
        urljoin(addresses[page], str(tag.get("href") or tag["src"])): tag.name
        for page, soup in soups.items()
        for tag in soup.select('link[rel=stylesheet], script[src*="tex-svg"]')
    }
    static = (site / "_static").as_uri()
    head = [
        f'<link rel="stylesheet" href="{url}">'
        if kind == "link"
        else f'<script defer src="{url}"></script>'
        for url, kind in assets.items()
    ]
    return (Path(__file__).with_name("pdf.html").read_text(encoding="utf-8")).format(
        title=escape(soups[front].select(".logo__title")[0].get_text()),
        credit=escape(soups[front].select(".extra_footer")[0].get_text()),
        static=static,
        head="\n".join(head),
        entries="\n".join(entries),
        articles="\n".join(articles),
    )


def _relink(article: Tag, address: str, anchors: dict[str, str]) -> None:
    """Make ids unique across pages, and point links into the joined document."""
    for tag in article.select("[id]"):
        tag["id"] = f"{anchors[address]}--{tag['id']}"
    article["id"] = anchors[address]
    for image in article.select("img"):
        image["src"] = urljoin(address, str(image["src"]))
    for stacked in article.select("picture source"):
        stacked.decompose()
    for details in article.select("details.sd-dropdown"):
        details["open"] = ""
    for link in article.select("a[href]"):
        target, fragment = urldefrag(urljoin(address, str(link["href"])))
        if target in anchors:
            link["href"] = f"#{anchors[target]}" + (f"--{fragment}" if fragment else "")
        elif target.startswith("file:"):  # a download, which would name a folder on this machine
            link.unwrap()


def _print(page: Page) -> PdfWriter:
    printed = page.pdf(
        prefer_css_page_size=True,
        print_background=True,
        display_header_footer=True,
        header_template="<span></span>",
        footer_template=FOOTER,
        tagged=True,
    )
    return PdfWriter(clone_from=io.BytesIO(printed))


def _number_contents(page: Page, book: PdfWriter) -> None:
    """Stamp the page numbers on the table of contents, to save printing the whole book again."""
    numbers = {
        name.lstrip("/"): book.get_destination_page_number(destination)
        for name, destination in book.named_destinations.items()
    }
    page.evaluate(
        """(numbers) => {
            document.querySelector("main").remove();
            document.body.classList.add("numbers-only");
            for (const link of document.querySelectorAll("#contents a")) {
                link.dataset.page = numbers[link.hash.slice(1)] + 1;
            }
        }""",
        numbers,
    )
    stamps = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    for sheet, stamp in zip(book.pages, stamps.pages, strict=False):
        sheet.merge_page(stamp)


def write(site: Path, out: Path) -> None:
    """Print the site in the folder `site` to the file `out`."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        joined = Path(folder) / "book.html"
        joined.write_text(join(site.resolve()), encoding="utf-8")
        page = playwright.chromium.launch(executable_path=browser.chromium()).new_page()
        browser.visit(page, joined.as_uri(), seconds=600)
        headings = bookmarks.mark_headings(page)
        book = _print(page)
        _number_contents(page, book)
    bookmarks.add(book, headings)
    out.parent.mkdir(parents=True, exist_ok=True)
    book.write(out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=ROOT / "_build" / "html")
    parser.add_argument("--out", type=Path, default=ROOT / "_build" / "book.pdf")
    arguments = parser.parse_args()
    if not browser.chromium():
        sys.exit(browser.MISSING)
    if not (arguments.site / "index.html").exists():
        parser.error(f"{arguments.site} holds no site; run `make book` first")
    write(arguments.site, arguments.out)
    print(arguments.out)


if __name__ == "__main__":
    main()
