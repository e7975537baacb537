// Split masked text into pieces that a model can read. The pieces always join back into the text.

import { endOf, every, findAll, first, PLACEHOLDERS, size } from "./rules.js";

/** The sentences of a paragraph, each with the white space that follows it. */
export function splitSentences(text) {
  const sentences = [];
  let start = 0;
  for (const match of text.matchAll(every.sentence_end)) {
    // The matches without a group step over abbreviations.
    if (match[1] && endOf(match) < text.length) {
      sentences.push(text.slice(start, endOf(match)));
      start = endOf(match);
    }
  }
  return [...sentences, text.slice(start)];
}

/**
 * Pieces of at most `mostBytes`, with no more runs of spans than there are placeholders.
 * Cuts fall at clause marks, or else between words. A longer word stays whole.
 */
export function splitToFit(sentence, mostBytes) {
  const atoms = findAll("atom", sentence);
  const pieces = [];
  for (let start = 0, end = 0; start < atoms.length; start = end) {
    let [used, runs, afterClause, afterSpace] = [0, 0, 0, 0];
    while (end < atoms.length) {
      const atom = atoms[end];
      used += size(atom);
      if (first.hidden.test(atom)) runs++;
      if (end > start && (used > mostBytes || runs > PLACEHOLDERS.length)) {
        end = afterClause || afterSpace || end;
        break;
      }
      end++;
      if (first.space_end.test(atom)) afterSpace = end;
      // A clause mark near the start would leave a scrap too short to translate well.
      if (3 * used > mostBytes && first.clause_end.test(atom)) afterClause = end;
    }
    pieces.push(atoms.slice(start, end).join(""));
  }
  return pieces;
}
