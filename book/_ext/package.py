"""The package's wheel, which the site serves, and the cell with which a notebook installs it."""

import json
import os
import re
import tomllib
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

from tools.contents import ROOT

ADDRESS_VARIABLE = "SITE_URL"
# By its address, since the name on PyPI is not ours. The extra `exercises` would also replace the
# JupyterLab that the notebook is running in.
INSTALL = """\
# This installs the course's package from the course's website, unless you have it already.
from importlib.util import find_spec

SITE = {address}
if not find_spec("lecture_code"):
    if not SITE:
        raise RuntimeError("Set SITE to the address of the course's website, and run this again.")
    %pip install --quiet "{{SITE.rstrip('/')}}/{wheel}\""""
INSTALL_LIBRARY = """
if not find_spec("{name}"):
    %pip install --quiet "{requirement}\""""
# The package's optional libraries, and what shows that a notebook's code needs one.
LIBRARIES = {"sympy": r"\b(sympy|symbolic)\b", "arviz": r"\b(to_)?arviz\b"}


def read_address(app: Sphinx, config: Config) -> None:
    """The site's address comes from the environment, or else from `_config.yml`."""
    address = os.environ.get(ADDRESS_VARIABLE) or config.html_baseurl or ""
    if address and not re.fullmatch(r"https?://[\w.~%:/-]+", address):
        raise ConfigError(
            f"The site's address is {address!r}. Write {ADDRESS_VARIABLE}, or baseurl in "
            "_config.yml, as in https://OWNER.github.io/NAME."
        )
    config.html_baseurl = address and f"{address.rstrip('/')}/"


def build_wheel(app: Sphinx) -> None:
    for old in Path(app.outdir).glob("*.whl"):
        old.unlink()
    next(WheelBuilder(str(ROOT)).build(directory=str(app.outdir), versions=["standard"]))


def wheel(app: Sphinx) -> Path:
    """The wheel at the site's root."""
    return next(Path(app.outdir).glob("*.whl"))


def add_installer(app: Sphinx, notebook: NotebookNode) -> None:
    """Before the notebook's first code, put a cell that installs the package if it is missing."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    source = INSTALL.format(address=json.dumps(app.config.html_baseurl), wheel=wheel(app).name)
    for name, sign in LIBRARIES.items():
        if re.search(sign, code):
            source += INSTALL_LIBRARY.format(name=name, requirement=_requirement(name))
    first_code = [*(cell.cell_type for cell in notebook.cells), "code"].index("code")
    notebook.cells.insert(first_code, new_code_cell(source, id="install"))


def _requirement(library: str) -> str:
    """The library with the version that the package's extras ask for."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"].values()
    return next(line for extra in extras for line in extra if line.startswith(library))


def setup(app: Sphinx) -> None:
    app.connect("config-inited", read_address)
    app.connect("builder-inited", build_wheel)
