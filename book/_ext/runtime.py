"""The Python and the editor of the exercise pages, fetched from npm and PyPI at pinned versions."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

from tools.contents import ROOT

PINS = ROOT / "book" / "runtime"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
PYODIDE_NOTICE = """Pyodide is under the Mozilla Public License 2.0. Its source is at
https://github.com/pyodide/pyodide. libraries.zip holds the licences of NumPy, sympy and mpmath.
Those of the editor follow."""
FETCH_SECONDS = 600


class UnavailableError(Exception):
    """The runtime cannot be fetched on this machine. The message says why."""


def built(cache: Path) -> Path:
    """The folder in `cache` that holds the runtime's files, made afresh when a pin changes."""
    sources = sorted(path for path in [*PINS.iterdir(), Path(__file__)] if path.is_file())
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    if not (cache / version).exists():
        shutil.rmtree(cache, ignore_errors=True)
        work = shutil.copytree(PINS, cache / "work")
        _assemble(work, work / "out")
        # Renaming is atomic, so an interrupted build leaves no half of a runtime.
        (work / "out").rename(cache / version)
        shutil.rmtree(work)
    return cache / version


def _assemble(work: Path, out: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise UnavailableError("npm is not on the PATH. Install Node.js, and build again.")
    _fetch("npm", [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], work)
    modules = work / "node_modules"
    python = json.loads((modules / "pyodide" / "pyodide-lock.json").read_bytes())["info"]
    wheels = [
        *("--requirement", "wheels.txt", "--dest", "wheels", "--no-deps", "--only-binary", ":all:"),
        *("--platform", f"pyemscripten_{python['abi_version']}_{python['arch']}"),
        *("--python-version", python["python"]),
    ]
    _fetch("pip", [sys.executable, "-m", "pip", "download", "--quiet", *wheels], work)
    subprocess.run([npm, "run", "--silent", "build"], cwd=work, check=True)
    for name in PYODIDE_FILES:
        shutil.copy(modules / "pyodide" / name, out)
    licences = {path.read_text(encoding="utf-8") for path in modules.glob("**/LICENSE")}
    notices = "\n\n".join([PYODIDE_NOTICE, *sorted(licences)])
    (out / "LICENSES.txt").write_text(notices, encoding="utf-8")


def _fetch(tool: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=FETCH_SECONDS)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        reason = (error.stderr or b"").decode(errors="replace").strip()
        raise UnavailableError(f"{tool} could not fetch them.\n{reason}") from None
