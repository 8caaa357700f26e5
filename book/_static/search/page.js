// Fills the search page from the query in its address. Text reaches the page only as text nodes.

const RESULTS_AT_ONCE = 20;

function setResult(section, query) {
  const link = element("a", "", ...setLine(section.heading, query));
  link.href = section.url;
  const chapter = section.chapter ? [[`Chapter ${section.chapter}`]] : [];
  const trail = [...chapter, ...section.trail].flatMap((line, n) => (n ? [" › ", ...line] : line));
  return element(
    "li",
    "",
    link,
    element("p", "trail", ...setLine(trail, new Query(""))),
    element("p", "excerpt", ...excerpt(section, query)),
  );
}

function describe(text, { query, complete, sections: { length } }) {
  if (!query.words.length) return `“${text}” has no word to search for. Try a term or a name.`;
  if (!length) return `Nothing matches “${text}”. Check the spelling, or try another word.`;
  if (!complete) return `No section has every word of “${text}”. These have some.`;
  return `${length} ${length === 1 ? "section matches" : "sections match"} “${text}”.`;
}

function showSearch(text) {
  const field = document.querySelector(".bd-search-container input[name=q]");
  const list = document.getElementById("search-results");
  const more = document.getElementById("search-more");
  field.value = text;
  // With results to read, a phone's keyboard would only cover them.
  if (!text) return field.focus();

  const found = search(text, SECTIONS);
  const showMore = () => {
    const next = found.sections.slice(list.children.length).slice(0, RESULTS_AT_ONCE);
    const items = next.map((section) => setResult(section, found.query));
    list.append(...items);
    more.hidden = list.children.length === found.sections.length;
    return items;
  };
  document.title = `${text} - ${document.title}`;
  document.getElementById("search-status").textContent = describe(text, found);
  showMore();
  more.addEventListener("click", async () => {
    const items = showMore();
    items[0].querySelector("a").focus();
    await MathJax.startup.promise;
    MathJax.typeset(items);
  });
}

showSearch(new URLSearchParams(location.search).get("q")?.trim() ?? "");
