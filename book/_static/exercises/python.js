// The page's side of the worker that runs Python. It starts with the first check.

const WORKER = new URL("worker.js", document.currentScript.src);

class Python {
  #worker = null;
  #fail = null;

  // Why no answer can be checked here, or "".
  get obstacle() {
    if (!SET.runtime) {
      return "This copy of the site was built without Python for the page. Save your work as a notebook, and check it there.";
    }
    if (location.protocol === "file:") {
      return "A browser cannot run Python in a page that is opened from disk. In the site's folder, the one with course.zip, run\n\npython3 -m http.server --bind 127.0.0.1\n\nand open http://127.0.0.1:8000. Copy your answers across, as the browser keeps them apart for each address.";
    }
    return "";
  }

  // Resolves to the result of `check_in_page`, or to null if it is stopped. `progress` gets the
  // share of the download that has arrived, and then null when the answer starts to run.
  check(notebook, question, progress) {
    this.stop();
    this.#worker ??= new Worker(WORKER, { type: "module" });
    return new Promise((resolve, reject) => {
      const settle = (finish, value) => {
        this.#fail = null;
        finish(value);
      };
      this.#fail = (error) => (error ? settle(reject, error) : settle(resolve, null));
      this.#worker.onerror = () => this.#discard(new Error("Python could not be loaded."));
      this.#worker.onmessage = ({ data }) => {
        if ("result" in data) settle(resolve, data.result);
        else if ("failure" in data) this.#discard(new Error(data.failure));
        else progress(data.loaded);
      };
      this.#worker.postMessage({ site: SITE.href, runtime: SET.runtime, notebook, question });
    });
  }

  // End the check that is running, if any. Only ending its worker can stop an endless loop.
  stop() {
    if (this.#fail) this.#discard();
  }

  #discard(error) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#fail?.(error);
  }
}
