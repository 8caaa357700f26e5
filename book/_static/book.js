// Small repairs to the theme, for readers who use a keyboard, a screen reader or a printer.

const SCROLLERS = "mjx-container[display], pre, .pst-scrollable-table-container, .text_html";

// Whatever scrolls sideways can be reached by keyboard, and shows that there is more to see.
function markScroller(element) {
  const hidden = element.scrollWidth - element.clientWidth;
  if (hidden > 0) element.tabIndex = 0;
  element.classList.toggle("more-right", hidden - element.scrollLeft > 2);
}

addEventListener("load", async () => {
  for (const button of document.querySelectorAll(".sidebar-toggle")) {
    const menu = button.matches(".primary-toggle");
    button.setAttribute("aria-label", menu ? "Contents of the book" : "Contents of this page");
  }
  for (const fold of document.querySelectorAll("nav.bd-links a + details")) {
    const page = fold.previousElementSibling.textContent;
    fold.querySelector("summary").setAttribute("aria-label", `Pages under ${page}`);
  }
  for (const entry of document.querySelectorAll(".citation-list > .citation")) {
    entry.setAttribute("role", "listitem");
  }

  await window.MathJax?.startup?.promise;
  // MathML adds nothing to the name of a control, so there the TeX stands in for it.
  for (const { math, typesetRoot } of window.MathJax?.startup?.document?.math ?? []) {
    if (!typesetRoot?.closest("button, label, summary, a")) continue;
    typesetRoot.setAttribute("role", "img");
    typesetRoot.setAttribute("aria-label", math.replaceAll("\\", " "));
  }
  const resized = new ResizeObserver((entries) => entries.forEach((e) => markScroller(e.target)));
  for (const element of document.querySelectorAll(`.bd-article :is(${SCROLLERS})`)) {
    resized.observe(element);
    element.addEventListener("scroll", () => markScroller(element));
  }
  document.documentElement.dataset.ready = "";
});

// On a phone each list of contents is a drawer, which the theme leaves open over the chosen text.
addEventListener("click", ({ target }) => {
  target.closest("a[href]")?.closest("dialog[id$=sidebar-modal]")?.close();
});

// Paper is white, and nothing on it can be unfolded.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  const folded = document.querySelectorAll("details.sd-dropdown:not([open])");
  dataset.theme = "light";
  folded.forEach((details) => (details.open = true));
  const restore = () => {
    dataset.theme = theme;
    folded.forEach((details) => (details.open = false));
  };
  addEventListener("afterprint", restore, { once: true });
});
