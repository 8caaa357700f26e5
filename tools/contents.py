"""The pages that `_toc.yml` lists, each as a path from the root with no suffix."""

from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parents[1]


def parts() -> dict[str, list[str]]:
    """The pages of each part, by its caption."""
    return {part["caption"]: _files(part["chapters"]) for part in _toc()["parts"]}


def pages() -> list[str]:
    """Every page, in reading order."""
    return [_toc()["root"], *(page for part in parts().values() for page in part)]


def _files(entries: list[dict[str, Any]]) -> list[str]:
    return [file for e in entries for file in [e["file"], *_files(e.get("sections", []))]]


def _toc() -> dict[str, Any]:
    return yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
