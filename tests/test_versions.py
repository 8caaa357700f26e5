"""The versions that we allow are the versions that we test."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tools.execution import execute

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DECLARED = sorted(set(PROJECT["dependencies"]).union(*PROJECT["optional-dependencies"].values()))
RELOCK = "run `make lock`"


def bound(requirement, operator):
    found = [Version(spec.version) for spec in requirement.specifier if spec.operator == operator]
    assert len(found) == 1, f"{requirement} needs one bound with {operator}"
    return found[0]


def pins(lock):
    lines = (ROOT / lock).read_text(encoding="utf-8").splitlines()
    return {canonicalize_name(pin.name): bound(pin, "==") for pin in map(Requirement, lines)}


def test_the_lowest_lock_pins_each_dependency_at_its_floor():
    floors = [(canonicalize_name(r.name), bound(r, ">=")) for r in map(Requirement, DECLARED)]
    pinned = pins("requirements-lowest.lock")
    assert [(name, pinned.get(name)) for name, _ in floors] == floors, RELOCK


@pytest.mark.parametrize("lock", ["requirements.lock", "requirements-newest.lock"])
def test_the_other_locks_pin_versions_that_we_allow(lock):
    pinned = pins(lock)
    for requirement in map(Requirement, DECLARED):
        version = pinned.get(canonicalize_name(requirement.name))
        assert version is not None, f"{requirement} is missing: {RELOCK}"
        assert version in requirement.specifier, RELOCK


def test_the_lowest_python_is_the_one_that_we_declare():
    makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
    (lowest,) = re.findall(r"^LOWEST := (.+)$", makefile, re.MULTILINE)
    assert PROJECT["requires-python"] == f">={lowest}"


def test_pandas_is_tested_with_pyarrow_and_without():
    assert "pyarrow" in pins("requirements.lock")
    assert "pyarrow" not in pins("requirements-newest.lock")


def test_the_guide_runs_without_a_warning_on_the_installed_versions():
    """Readers copy the guide's code, whatever versions they have."""
    cells = execute(ROOT / "book" / "your-own-data.ipynb").cells
    printed = "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    ((exact, estimate),) = re.findall(r"(-?[\d.]+) exactly, (-?[\d.]+) by ArviZ", printed)
    assert float(estimate) == pytest.approx(float(exact), abs=1)
