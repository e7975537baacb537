// Carry paired tags from a sentence over to the words that translate their content.

import { total } from "./alignment.js";
import { first, RULES } from "./rules.js";
import { Kind } from "./spans.js";

/**
 * Each `{opening, closing, start, end, parent}`: two tags and the bytes between them, before the
 * pairs inside it. A tag that is null stands in another sentence.
 */
export function pairsOf(tags) {
  const [pairs, opened] = [[], []];
  for (const { span, position } of tags) {
    const parent = opened.at(-1) ?? null;
    if (span.kind === Kind.ACCELERATOR) {
      pairs.push({ opening: span.text, closing: "", start: position, end: position + 1, parent });
    } else if (span.kind === Kind.OPENING) {
      opened.push({ opening: span.text, closing: null, start: position, end: Infinity, parent });
      pairs.push(opened.at(-1));
    } else if (parent) {
      Object.assign(opened.pop(), { closing: span.text, end: position });
    } else {
      const outer = { opening: null, closing: span.text, start: 0, end: position, parent };
      for (const pair of pairs) pair.parent ??= outer;
      pairs.unshift(outer);
    }
  }
  return pairs;
}

/** The tags to write `before` and `after` each target unit. They are always properly nested. */
export function place(pairs, source, target, links) {
  const [before, after, owners] = ["", "", null].map((blank) => target.map(() => blank));
  for (const pair of pairs) {
    const gains = gainsOf(pair, source, target, links);
    const found = bestRange(pair, gains, owners);
    if (!found && pair.closing === null) {
      after[after.length - 1] += pair.opening ?? "";
      continue;
    }
    // Where other pairs have taken every word, this one goes inside them.
    const best = gains.indexOf(Math.max(...gains));
    const [start, last] = found ?? [best, best];
    before[start] += pair.opening ?? "";
    after[last] = (pair.closing ?? "") + after[last];
    owners.fill(pair, start, last + 1);
  }
  return { before, after };
}

/** For each target unit, how much speaks for having it between the tags. */
function gainsOf(pair, source, target, links) {
  const { punctuation, threshold } = RULES.alignment;
  const isPunctuation = (unit) => first.punctuation.test(unit.text);
  const isInside = (unit) => unit.end > pair.start && unit.start < pair.end;
  const wordsOnly = !source.filter(isInside).some(isPunctuation);
  return target.map((unit, t) => {
    if (wordsOnly && isPunctuation(unit)) return punctuation;
    return total(links[t].filter((_, s) => isInside(source[s]))) - threshold;
  });
}

/** The first and last unit of the best run that is inside the pair's parent and no other. */
function bestRange(pair, gains, owners) {
  let [best, found] = [-Infinity, null];
  for (let start = 0; start < (pair.opening === null ? 1 : gains.length); start++) {
    let gain = 0;
    for (let last = start; last < gains.length && owners[last] === pair.parent; last++) {
      gain += gains[last];
      if (gain > best && (pair.closing !== null || last === gains.length - 1)) {
        [best, found] = [gain, [start, last]];
      }
    }
  }
  return found;
}
