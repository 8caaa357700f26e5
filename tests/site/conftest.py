"""These tests read the site that `make book` last wrote."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tools.browser import MISSING, chromium
from tools.contents import ROOT


def unavailable(reason):
    stop = pytest.fail if os.environ.get("REQUIRE_SITE_TESTS") else pytest.skip
    stop(reason)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    folder = Path(os.environ.get("SITE_FOLDER", ROOT / "_build" / "html")).resolve()
    if not (folder / "index.html").exists():
        unavailable("There is no site to test. Run `make book` first.")
    return folder


@pytest.fixture(scope="session")
def runtime(site):
    if not (site / "_runtime").exists():
        unavailable("The site has no Python for its exercise pages. Build it with npm on the PATH.")


@pytest.fixture(scope="session")
def served(site, tmp_path_factory):
    """The site's address on a local server, under a sub-path as on GitHub Pages."""
    top = tmp_path_factory.mktemp("server")
    (top / "course").symlink_to(site)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=top)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course"
        server.shutdown()


@pytest.fixture(scope="session")
def executable():
    return chromium() or unavailable(MISSING)


# Playwright holds an event loop, which must be gone before other tests start kernels.
@pytest.fixture(scope="module")
def browser(executable):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def tab(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield context.new_page()
