"""A student answers questions in the exercise pages, on the Python that the site serves."""

import gzip
import json
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from lecture_code.course.sets import set_names
from tests.course.notebooks import grade, lost, needs_sandbox
from tests.course.slips import SLIPS, named_hints, right, set_of, wrong
from tests.site import audit
from tests.site.built import PAGES, parse
from tools.browser import visit

PATIENCE = 180_000  # milliseconds, for Python to start on a busy machine
ENDLESS = "def three_lines(x, group):\n    while True:\n        pass"


class Box:
    """One question's answer box, worked as a student works it."""

    def __init__(self, tab, question):
        self.tab = tab
        self.box = tab.locator(f".workbench[data-question={question}]")
        self.area, self.editor = self.box.locator("textarea"), self.box.locator(".cm-content")
        self.button, self.message = self.box.locator(".check"), self.box.locator(".outcome p")

    def write(self, text):
        if not self.editor.count():
            self.area.click()
        self.editor.click()
        self.tab.keyboard.press("Control+a")
        self.tab.keyboard.insert_text(text)

    def check(self, text):
        self.write(text)
        self.button.click()
        return self.result()

    def result(self):
        expect(self.button).to_have_text("Check", timeout=PATIENCE)
        return self.message.inner_text()


@pytest.fixture
def problems(tab, served, runtime):
    """Collects the faults of a visit, the worker's requests included, and expects none."""
    found = audit.watch(tab, served)
    tab.context.on(
        "request",
        lambda request: (
            request.url.startswith((f"{served}/", "blob:")) or found.append(request.url)
        ),
    )
    yield found
    assert not found, "\n".join(found)


def save_work(tab):
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save my work").first.click()
    assert download.value.suggested_filename == "set1.ipynb"
    return download.value.path()


def test_every_question_has_its_text_a_hint_and_a_place_for_the_answer(site):
    boxes = []
    for name in set_names():
        questions = parse(site / "exercises" / f"{name}.html").select("article section section")
        assert questions.pop().h2.get_text().startswith("Before you hand in")
        assert len(questions) == 6
        for question in questions:
            assert "Hint" in question.select_one("details.sd-dropdown:not([open]) summary").text
            assert len(question.select(".workbench, .needs-notebook a[download]")) == 1
            boxes += [box["data-question"] for box in question.select(".workbench:has(.check)")]
    assert boxes == list(SLIPS)


def test_a_page_that_is_only_read_loads_no_python_and_no_editor(tab, site, served, runtime):
    requests = []
    tab.context.on("request", lambda request: requests.append(request.url))
    visit(tab, f"{served}/exercises/set1.html")
    tab.locator(".save-work").last.scroll_into_view_if_needed()
    tab.wait_for_load_state("networkidle")
    assert not [url for url in requests if "_runtime" in url or "worker" in url or ".whl" in url]
    own = (site / "_static" / "exercises").iterdir()
    assert sum(len(gzip.compress(path.read_bytes())) for path in own) < 10_000
    for page in PAGES:
        scripts = parse(site / f"{page}.html").select("[src*='_static/exercises']")
        assert bool(scripts) == page.startswith("exercises/")


@pytest.mark.slow
@pytest.mark.parametrize("name", set_names())
def test_a_wrong_answer_gets_its_hint_and_a_right_one_its_tick(tab, served, problems, name):
    visit(tab, f"{served}/exercises/{name}.html")
    for question in (question for question in SLIPS if set_of(question) == name):
        box = Box(tab, question)
        box.button.click()
        assert box.result() == f"○ {question}: not attempted."
        assert "gave no result" in box.check(f"{box.area.input_value()}\n# A start")
        assert box.check(wrong(question)) in named_hints(question)
        assert box.check(right(question)) == f"✓ {question}: right."
        assert "Error" not in box.box.locator(".outcome").inner_text()


@pytest.mark.slow
def test_an_endless_loop_can_be_stopped_by_keyboard_on_a_phone(tab, served, problems):
    tab.set_viewport_size(audit.PHONE)
    visit(tab, f"{served}/exercises/set1.html")
    box, press = Box(tab, "three_lines"), tab.keyboard.press
    blank = box.area.input_value()

    tab.locator("summary", has_text="Hint").first.focus()
    press("Tab")
    expect(box.editor).to_be_focused()
    press("Tab")  # passing through neither indents nor gets caught
    expect(box.button).to_be_focused()
    assert box.area.input_value() == blank

    press("Shift+Tab")
    press("Control+a")
    tab.keyboard.type("def three_lines(x, group):\nwhile True:\npass")
    assert box.area.input_value() == ENDLESS
    press("Tab")
    assert box.area.input_value() == ENDLESS.replace("pass", "    pass")
    press("Shift+Enter")
    expect(box.box.get_by_role("progressbar")).to_be_visible(timeout=PATIENCE)
    expect(box.message).to_have_text("Checking…", timeout=PATIENCE)
    tab.wait_for_timeout(2000)
    press("Escape")
    press("Tab")
    expect(box.button).to_have_text("Stop")
    press("Enter")
    assert box.result().startswith("Stopped.")

    press("Shift+Tab")
    press("Control+a")
    tab.keyboard.insert_text(f"print('<img src=x>' * 30)\n{right('three_lines')}")
    press("Shift+Enter")
    assert box.result() == "✓ three_lines: right."
    assert box.box.locator("pre").first.inner_text() == "<img src=x>" * 30
    assert "answer in the notebook" in Box(tab, "update_one").check("from scipy import stats")
    problems += audit.inspect(tab)


@pytest.mark.slow
def test_a_download_that_fails_is_reported_and_can_be_tried_again(tab, served, runtime):
    visit(tab, f"{served}/exercises/set1.html")
    box = Box(tab, "update_one")
    for file in ("worker.js", "pyodide.asm.wasm", "libraries.zip"):
        tab.context.route(f"**/{file}", lambda route: route.fulfill(status=503))
        assert "could not start" in box.check(right("update_one")), file
        tab.context.unroute(f"**/{file}")
    assert box.check(right("update_one")) == "✓ update_one: right."

    tab.reload()
    expect(box.message).to_have_text("✓ update_one: right.")
    box.write(wrong("update_one"))
    expect(box.message).to_have_count(0)


@needs_sandbox
def test_work_is_kept_and_saves_as_a_notebook_that_grades(tab, served, problems, tmp_path):
    visit(tab, f"{served}/exercises/set1.html")
    for question in ("three_lines", "completed_square", "update_one"):
        Box(tab, question).write(right(question))
    Box(tab, "draw_beta").write(wrong("draw_beta"))
    prose = 'Because "σ²" is known </script> & $L_n$ has no y.'
    Box(tab, "precision_without_y").area.fill(prose)
    tab.reload()

    (tmp_path / "handed-in").mkdir()
    saved = shutil.copy(save_work(tab), tmp_path / "handed-in" / "set1.ipynb")
    nbformat.validate(nbformat.read(saved, as_version=4))
    (row,) = grade(tmp_path / "handed-in", tmp_path / "results").values()
    assert (row["status"], lost(row)) == ("ok", ["draw_beta", "gentoo_mass"])
    assert "σ²" in (tmp_path / "results" / "prose.html").read_text(encoding="utf-8")


def test_answers_stored_in_the_first_format_come_back(tab, served):
    stored = {
        "lecture-code:/course/:answer:update_one": "update_one = 1",
        "lecture-code:/course/:passed:update_one": "update_one = 1",
        "lecture-code:/course/:answer:precision_without_y": "No y.",
        "lecture-code:/another-site/:answer:three_lines": "three_lines = 2",
    }
    tab.add_init_script(f"Object.assign(localStorage, {json.dumps(stored)})")
    visit(tab, f"{served}/exercises/set1.html")
    assert Box(tab, "update_one").area.input_value() == "update_one = 1"
    assert Box(tab, "update_one").result() == "✓ update_one: right."
    assert Box(tab, "precision_without_y").area.input_value() == "No y."
    assert "YOUR CODE HERE" in Box(tab, "three_lines").area.input_value()


def test_two_tabs_share_their_answers_and_starting_again_asks_first(tab, served, problems):
    other = tab.context.new_page()
    for page in (other, tab):
        visit(page, f"{served}/exercises/set1.html")
    box, twin = Box(tab, "update_one"), Box(other, "update_one")
    blank = box.area.input_value()
    box.write("mine = 1")
    expect(twin.area).to_have_value("mine = 1")

    box.box.get_by_role("button", name="Start again").click()  # Playwright declines the dialog
    assert box.area.input_value() == "mine = 1"
    tab.once("dialog", lambda dialog: dialog.accept())
    box.box.get_by_role("button", name="Start again").click()
    expect(box.editor).to_contain_text("YOUR CODE HERE")
    expect(twin.area).to_have_value(blank)


def test_a_browser_that_stores_nothing_says_so_and_still_saves(tab, served, problems):
    tab.add_init_script(
        "Storage.prototype.setItem = (key) => { if (/^lecture/.test(key)) throw 1 }"
    )
    visit(tab, f"{served}/exercises/set1.html")
    Box(tab, "update_one").write("mine = 1")
    expect(Box(tab, "update_one").message).to_contain_text("not keeping your answers")
    assert "mine = 1" in save_work(tab).read_text(encoding="utf-8")


def test_from_disk_the_page_says_how_to_serve_the_site(tab, site, runtime):
    visit(tab, (site / "exercises" / "set1.html").as_uri())
    assert "python3 -m http.server" in Box(tab, "update_one").check("mine = 1")
    assert "mine = 1" in save_work(tab).read_text(encoding="utf-8")
