// Turns text into words, in the same way for the book and for a query.
//
// A line is a list of pieces: plain text, {tex} or {code}. Words are compared by their keys. Two
// neighbours also have a key together, so "R-hat", "R hat" and "rhat" all meet.

const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi
  rho sigma sigma tau upsilon phi chi psi omega`.split(/\s+/); // in Unicode's order
const SPOKEN_COMMANDS = new Set([...GREEK, "hat", "tilde", "bar", "log", "exp", "det"]);
const QUESTION_WORDS = ["an", "can", "do", "does", "how", "should", "what", "when", "which", "why"];
const STOP_WORDS = new Set([...stopwords, ...QUESTION_WORDS]);
const WORD = /(\p{L}[\p{L}\p{M}]*|\p{N}+)(?:['’]s\b)?/gu;

const stemmer = new Stemmer();

// The stemmer knows only the American "-ize".
function keyOf(spelling) {
  return stemmer.stemWord(spelling.replace(/(?<=...)is(?=(e[ds]?|ing|ations?)$)/, "iz"));
}

// A word as typed on a plain keyboard: "β̂" is "betahat", "²" is "2" and "ü" is "u".
function spell(word) {
  return word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[α-ω]/g, (letter) => GREEK[letter.charCodeAt(0) - "α".charCodeAt(0)])
    .replace("\u0302", "hat")
    .replace(/\p{M}/gu, "");
}

// Maths as it is said: \hat\beta is "beta hat", and \frac is nothing.
function speak(tex) {
  return tex
    .replace(/(\\(?:hat|tilde|bar))\b\s*\{?(\\[a-zA-Z]+|[a-zA-Z])/g, "$2$1")
    .replace(/\\([a-zA-Z]+)/g, (_, name) =>
      SPOKEN_COMMANDS.has(name.toLowerCase()) ? ` ${name} ` : " ",
    );
}

// The words of a line that carry meaning, each with its piece and its place in that piece.
function wordsOf(line) {
  const words = [];
  for (const [piece, content] of line.entries()) {
    const text = content.tex === undefined ? (content.code ?? content) : speak(content.tex);
    for (const { 0: whole, 1: word, index } of text.matchAll(WORD)) {
      const spelling = spell(word);
      if (STOP_WORDS.has(spelling)) continue;
      words.push({ spelling, piece, start: index, end: index + whole.length });
    }
  }
  return words;
}

// Every word and every pair of neighbours, with the positions of the words that it covers.
function runsOf(words) {
  return words.flatMap(({ spelling }, position) => {
    const single = { spelling, covers: [position] };
    const next = words[position + 1];
    if (!next) return [single];
    return [single, { spelling: spelling + next.spelling, covers: [position, position + 1] }];
  });
}

class Query {
  // With `unfinished`, each word may be the start of a longer one.
  constructor(text, { unfinished = false } = {}) {
    this.words = wordsOf([{ tex: text }]);
    this.runs = runsOf(this.words).map((run) => ({ ...run, key: keyOf(run.spelling) }));
    this.unfinished = unfinished;
    // As in lc.fit, from_formula and GPrior.
    this.isCode = /^[\w.]*([a-z][._][A-Za-z]|[A-Za-z][A-Z][a-z])[\w.]*(\(\))?$/.test(text);
  }

  // Where the query occurs among `words`: the query's run, and the positions that match it.
  find(words) {
    const hits = [];
    for (const { spelling, covers } of runsOf(words)) {
      for (const run of this.runs) {
        // Stemming is slow, and leaves the first letters alone.
        if (!spelling.startsWith(run.key.slice(0, Math.min(3, run.key.length - 1) || 1))) continue;
        const begun = this.unfinished && covers.length === 1 && spelling.startsWith(run.spelling);
        if (begun || keyOf(spelling) === run.key) {
          hits.push({ run, covers, asTyped: spelling === run.spelling });
        }
      }
    }
    return hits;
  }

  // The share of the query's words that `hits` account for.
  share(hits) {
    return new Set(hits.flatMap((hit) => hit.run.covers)).size / this.words.length;
  }
}
