import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecture_code import pages
from lecture_code.pages import figures, images
from lecture_code.pages.output import SITE_VARIABLE
from lecture_code.plots import style

WORDS = {"label": "Slope", "predict": "Up?", "explain": "Up.", "caption": "A line.", "alt": "Line"}


def draw(slope):
    fig, ax = style.subplots()
    ax.plot([0, 1], [0, slope])
    return fig


def test_the_site_adds_nothing_that_nbval_compares(displayed, monkeypatch):
    pages.figure(draw(1), "line", caption="A\n    line.", alt="Line")
    monkeypatch.setenv(SITE_VARIABLE, "1")
    pages.figure(draw(1), "line", caption="A line.", alt="Line")
    assert [out.data for out in displayed[:2]] == [out.data for out in displayed[2:]]
    assert "<svg" in displayed[2].site["frames"][0][0]["svg"]
    assert not plt.get_fignums()


def test_the_text_form_of_a_slider_covers_every_frame(displayed):
    for last in (3, -3):
        pages.slider(draw, [1, 2, last], "line", start=2, readout=lambda v: str(abs(v)), **WORDS)
    first, second = (out.data for out in displayed if out.site["kind"] == "slider")
    assert first["image/png"] == second["image/png"] == images.png(draw(2))
    assert first["text/plain"] != second["text/plain"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "../line"}, "name is"),
        ({"alt": " "}, "alt is empty"),
        ({"caption": "$\beta$"}, "caption holds a control character"),
        ({"values": range(1000)}, "values has 1000"),
        ({"start": 5}, "start is 5"),
        ({"draw": lambda slope: None}, "return fig"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        pages.slider(**{"draw": draw, "values": [1, 2], "name": "line", **WORDS, **change})


def test_panels_side_by_side_are_stacked_for_phones():
    fig, (first, second) = style.subplots(1, 2, sharey=True)
    first.set_ylabel("Change")
    wide, stacked = images.for_site(fig)
    assert stacked["inches"][0] < style.WIDTH < wide["inches"][0]
    assert first.get_position().y0 > second.get_position().y1
    assert second.get_ylabel() == "Change"
    assert second.get_yticklabels()


def test_a_large_scatter_stays_light():
    fig, ax = style.subplots()
    ax.scatter(*np.random.default_rng(0).normal(size=(2, 20_000)), s=2)
    (image,) = images.for_site(fig)
    assert len(image["svg"]) < 400_000


def test_a_caption_has_a_number_once_it_is_given_one(displayed, monkeypatch):
    monkeypatch.setattr(figures, "_numbers", {})
    pages.number_figures({"line": "2.1", "lines": "2.2"})
    pages.figure(draw(1), "line", caption="A line.", alt="Line")
    pages.slider(draw, [1, 2], "lines", **WORDS)
    pages.figure(draw(1), "other", caption="A line.", alt="Line")
    words = [out.data.get("text/markdown", "") for out in displayed]
    headings = [text.partition(" A line.")[0] for text in words if "A line." in text]
    assert headings == ["*Figure 2.1.*", "*Figure 2.2.*", "*Figure.*"]
