// Runs Pyodide away from the page, so that the page stays alive and can end it.

let checkInPage;

// Pyodide reports no progress, so count the bytes of all that it fetches.
function reportDownloads(total) {
  const plainFetch = fetch;
  let arrived = 0;
  const count = (chunk) => postMessage({ loaded: Math.min(1, (arrived += chunk.length) / total) });
  self.fetch = async (...request) => {
    const response = await plainFetch(...request);
    if (!response.ok) throw new Error(`${response.url} gave status ${response.status}.`);
    const copy = response.clone().body.pipeTo(new WritableStream({ write: count }));
    copy.catch(() => {}); // whoever reads the original reports its failure
    return response;
  };
}

async function start(site, { folder, package: ours, bytes }) {
  const indexURL = new URL(folder, site).href;
  reportDownloads(bytes);
  const download = async (address) => (await fetch(address)).arrayBuffer();
  const [pyodide, ...archives] = await Promise.all([
    import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL })),
    download(`${indexURL}libraries.zip`),
    download(new URL(ours, site)),
  ]);
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir: "/libraries" });
  pyodide.setStdin({ error: true });
  pyodide.runPython("import sys; sys.path.append('/libraries')");
  return pyodide.pyimport("lecture_code.course.in_page").check_in_page;
}

// Pyodide leaves some failures of its download unhandled, and would then wait for ever.
onunhandledrejection = ({ reason }) => postMessage({ failure: String(reason) });

onmessage = async ({ data: { site, runtime, notebook, question } }) => {
  checkInPage ??= await start(site, runtime);
  postMessage({ loaded: null });
  const result = checkInPage(notebook, question);
  postMessage({ result: result.toJs({ dict_converter: Object.fromEntries }) });
  result.destroy();
};
