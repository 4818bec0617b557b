// What the project has, and what its base adds. Only lookups and checks reach into the base.

const NO_BASE = { pairs: [], pivots: [], glossaries: [] };

const waysOf = ({ pairs, pivots, glossaries }) => [...pairs, ...pivots, ...glossaries].flatMap(({ src, tgt }) => [[src, tgt], [tgt, src]]);
const between = (listed, src, tgt) => listed.find((one) => [one.src, one.tgt].every((name) => name === src || name === tgt));
const sidesOf = (pairs) => pairs.flatMap(({ src, tgt }) => [src, tgt]);
const names = (listed) => listed.map((language) => language.name);

export const lacksModel = (pair) => pair?.method === "memory";

// `own` is the answer of `GET /pairs`.
export function describeStore(own, languages) {
  const { pairs, pivots } = own;
  const base = own.base ?? NO_BASE;
  // A pair that was made from documents has languages that were never added.
  const known = [...new Set([...names(languages), ...sidesOf(pairs)])].sort();
  const withTerms = [...names(languages.filter((language) => language.text_words)), ...pairs.flatMap((pair) => pair.with_terms)];
  const isSpace = (via) => !known.includes(via) && !sidesOf(base.pairs).includes(via);
  const leavesToBase = (src, tgt) => !between([...pairs, ...pivots], src, tgt) && !!between([...base.pairs, ...base.pivots], src, tgt);

  function answeringPair(src, tgt) {
    const [pair, basePair] = [between(pairs, src, tgt), between(base.pairs, src, tgt)];
    const isBases = basePair && (!pair || (lacksModel(pair) && !lacksModel(basePair)));
    return isBases ? { ...basePair, base: base.project } : pair;
  }

  return {
    pairs,
    base: base.project,
    ways: [...new Map([...waysOf(own), ...waysOf(base)].map((way) => [way.join(), way])).values()],
    languages: known,
    withDocuments: names(languages.filter((language) => language.documents)),
    ownPair: (src, tgt) => between(pairs, src, tgt),
    answeringPair,
    leavesToBase,
    hasTerms: (src, tgt) => !leavesToBase(src, tgt) && (between(pairs, src, tgt)?.with_terms ?? withTerms).includes(src),
    isOwnSpace: (via) => isSpace(via) && pivots.some((one) => one.via.includes(via)),
    sharesSpace: (src, tgt) => [pivots, base.pivots].some((listed) => between(listed, src, tgt)?.via.some(isSpace)),
  };
}
