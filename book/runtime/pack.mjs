// Turns the folder `wheels` into out/libraries.zip. Only Pyodide's own Python can write its bytecode.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
for (const name of readdirSync("wheels")) {
  const wheel = new Uint8Array(readFileSync(`wheels/${name}`));
  pyodide.unpackArchive(wheel, "wheel", { extractDir: "/libraries" });
}
pyodide.runPython(readFileSync("pack.py", "utf8"));
writeFileSync("out/libraries.zip", pyodide.FS.readFile("/libraries.zip"));
