// Which words of a translation come from which words of its source.

import { endOf, every, RULES, size } from "./rules.js";

/** Added from left to right, so that every runtime rounds alike. */
export const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** Each word, punctuation mark or placeholder, with the `gap` before it and its place in bytes. */
export function unitsOf(text) {
  let [position, end] = [0, 0];
  return Array.from(text.matchAll(every.unit), (match) => {
    const gap = text.slice(position, match.index);
    const start = end + size(gap);
    [position, end] = [endOf(match), start + size(match[0])];
    return { text: match[0], gap, start, end };
  });
}

/** For each target unit, the share of it that each source unit explains: [target][source]. */
export function align(source, target, attention) {
  const rows = attention ? byAttention(source, target, attention) : byPosition(source, target);
  return rows.map((row, t) => {
    const bonus = (s) => (source[s].text === target[t].text ? RULES.alignment.same_word : 0);
    return shares(shares(row).map((share, s) => share + bonus(s)));
  });
}

function byAttention(source, target, { sourceSizes, targetSizes, weights }) {
  const columns = tokensOf(source, sourceSizes);
  return tokensOf(target, targetSizes).map((tokens) =>
    columns.map((column) => total(tokens.flatMap((t) => column.map((s) => weights[t][s])))),
  );
}

/** The tokens that overlap each unit or the space before it. */
function tokensOf(units, sizes) {
  const edges = [-1]; // the first token starts with an added space
  for (const bytes of sizes) edges.push(edges.at(-1) + bytes);
  return units.map(({ gap, start, end }) =>
    [...sizes.keys()].filter((token) => edges[token] < end && edges[token + 1] > start - gap.length),
  );
}

/** How far two units overlap when both sentences are stretched to one length. */
function byPosition(source, target) {
  const [sources, targets] = [source.length, target.length];
  const overlap = (t, s) =>
    Math.min((t + 1) * sources, (s + 1) * targets) - Math.max(t * sources, s * targets);
  return target.map((_, t) => source.map((_, s) => Math.max(0, overlap(t, s))));
}

function shares(row) {
  const whole = total(row) || 1;
  return row.map((weight) => weight / whole);
}
