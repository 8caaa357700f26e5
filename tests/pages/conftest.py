from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest

from lecture_code.pages import output


@pytest.fixture(autouse=True)
def _close_figures():
    plt.close("all")  # any that a test in another folder left open
    yield
    plt.close("all")


@pytest.fixture
def displayed(monkeypatch):
    """What a notebook would have shown."""
    outputs = []

    def display(data, raw, metadata):
        outputs.append(SimpleNamespace(data=data, site=metadata.get(output.KEY)))

    monkeypatch.setattr(output, "display", display)
    return outputs
