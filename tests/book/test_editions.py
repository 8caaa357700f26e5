"""The settings that a publisher chooses, on a book of one exercise set."""

import os
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tools.contents import ROOT


@pytest.fixture
def one_set(project, monkeypatch):
    """Its builds find no npm."""
    for folder in ("exercises", "solutions"):
        (project.folder / folder).mkdir()
        shutil.copy(ROOT / folder / "set1.ipynb", project.folder / folder)
    shutil.copytree(ROOT / "book" / "runtime", project.folder / "book" / "runtime")
    project.write("")
    project.edit("_toc.yml", "book/page\n", "book/page\nchapters: [file: exercises/set1]\n")
    folders = [f for f in os.get_exec_path() if not shutil.which("npm", path=f)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    return project


def built(project, name):
    return Path(project.folder, "_build/html", name).read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_self_study_edition_with_an_address_and_no_npm(one_set, monkeypatch):
    one_set.edit("_config.yml", "publish_solutions: false", "publish_solutions: true")
    monkeypatch.setenv("SITE_URL", "https://owner.github.io/name")
    result = one_set.build()
    assert result.returncode == 0, result.stdout
    assert "Left out: the editor and the Python" in result.stdout
    assert "npm is not on the PATH" in result.stdout

    page = built(one_set, "exercises/set1.html")
    assert '"runtime": null' in page
    folds = BeautifulSoup(page, "html.parser").select("details.sd-dropdown:not([open])")
    worked = [fold.get_text() for fold in folds if "Worked answer" in fold.summary.get_text()]
    assert len(worked) == 6
    assert "Ln = L0 + X.T * X / sigma2" in worked[1]
    assert "The left side expands to" in worked[1]
    assert "Rubric" in worked[5]
    assert not [text for text in worked if "BEGIN" in text or "= ..." in text]

    for name in ("exercises/set1", "book/page"):
        notebook = built(one_set, f"_sources/{name}.ipynb")
        assert r"SITE = \"https://owner.github.io/name/\"" in notebook
        assert "Rubric" not in notebook


def test_an_address_that_is_none_stops_the_build(project, monkeypatch):
    project.write("")
    monkeypatch.setenv("SITE_URL", "owner.github.io/name")
    result = project.build()
    assert result.returncode != 0
    assert "The site's address is 'owner.github.io/name'" in result.stdout
