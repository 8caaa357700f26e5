"""A citation leads to its entry, in a list that is looked up by surname."""

import re

from playwright.sync_api import expect
from pybtex.database import Person, parse_file

from book._ext.citations import AsPrinted
from tests.site import audit
from tests.site.built import parse
from tools.browser import visit
from tools.contents import ROOT

BACKGROUND = "entry => getComputedStyle(entry).backgroundColor"


def test_entries_start_with_a_surname_and_are_sorted_by_it(site):
    works = parse_file(ROOT / "book/references.bib").entries.values()
    surnames = {str(work.persons["author"][0].rich_last_names[0]) for work in works}
    entries = parse(site / "book/reference/bibliography.html").select(".citation p")
    starts = [re.match(r"[^,.]+", entry.get_text())[0] for entry in entries]
    assert "Institute of Medicine" in starts
    assert set(starts) <= surnames
    assert starts == sorted(starts, key=str.casefold)


def test_braces_and_accents_do_not_move_a_name():
    names = ["Box, G.", r"B{\"u}rkner, P.", "Buzas, J.", "{Cochrane Group}", "Cox, D."]
    keys = [AsPrinted().person_key(Person(name)) for name in names]
    assert keys == sorted(set(keys))


def test_following_a_citation_highlights_its_entry_in_light_and_dark(tab, served):
    tab.set_viewport_size(audit.PHONE)
    visit(tab, f"{served}/book/reference/corrections.html")
    tab.locator(".bibtex-citation", has_text="Miller").first.get_by_role("link").click()
    cited = tab.locator(".citation", has_text="Miller, J. W.")
    expect(cited).to_be_in_viewport(ratio=0.99)
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        tab.wait_for_selector(f"html[data-theme={scheme}]", state="attached")
        backgrounds = [entry.evaluate(BACKGROUND) for entry in tab.locator(".citation").all()]
        assert backgrounds.count(cited.evaluate(BACKGROUND)) == 1
