// Chooses the words that a result quotes, and sets them with the matches marked.

// In words that carry meaning.
const EXCERPT_LENGTH = 30;
const LEAD_IN = 12;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className && { className });
  made.append(...children);
  return made;
}

// The stretches of one piece to mark. Neighbours run together, so "g-prior" is one mark.
function stretches(words, matched, piece) {
  const found = [];
  for (const [position, word] of words.entries()) {
    if (word.piece !== piece || !matched.has(position)) continue;
    if (found.length && matched.has(position - 1)) found.at(-1).end = word.end;
    else found.push({ start: word.start, end: word.end });
  }
  return found;
}

// A line as nodes. Where the query occurs as a phrase, its words alone are not marked.
function setLine(line, query) {
  const words = wordsOf(line);
  const hits = query.find(words);
  const inPhrase = new Set(hits.flatMap(({ run }) => (run.covers.length > 1 ? run.covers : [])));
  const marked = hits.filter(({ run }) => run.covers.length > 1 || !inPhrase.has(run.covers[0]));
  const matched = new Set(marked.flatMap((hit) => hit.covers));
  // A browser takes maths for a picture, and would start a line with the comma that follows it.
  const punctuation = (piece) =>
    (line[piece - 1]?.tex && line[piece]?.match?.(/^\p{P}*/u)[0]) || "";
  return line.flatMap((content, piece) => {
    if (content.tex !== undefined) {
      const maths = element("span", "math", `\\(${content.tex}\\)`);
      return element("span", "unbroken", maths, punctuation(piece + 1));
    }
    const text = content.code ?? content;
    const nodes = [];
    let done = punctuation(piece).length;
    for (const { start, end } of stretches(words, matched, piece)) {
      nodes.push(text.slice(done, start), element("mark", "", text.slice(start, end)));
      done = end;
    }
    nodes.push(text.slice(done));
    return content.code === undefined ? nodes : element("code", "", ...nodes);
  });
}

// Part of a line, around the word at `position`. Maths is never cut.
function shorten(line, words, position) {
  const from = Math.max(0, Math.min(position - LEAD_IN, words.length - EXCERPT_LENGTH));
  const first = from > 0 && words[from];
  const last = from + EXCERPT_LENGTH < words.length && words[from + EXCERPT_LENGTH - 1];
  const kept = line.flatMap((content, piece) => {
    if (piece < first.piece || piece > last.piece) return [];
    const cut = (text) =>
      text.slice(
        piece === first.piece ? first.start : 0,
        piece === last.piece ? last.end : text.length,
      );
    if (content.tex !== undefined) return content;
    return content.code === undefined ? cut(content) : { code: cut(content.code) };
  });
  return [...(first ? ["… "] : []), ...kept, ...(last ? ["\u00a0…"] : [])];
}

// The first line with the most of the query in it. Code is quoted only if it beats all the prose.
function excerpt(section, query) {
  const code = section.code.flatMap((listing) => listing.split("\n"));
  const lines = [...section.prose, ...code.map((text) => [{ code: text.trim() }])];
  // A definition starts with what matters, and its name is in the heading.
  const isDefinition = section.kind === "term" || section.kind === "object";
  const isNamed = isDefinition && query.share(query.find(wordsOf(section.heading))) === 1;
  let best;
  for (const line of isNamed ? lines.slice(0, 1) : lines) {
    const words = wordsOf(line);
    const hits = query.find(words);
    const worth = new Set(hits.flatMap(({ run }) => [run, ...run.covers])).size;
    const hit = hits.find(({ run }) => run.covers.length > 1) ?? hits[0];
    if (!best || worth > best.worth) best = { line, words, worth, position: hit?.covers[0] ?? 0 };
  }
  return best ? setLine(shorten(best.line, best.words, best.position), query) : [];
}
