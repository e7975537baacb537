// Capitals and Title Case: a model reads ordinary text best, so the case is set aside.

import { every, first } from "./rules.js";

const upper = (text) => text.toUpperCase();

export const capitalize = (word) => word.replace(/^./su, upper);

/** `text` in sentence case, and what gives a word of its translation the case that it had. */
export function setCaseAside(text) {
  const asSentence = (lowered) => lowered.replace(first.cased_letter, upper);
  if (first.capitals.test(text)) return [asSentence(text.toLowerCase()), upper];
  if (!first.title_case.test(text)) return [text, String];
  // An acronym or a McDonald keeps its capitals.
  return [asSentence(text.replace(every.title_initial, (it) => it.toLowerCase())), capitalize];
}
