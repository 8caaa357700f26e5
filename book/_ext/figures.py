"""The `plotted` directive: a numbered figure or slider that a notebook drew.

Every figure is also a file, `_figures/NAME.svg`; for a slider that is its first view.
"""

import json
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from book._ext.markup import inline, raw
from book._ext.notebooks import executed, shown

FOLDER = "_figures"
PIXELS_PER_INCH = 108
PHONE = "screen and (max-width: 575px)"


class Plotted(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        drawn = shown(executed[self.env.docname], "figure", "slider")
        item = next(item for item in drawn if item["name"] == self.arguments[0])
        files = self.write_files(item)
        figure = nodes.figure("", raw(_picture(item, files)), classes=["plotted"])
        if item["kind"] == "slider":
            figure += self.control(item, files)
        figure += nodes.caption("", "", inline(self, item["caption"]))
        self.options["name"] = item["name"]
        figure["ids"].append(item["name"])
        self.add_name(figure)
        self.set_source_info(figure)
        if item["kind"] == "figure":
            return [figure]
        predict = self.parse_text_to_nodes(f"**Predict first.** {item['predict']}")
        explain = self.parse_text_to_nodes(
            f"```{{dropdown}} What happens, and why\n{item['explain']}\n```"
        )
        prompt = nodes.container("", *predict, classes=["predict"])
        return [nodes.container("", prompt, figure, *explain, classes=["slider"])]

    def write_files(self, item: dict[str, Any]) -> list[list[str]]:
        """Write each frame's images, and return their addresses as seen from the page."""
        folder = Path(self.env.app.outdir) / FOLDER
        folder.mkdir(parents=True, exist_ok=True)
        prefix = "../" * self.env.docname.count("/") + FOLDER
        addresses: list[list[str]] = []
        for position, images in enumerate(item["frames"]):
            stem = item["name"] + ("" if position == item.get("start", 0) else f".{position}")
            addresses.append([])
            for image, suffix in zip(images, (".svg", ".stacked.svg"), strict=False):
                (folder / f"{stem}{suffix}").write_text(image["svg"], encoding="utf-8")
                addresses[-1].append(f"{prefix}/{stem}{suffix}")
        return addresses

    def control(self, item: dict[str, Any], files: list[list[str]]) -> nodes.Node:
        name, readout = f"{item['name']}-input", escape(item["readouts"][item["start"]])
        frames = escape(json.dumps({"files": files, "readouts": item["readouts"]}))
        return nodes.container(
            "",
            raw(f'<span><label for="{name}">'),
            inline(self, item["label"]),
            raw(
                f'</label> = <output for="{name}" aria-hidden="true">{readout}</output></span>'
                f'<input type="range" id="{name}" min="0" max="{len(files) - 1}" '
                f'value="{item["start"]}" aria-valuetext="{readout}" autocomplete="off" '
                f'data-frames="{frames}">'
            ),
            classes=["slider-control"],
        )


def _picture(item: dict[str, Any], files: list[list[str]]) -> str:
    start = item.get("start", 0)
    sizes = [
        'width="{:.0f}" height="{:.0f}"'.format(*(PIXELS_PER_INCH * x for x in image["inches"]))
        for image in item["frames"][start]
    ]
    wide, *stacked = files[start]
    source = f'<source media="{PHONE}" srcset="{stacked[0]}" {sizes[1]}>' if stacked else ""
    return f'<picture>{source}<img src="{wide}" {sizes[0]} alt="{escape(item["alt"])}"></picture>'


def setup(app: Sphinx) -> None:
    app.add_directive("plotted", Plotted)
    # After book.js, which unfolds what print.js measures.
    app.add_js_file("print.js", priority=900)
