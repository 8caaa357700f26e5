"""Figures and sliders, each with a name, a caption, alt text and a text form."""

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from lecture_code.pages import images
from lecture_code.pages.output import building_site, show
from lecture_code.pages.statistics import describe

Value = TypeVar("Value")
MOST_FRAMES = 40

_numbers: dict[str, str] = {}


def number_figures(numbers: Mapping[str, str]) -> None:
    """From now on, give the captions of the figures with these names these numbers.

    The build writes this call into each notebook that readers download, whose prose cites the
    numbers that the site gave. An author never needs it.
    """
    _numbers.clear()
    _numbers.update(numbers)


def heading(number: str | None) -> str:
    """The Markdown that starts a caption in Jupyter."""
    return f"*Figure {number}.*" if number else "*Figure.*"


def figure(fig: Figure, name: str, *, caption: str, alt: str) -> None:
    """Show a figure and close it.

    `name` is unique in the book, and {numref}`name` refers to the figure. `caption` is Markdown
    and says what to see. `alt` is plain text that describes the picture to one who cannot see it.
    """
    about = _about(name, caption=caption, alt=alt)
    data = {"text/plain": f"Figure {name}\n{describe(fig)}", "image/png": images.png(fig)}
    show(data, kind="figure", frames=[_finish(fig)], **about)
    _say(f"{heading(_numbers.get(name))} {about['caption']}")


def slider(
    draw: Callable[[Value], Figure],
    values: Iterable[Value],
    name: str,
    *,
    label: str,
    predict: str,
    explain: str,
    caption: str,
    alt: str,
    start: Value | None = None,
    readout: Callable[[Value], str] = "{:,g}".format,
) -> None:
    """Show the figures `draw(value)` behind a slider; Jupyter and print show the one at `start`.

    `label` names the quantity, and `readout` writes its value. `predict` is the question to answer
    before moving the slider, and `explain` is the answer, which is folded away.
    """
    about = _about(name, label=label, predict=predict, explain=explain, caption=caption, alt=alt)
    values = list(values)
    if not 2 <= len(values) <= MOST_FRAMES:
        raise ValueError(f"values has {len(values)} items. Give from 2 to {MOST_FRAMES}.")
    if start is not None and start not in values:
        raise ValueError(f"start is {start!r}. Give one of the values: {values}.")
    still = 0 if start is None else values.index(start)
    readouts = [readout(value) for value in values]

    data, texts, frames = {}, [f"Slider {name}"], []
    for position, value in enumerate(values):
        fig = draw(value)
        if not isinstance(fig, Figure):
            raise ValueError(f"draw returned {fig!r}. End it with `return fig`.")
        texts += [f"At {readouts[position]}", textwrap.indent(describe(fig), "  ")]
        if position == still:
            data["image/png"] = images.png(fig)
        frames.append(_finish(fig))
    data["text/plain"] = "\n".join(texts)

    _say(f"**Predict first.** {about['predict']}")
    show(data, kind="slider", frames=frames, readouts=readouts, start=still, **about)
    _say(
        f"{heading(_numbers.get(name))} {about['caption']}\n\n"
        f"Shown here: {about['label']} = {readouts[still]}. On the website this is a slider.\n\n"
        f"<details><summary>What happens, and why</summary>\n\n{about['explain']}\n\n</details>"
    )


def _about(name: str, **texts: str) -> dict[str, Any]:
    """The checked name, and the texts with the line breaks of their source code removed."""
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise ValueError(f"name is {name!r}. Use small letters, digits and hyphens: 'oxygen-data'.")
    for argument, text in texts.items():
        if not text.strip():
            raise ValueError(f"{argument} is empty. Write it for {name!r}.")
        if re.search(r"[\a\b\f\r\t\v]", text):
            raise ValueError(f'{argument} holds a control character. Write LaTeX in r"...".')
    return {"name": name} | {argument: " ".join(text.split()) for argument, text in texts.items()}


def _finish(fig: Figure) -> list[images.Image]:
    rendered = images.for_site(fig) if building_site() else []
    plt.close(fig)
    return rendered


def _say(markdown: str) -> None:
    """Words for a reader in Jupyter; the site sets the same words in its own way."""
    show({"text/markdown": markdown}, kind="jupyter-only")
