// A student's answers to one set: kept in the browser, and saved as the set's notebook.

const SET = JSON.parse(document.getElementById("exercise-set").textContent);
const SITE = new URL("..", location.href);

// Students come back to what they stored, so these keys must never change. They hold the site's
// path, because all the sites of one owner on GitHub Pages share their storage.
const storageKey = (kind, question) => `lecture-code:${SITE.pathname}:${kind}:${question}`;

// Each works, and returns null or false, in a browser that refuses to store anything.
function recall(kind, question) {
  try {
    return localStorage.getItem(storageKey(kind, question));
  } catch {
    return null;
  }
}

function remember(kind, question, text) {
  try {
    if (text === null) localStorage.removeItem(storageKey(kind, question));
    else localStorage.setItem(storageKey(kind, question), text);
    return true;
  } catch {
    return false;
  }
}

// The notebook's JSON, with what is in the page's boxes now.
function filledNotebook() {
  const notebook = structuredClone(SET.notebook);
  for (const box of document.querySelectorAll(".workbench")) {
    const { question } = box.dataset;
    const cell = notebook.cells.find((cell) => cell.metadata.nbgrader?.grade_id === question);
    cell.source = box.querySelector("textarea").value || cell.source;
  }
  // A site that was built without its address still knows where it is being read.
  const installer = notebook.cells.find((cell) => cell.id === "install");
  if (SITE.protocol !== "file:") {
    installer.source = installer.source.replace('SITE = ""', () => `SITE = "${SITE.href}"`);
  }
  return JSON.stringify(notebook, null, 1);
}
