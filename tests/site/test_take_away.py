"""A student with only the site gets a notebook running, and finds no solution on the way."""

import json
import os
import re
import subprocess
import sys
from html import unescape
from io import BytesIO
from urllib.request import urlopen
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

from book._ext.archive import BRANCH, place
from lecture_code.course.sets import set_names
from lecture_code.course.solutions import Solutions
from tests.course.slips import right
from tests.site import lab
from tests.site.built import NOTEBOOKS
from tools.contents import ROOT

# Nothing of the checkout, but its pins, so that a new release of a library cannot fail the test.
OUTSIDE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
    "PIP_CONSTRAINT": str(ROOT / "requirements.lock"),
    "PIP_NO_COMPILE": "0",  # pip reads this as "do not compile", which saves a minute
}


def texts(name, content):
    """The name and text of a file, or of every file in it if it is an archive."""
    if name.endswith((".zip", ".whl")):
        with ZipFile(BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from texts(f"{name}/{inner}", archive.read(inner))
    else:
        yield name, content.decode(errors="ignore")


def bare(text):
    """The letters and digits alone, which markup and highlighting leave as they are."""
    return re.sub(r"\\n|[^A-Za-z0-9]", "", unescape(re.sub(r"</?[a-z][^<>]*>", "", text)))


def secrets(name):
    """Each solution's code, and the three longest runs of words in each note and prose answer."""
    solutions = Solutions(ROOT / "solutions", name)
    prose = [f"{q.id}-notes" for q in solutions.checked + solutions.prose]
    for text in map(solutions.text, prose + [q.id for q in solutions.prose]):
        yield [bare(run) for run in sorted(re.findall(r"[A-Za-z ,.]+", text), key=len)[-3:]]
    for question in solutions.checked:
        source = solutions.cell(question.id).source
        yield [bare(re.search(r"BEGIN SOLUTION(.*?)### END", source, re.DOTALL)[1])]


def found_in(text, hidden):
    """A chapter may share one sentence with a note, so all of a secret's parts must be there."""
    text = bare(text)
    return [secret for secret in hidden if all(part in text for part in secret)]


def test_no_solution_is_published(site):
    if re.search(r"publish_solutions: true", (ROOT / "_config.yml").read_text(encoding="utf-8")):
        pytest.skip("This edition publishes its solutions.")
    hidden = [secret for name in set_names() for secret in secrets(name)]
    cells = [c for name in set_names() for c in Solutions(ROOT / "solutions", name).notebook.cells]
    assert found_in(json.dumps(cells, ensure_ascii=False), hidden) == hidden  # the search works

    files = [p for p in site.rglob("*") if p.is_file() and p.suffix != ".svg"]
    for path in (path for path in files if "_runtime" not in path.parts):
        for name, text in texts(str(path.relative_to(site)), path.read_bytes()):
            assert "solutions/" not in name
            assert not found_in(text, hidden), name


def test_the_archive_holds_the_notebooks_the_wheel_and_the_instructions(site):
    (wheel,) = site.glob("*.whl")
    with ZipFile(site / "course.zip") as archive:
        expected = ["README.txt", wheel.name, *map(place, NOTEBOOKS)]
        assert sorted(archive.namelist()) == sorted(f"course/{name}" for name in expected)
        for page in NOTEBOOKS:
            notebook = nbformat.reads(archive.read(f"course/{place(page)}"), as_version=4)
            nbformat.validate(notebook)
            first = next(cell.source for cell in notebook.cells if cell.cell_type == "code")
            assert re.search(rf'%pip install --quiet "{{SITE.*}}/{wheel.name}"', first), page
            needs = {"sympy": "exercises/" in page or "whiteboard/" in page, "arviz": "own" in page}
            for library, needed in needs.items():
                assert (f'if not find_spec("{library}")' in first) == needed, page


def test_the_branch_for_colab_holds_the_notebooks_and_nothing_else(site, tmp_path):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", tmp_path, *arguments], text=True).split()

    git("init", "--bare")
    for _ in range(2):
        subprocess.run([ROOT / ".github/push-notebooks", site / "course.zip", tmp_path], check=True)
    assert sorted(git("ls-tree", "-r", "--name-only", BRANCH)) == sorted(map(place, NOTEBOOKS))
    assert git("rev-list", "--count", BRANCH) == ["1"]


@pytest.mark.slow
def test_the_archive_s_three_lines_lead_to_a_running_set(tab, served, tmp_path):
    with urlopen(f"{served}/course.zip") as response, ZipFile(BytesIO(response.read())) as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "course"
    *install, start = re.findall(r"^    (.+)", (folder / "README.txt").read_text(), re.MULTILINE)
    assert len(install) == 2
    for line in install:
        subprocess.run(line, shell=True, cwd=folder, env=OUTSIDE, check=True)

    # JupyterLab gets settings of its own, and a browser that only prints what it should open.
    own = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = [option for option in lab.OPTIONS if option != "--no-browser"]
    with subprocess.Popen(
        [*start.split(), *options],
        cwd=folder,
        env=OUTSIDE | own | {"BROWSER": "echo %s"},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            tab.set_viewport_size(
                {"width": 1280, "height": 12_000}
            )  # it draws only what is in view
            tab.goto(server.stdout.readline().strip())
            expect(tab.get_by_text("| Idle")).to_be_visible(timeout=120_000)
            tab.get_by_role("menuitem", name="Run", exact=True).click()
            tab.get_by_text("Run All Cells", exact=True).click()
            verdicts = tab.locator(".jp-OutputArea-output", has_text="not attempted")
            expect(verdicts).to_have_count(5, timeout=120_000)
            expect(tab.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(
                0
            )
            assert tab.url.endswith("/tree/exercises/set1.ipynb")  # so the chapters are in reach
        finally:
            server.terminate()


@pytest.mark.slow
def test_a_lone_notebook_installs_the_package_from_the_site(served, tmp_path):
    def python(*arguments):
        command = [tmp_path / "venv" / "bin" / "python", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=OUTSIDE, capture_output=True, text=True)

    def run_all(address):
        with urlopen(f"{served}/_sources/exercises/set1.ipynb") as response:
            notebook = nbformat.read(response, as_version=4)
        for cell in notebook.cells:
            # The site was built before this server had an address.
            cell.source = re.sub(r"(?m)^SITE = .*", f"SITE = {json.dumps(address)}", cell.source)
            if cell.id in ("completed_square", "gentoo_mass"):
                cell.source = right(cell.id)
        nbformat.write(notebook, tmp_path / "lone.ipynb")
        execute = "from nbclient.cli import main; main()"
        return python("-c", execute, "--inplace", "lone.ipynb")

    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    python("-m", "pip", "install", "ipykernel", "nbclient").check_returncode()
    assert "Set SITE to the address" in run_all("").stderr

    result = run_all(f"{served}/")
    assert result.returncode == 0, result.stderr
    printed = (tmp_path / "lone.ipynb").read_text(encoding="utf-8")
    assert "✓ completed_square: right." in printed
    assert "✓ gentoo_mass: right." in printed
    assert f"@ {served}/lecture_code-" in python("-m", "pip", "freeze").stdout
    assert run_all("").returncode == 0  # once it is there, the site is not needed
