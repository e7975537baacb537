// Mend a model's answer, until it holds each placeholder once and nothing that it made up.

import { countWords, every, everySpan, findAll, first } from "./rules.js";
import { Kind } from "./spans.js";

/** Drop control characters, stray placeholders, and copies of spans that the model never saw. */
export function tidy(text, verbatim, source) {
  const unseen = new Set(source.hidden.keys());
  const keepFirst = (_, space, mark, nextLetter) => {
    if (unseen.delete(mark)) return space + mark;
    return nextLetter ? space : "";
  };
  if (verbatim.size) text = text.replace(everySpan, (span) => (verbatim.has(span) ? "" : span));
  return squeeze(text.replace(every.control, " ").replace(every.spaced_mark, keepFirst));
}

/** Those that the model changed; or all, if it made one up. */
export function numbersToHide(text, source, numberWords) {
  const [sent, received] = [source.numbers, findAll("number", text)];
  const count = (numbers, number) => numbers.filter((each) => each === number).length;
  const changed = sent.filter((number) => count(received, number) !== count(sent, number));
  if (changed.length) return changed;
  return withoutNewNumbers(text, source, numberWords) === text ? [] : sent;
}

/** A sentence that spells a number out may come back with digits. No other may gain any. */
export function withoutNewNumbers(text, source, numberWords) {
  const hidesOne = [...source.hidden.values()].some((run) => run.kinds.includes(Kind.NUMBER));
  const spellsOne = numberWords?.test(source.text) ?? !(source.numbers.length || hidesOne);
  if (spellsOne) return text;
  const keepKnown = (whole, space, number, nextLetter) => {
    if (source.numbers.includes(number)) return whole;
    return nextLetter ? space : "";
  };
  return squeeze(text.replace(every.spaced_number, keepKnown));
}

/** Each stands apart from words where its span did, and those of `%s` keep their order. */
export function withAllPlaceholders(text, hidden) {
  for (const [placeholder, run] of hidden) {
    if (!text.includes(placeholder)) text = insert(text, placeholder, run);
  }
  const isPositional = (placeholder) => hidden.get(placeholder).kinds.includes(Kind.POSITIONAL);
  const inOrder = [...hidden.keys()].filter(isPositional);
  const { ends_joined: ends, starts_joined: starts } = first;
  return text.replace(every.placeholder, (found, index) => {
    const placeholder = isPositional(found) ? inOrder.shift() : found;
    const run = hidden.get(placeholder);
    // Against a letter or another span, a URL or a number would become a different one.
    const left = ends.test(text.slice(0, index)) && !ends.test(run.textBefore);
    const right = starts.test(text.slice(index + 1)) && !starts.test(run.textAfter);
    return (left ? " " : "") + placeholder + (right ? " " : "");
  });
}

/** Put `placeholder` between words, as far into `text` as it was into the source. */
function insert(text, placeholder, run) {
  const end = first.final_stop.exec(text)?.index ?? text.length;
  const words = text.slice(0, end).split(" ").filter(Boolean);
  const isPlaceholder = (word) => word?.length === 1 && first.placeholder.test(word);
  const gaps = [0, ...words.flatMap((word, index) => (isPlaceholder(word) ? [] : index + 1))];
  const passed = countWords(run.textBefore);
  const total = Math.max(1, passed + countWords(run.textAfter));
  let index = gaps[Math.floor((2 * (gaps.length - 1) * passed + total) / (2 * total))];
  // Spans that land in one gap keep their order.
  while (isPlaceholder(words[index]) && words[index] < placeholder) index++;
  words.splice(index, 0, placeholder);
  return words.join(" ") + text.slice(end);
}

function squeeze(text) {
  return text.split(" ").filter(Boolean).join(" ");
}
