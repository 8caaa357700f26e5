"""Build only some pages, into a folder of their own. The other pages stand in as bare titles."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from tools import contents
from tools.contents import ROOT

SHARED = [
    "_config.yml",
    "_toc.yml",
    "book/_static",
    "book/references.bib",
    "book/reference/bibliography.md",
    # Pages include files from these.
    "benchmarks",
    "lecture_code",
]
MARKER = ".preview"


def stage(sources: dict[str, Path], folder: Path) -> None:
    """Make `folder` a book in which each page named in `sources` comes from the file given."""
    for name in (name for name in SHARED if (ROOT / name).exists()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    for page in contents.pages():
        target = folder / f"{page}.md"
        target.parent.mkdir(parents=True, exist_ok=True)
        if page in sources:
            shutil.copy(sources[page], target.with_suffix(sources[page].suffix))
        elif not target.exists():
            target.write_text(f"# {target.stem}\n", encoding="utf-8")


def build(folder: Path, out: Path) -> subprocess.CompletedProcess[bytes]:
    """Build the book in `folder` into `out`/_build/html, with warnings as errors."""
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    options = ["--path-output", str(out), "--warningiserror", "--keep-going", "--quiet"]
    return subprocess.run([*command, str(folder), *options], cwd=ROOT, capture_output=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path, help="files that _toc.yml lists")
    parser.add_argument("--out", type=Path, default=ROOT / "_build" / "preview")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    known = {(ROOT / page).resolve(): page for page in contents.pages()}
    sources = {}
    for path in arguments.pages:
        if not path.is_file() or path.resolve().with_suffix("") not in known:
            parser.error(f"{path} is not a file that _toc.yml lists")
        sources[known[path.resolve().with_suffix("")]] = path
    if not (out / MARKER).exists() and any(out.glob("*")):
        parser.error(f"{out} holds other files; give --out a new folder")

    for stale in ("source", "_build/html", "_build/.doctrees"):
        shutil.rmtree(out / stale, ignore_errors=True)
    stage(sources, out / "source")
    (out / MARKER).touch()
    result = build(out / "source", out)
    sys.stderr.buffer.write(result.stderr)
    for page in sources:
        if (written := out / "_build" / "html" / f"{page}.html").exists():
            print(written)
    return result.returncode


if __name__ == "__main__":
    sys.exit(main())
