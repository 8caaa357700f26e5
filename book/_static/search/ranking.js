// Orders sections for a query: by BM25 on their text, and by how nearly the query is their name.

// What one occurrence counts for, by where it is.
const FIELD_WEIGHTS = {
  heading: 3,
  titles: 2,
  terms: 2,
  trail: 1,
  prose: 1,
  definitions: 0.5,
  code: 0.3,
};
// What it adds to be called exactly what was asked for. The text's own score is at most 1.
const NAME_WEIGHTS = { heading: 1, titles: 1.7, terms: 1.4 };
const OTHER_ORDER = 0.5;
const OTHER_ENDING = 0.7;
const KIND_WEIGHTS = { chapter: 1, term: 1, object: 0.5, other: 0.6, exercise: 0.5 };
const KIND_WEIGHTS_FOR_CODE = { ...KIND_WEIGHTS, object: 1.2 };
// BM25's k1 and b.
const SATURATION = 2;
const LENGTH_PENALTY = 0.5;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// The words of each line of each field.
function fieldsOf(section) {
  const lines = { ...section, heading: [section.heading], code: section.code.map((c) => [c]) };
  const fields = Object.fromEntries(
    Object.keys(FIELD_WEIGHTS).map((field) => [field, lines[field].map(wordsOf)]),
  );
  // A long term also goes by its initials, as in MLE and ESS.
  const initials = (words) => [{ spelling: words.map((word) => word.spelling[0]).join("") }];
  const named = section.kind === "term" ? fields.heading : fields.terms;
  named.push(...named.filter((words) => words.length >= 3).map(initials));
  return fields;
}

// 1 if a name is the query and nothing else. It falls with every word that only one of them has,
// if the words are in another order ("A prior on g"), and if only their stems agree.
function likeness(query, words, hits) {
  if (!hits.length) return 0;
  const matched = new Set(hits.flatMap((hit) => hit.covers)).size;
  const inOrder = query.words.length === 1 || hits.some(({ run }) => run.covers.length > 1);
  const asTyped = query.share(hits.filter((hit) => hit.asTyped)) === query.share(hits);
  const doubt = (inOrder ? 1 : OTHER_ORDER) * (asTyped ? 1 : OTHER_ENDING);
  return (query.share(hits) * (matched / words.length)) ** 2 * doubt;
}

function examine(query, section, fields) {
  const counts = new Map();
  const allHits = [];
  let naming = 0;
  for (const [field, lines] of Object.entries(fields)) {
    let nearest = 0;
    for (const words of lines) {
      const hits = query.find(words);
      for (const { run } of hits) counts.set(run, (counts.get(run) ?? 0) + FIELD_WEIGHTS[field]);
      allHits.push(...hits);
      nearest = Math.max(nearest, likeness(query, words, hits));
    }
    naming += nearest * (NAME_WEIGHTS[field] ?? 0);
  }
  const length = fields.prose.flat().length;
  return { section, counts, naming, length, share: query.share(allHits) };
}

// Every section that holds any word of the query, the best first.
function rank(query, book) {
  const examined = book.map(({ section, fields }) => examine(query, section, fields));
  const usualLength = sum(examined.map(({ length }) => length)) / examined.length;
  const rarities = query.runs.map((run) => {
    const holders = examined.filter(({ counts }) => counts.has(run)).length;
    return holders && Math.log(1 + (examined.length - holders + 0.5) / (holders + 0.5));
  });

  const kindWeights = query.isCode ? KIND_WEIGHTS_FOR_CODE : KIND_WEIGHTS;
  const results = examined
    .filter(({ share }) => share > 0)
    .map(({ section, counts, naming, length, share }) => {
      const half = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usualLength);
      const saturated = query.runs.map((run) => counts.get(run) ?? 0).map((n) => n / (n + half));
      const text = sum(saturated.map((value, n) => value * rarities[n])) / sum(rarities);
      return { section, share, score: kindWeights[section.kind] * (text + naming) };
    });
  return results.sort((a, b) => b.score - a.score);
}

// An exercise practises what a chapter teaches, so it never comes before the best chapter.
function teachingFirst(results) {
  const best = results.findIndex(({ section }) => section.kind === "chapter");
  const early = results.filter(({ section }, n) => n < best && section.kind === "exercise");
  const others = results.filter((result) => !early.includes(result));
  others.splice(best - early.length + 1, 0, ...early);
  return others;
}

// The sections that hold every word; failing that, the start of every word; failing that, some.
function search(text, sections) {
  const book = sections.map((section) => ({ section, fields: fieldsOf(section) }));
  const attempts = [
    { unfinished: false, complete: true },
    { unfinished: true, complete: true },
    { unfinished: false, complete: false },
  ];
  for (const { unfinished, complete } of attempts) {
    const query = new Query(text, { unfinished });
    const results = rank(query, book).filter(({ share }) => share === 1 || !complete);
    if (results.length || !complete) {
      return { query, complete, sections: teachingFirst(results).map(({ section }) => section) };
    }
  }
}
