"""A real JupyterLab, and what a notebook looks like in it."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    # JupyterLab as it comes, and with nothing to ask of other servers.
    "--LabServerApp.labextensions_path=[]",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
# JupyterLab would otherwise draw only the cells that are on the screen.
SETTINGS = {"windowingMode": "none", "kernelShutdown": True}

OPEN = """async (path) => {
  await jupyterapp.restored;
  window.panel = await jupyterapp.commands.execute("docmanager:open", { path });
  await Promise.all([panel.context.ready, panel.revealed]);
}"""
RUN_ALL = """async () => {
  window.finished = false;
  await panel.sessionContext.ready;
  await panel.sessionContext.session.kernel.info;
  await jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
  jupyterapp.commands.execute("notebook:run-all-cells").finally(() => (window.finished = true));
}"""
CLOSE = """async () => {
  await panel.sessionContext.ready;
  await panel.sessionContext.shutdown();
  panel.dispose();
}"""
# True once every cell is drawn and MathJax has nothing left in its queue.
SETTLED = """async () => {
  const drawn = panel.content.widgets.every((cell) => cell.node.isConnected) &&
    [...panel.node.querySelectorAll(".jp-RenderedMarkdown")].every((n) => n.childElementCount);
  const before = panel.node.querySelectorAll("*").length;
  await panel.content.rendermime.latexTypesetter.typeset(document.createElement("div"));
  await new Promise((resolve) => setTimeout(resolve, 200));
  return drawn && before === panel.node.querySelectorAll("*").length;
}"""
READ = """() => {
  const all = (selector) => [...panel.node.querySelectorAll(selector)];
  const words = (node) => {
    const copy = node.cloneNode(true);
    copy.querySelectorAll("mjx-container, code, .jp-InternalAnchorLink").forEach((n) => n.remove());
    return copy.textContent;
  };
  const cells = panel.content.widgets;
  return {
    formulas: all("mjx-container > mjx-math").map((node) => node.dataset.latex),
    errors: all("mjx-merror, mjx-mtext[style*='color: red']").map((node) => node.outerHTML),
    prose: all(".jp-RenderedMarkdown").map(words).join("\\n"),
    captions: all(".jp-OutputArea p").map(words).filter((text) => text.startsWith("Figure")),
    questions: all(".jp-MarkdownOutput p > strong:first-child").map(words)
      .filter((text) => /^\\d+\\.$/.test(text)),
    outputs: all(".jp-OutputArea-output").map((node) => [node.dataset.mimeType, node.textContent]),
    unrun: cells.filter(({ model }) => model.executionCount === null).length,
  };
}"""


@contextmanager
def serve(notebooks, home):
    """The address of a JupyterLab in the folder `notebooks`, with its own files in `home`."""
    settings = home / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text(json.dumps(SETTINGS))
    token = secrets.token_hex()
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTER_TOKEN": token,
        "IPYTHONDIR": str(home / "ipython"),
    }
    environment.pop("MPLBACKEND", None)
    log = home / "log"
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with log.open("w") as stream:
        server = subprocess.Popen(
            command, cwd=notebooks, env=environment, stdout=stream, stderr=stream
        )
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text():
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        (about,) = (home / "runtime").glob("jpserver-*.json")
        yield f"{json.loads(about.read_text())['url']}lab?token={token}"
    finally:
        server.terminate()
        server.wait()


class Lab:
    """A browser's tab with JupyterLab in it, which shows one notebook at a time."""

    def __init__(self, tab, address):
        self.tab = tab
        tab.set_default_timeout(120_000)
        tab.goto(address)
        tab.wait_for_function("window.jupyterapp")

    @contextmanager
    def opened(self, path):
        self.tab.evaluate(OPEN, path)
        try:
            yield
        finally:
            self.tab.evaluate(CLOSE)

    def run_all(self):
        self.tab.evaluate(RUN_ALL)
        self.tab.wait_for_function("window.finished", polling=200, timeout=600_000)

    def read(self):
        deadline = time.monotonic() + 120
        while not self.tab.evaluate(SETTLED):
            assert time.monotonic() < deadline, "JupyterLab did not finish drawing the notebook"
        return self.tab.evaluate(READ)
