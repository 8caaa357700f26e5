"""The window that S opens beside a deck, with the notes and a preview of the slide."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.site.built import parse
from tools.browser import visit

PATIENCE = 60_000
RAW_MARKUP = re.compile(r"[$\\`*_{}]|\]\(|&\w+;|:::")
POSITION = "(({ h, v, f }) => [h, v, f ?? -1])(Reveal.getIndices())"
RECORD_POSITIONS = f"""() => {{
    window.positions = [];
    for (const event of ["slidechanged", "fragmentshown", "fragmenthidden"]) {{
        Reveal.on(event, () => queueMicrotask(() => positions.push({POSITION})));
    }}
}}"""


def open_speaker_view(deck):
    with deck.expect_popup() as opened:
        deck.keyboard.press("s")
    return opened.value


def wait_for_note(view, text):
    note = view.locator(".speaker-controls-notes .value")
    expect(note).to_contain_text(text, timeout=PATIENCE)
    return note


def preview_in(view):
    return view.wait_for_selector("#current-slide iframe", timeout=PATIENCE).content_frame()


def wait_for_position(window, position):
    window.wait_for_function(f"String({POSITION}) == String({position})", timeout=PATIENCE)


@pytest.mark.slow
@pytest.mark.parametrize("focus", ["deck", "speaker view"])
def test_on_a_busy_machine_each_press_is_one_step_forward(tab, served, focus):
    presses = 18
    visit(tab, f"{served}/slides/first-class.html")
    goal = tab.evaluate(f"() => {{ {'Reveal.next();' * presses} return {POSITION} }}")
    tab.evaluate("Reveal.slide(0, 0)")
    tab.evaluate(RECORD_POSITIONS)
    view = open_speaker_view(tab)
    preview = preview_in(view)
    wait_for_note(view, "Space takes one step")
    tab.context.new_cdp_session(view).send("Emulation.setCPUThrottlingRate", {"rate": 6})

    for _ in range(presses):
        due = time.monotonic() + 1 / 3
        (view if focus == "speaker view" else tab).keyboard.press("Space")
        time.sleep(max(0, due - time.monotonic()))
    tab.wait_for_timeout(2000)  # The view holds messages back for up to 0.7 seconds.

    positions = tab.evaluate("positions")
    assert positions == sorted(positions)
    wait_for_position(tab, goal)
    wait_for_position(preview, goal)


def test_from_disk_keys_and_arrows_in_the_speaker_view_move_the_deck(tab, site):
    visit(tab, (site / "slides/first-class.html").as_uri())
    view = open_speaker_view(tab)
    wait_for_note(view, "Space takes one step")
    view.keyboard.press("Space")
    wait_for_note(view, "This one study carries both classes")
    wait_for_position(tab, [1, 0, -1])
    preview_in(view).locator(".navigate-left").click()
    wait_for_note(view, "Space takes one step")
    wait_for_position(tab, [0, 0, -1])


@pytest.mark.parametrize("deck", ["first-class", "second-class"])
def test_no_note_shows_raw_markup(site, deck):
    notes = parse(site / f"slides/{deck}.html").select("aside.notes")
    assert len(notes) > 20
    for note in notes:
        prose = "".join(text for text in note.strings if not text.find_parent(class_="math"))
        assert not RAW_MARKUP.search(prose), prose


@pytest.mark.slow
def test_maths_in_a_note_is_drawn_once_and_at_the_size_of_the_text(tab, served):
    visit(tab, f"{served}/slides/first-class.html")
    tab.evaluate("""() => {
        const slide = Reveal.getSlides().find((s) => s.textContent.includes("choose four cups"));
        const { h, v } = Reveal.getIndices(slide);
        Reveal.slide(h, v);
    }""")
    note = wait_for_note(open_speaker_view(tab), "choose four cups")
    assert not RAW_MARKUP.search(note.inner_text())
    drawing, whole = (note.locator(part).bounding_box() for part in ("svg", ".math"))
    assert whole["width"] == pytest.approx(drawing["width"], abs=2)
    assert 1 < drawing["height"] / whole["height"] < 2
