// A link to one of the site's notebooks or Markdown sources saves the file, instead of showing it.

function saveAs(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // The browser reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// From disk, a browser ignores `download` and lets no page fetch a file. It does run scripts, so
// book/_ext/saving.py puts one beside each file, which hands over the file's text.
function saveFromDisk(link) {
  const script = document.createElement("script");
  script.src = `file://${link.host}${link.pathname}.js`;
  script.addEventListener("text", ({ detail }) => saveAs(link.download, detail));
  script.addEventListener("error", () => location.assign(link.href));
  document.head.append(script);
}

addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href]");
  if (!link || event.defaultPrevented || !/\.(ipynb|md)$/.test(link.pathname)) return;
  // Links to Colab and GitHub end in .ipynb too.
  if (link.protocol !== location.protocol || link.host !== location.host) return;
  link.download ||= decodeURIComponent(link.pathname.split("/").pop());
  link.removeAttribute("target");
  if (location.protocol === "file:") {
    event.preventDefault();
    saveFromDisk(link);
  }
});
