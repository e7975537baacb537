// Find the parts of a text that a model must not change, and set them aside.

import { endOf, every, everySpan, findAll, first, RULES } from "./rules.js";

const DEEPEST_SEARCH = 16; // open tags that a closing one looks through, which keeps the time linear

/** What a span is. The value stands for it in masked text, and the rules know it. */
export const Kind = {
  WORD: "\ue010", // takes part in the grammar: a URL, {name}
  POSITIONAL: "\ue011", // %s and {} are filled by position, so their order matters
  NUMBER: "\ue012",
  TERM: "\ue013",
  FOREIGN: "\ue014", // words in a script that the model never saw
  ORNAMENT: "\ue015", // takes no part in the grammar: emoji, <img>
  OPENING: "\ue016",
  CLOSING: "\ue017",
  ACCELERATOR: "\ue018", // the mark in _File and &File
  BREAK: "\ue019", // no sentence crosses it: a newline, <p>
};

/** A text in which each span is one character, its kind, and those spans, `{kind, text}`. */
export class Masked {
  constructor(text, spans) {
    this.text = text;
    this.spans = spans;
  }

  /** Share out the spans among `pieces`, which join into the text. */
  divide(pieces) {
    let next = 0;
    const take = (count) => this.spans.slice(next, (next += count));
    return pieces.map((piece) => new Masked(piece, take(findAll("mark", piece).length)));
  }

  unmask() {
    let next = 0;
    return this.text.replace(every.mark, () => this.spans[next++].text);
  }
}

/** Set aside the spans of `text`. A glossary term's span holds its translation. */
export function mask(text, glossary, foreign) {
  // A URL may contain a term, and a term a number.
  const finders = [
    matching(everySpan, (match) => Kind[RULES.spans[match.slice(1).findIndex(Boolean)].kind]),
    glossary && ((gap) => glossary.find(gap).map(asTerm)),
    foreign && matching(foreign, () => Kind.FOREIGN),
    matching(every.number, () => Kind.NUMBER),
  ];
  const parts = withLoneTagsAsOrnaments([...takeApart(text, finders.filter(Boolean))]);
  return new Masked(
    parts.map((part) => part.kind ?? part).join(""),
    parts.filter((part) => part.kind),
  );
}

/** Take off the edges what the grammar does not need: space, bullets, emoji, wrapping tags. */
export function peel(sentence) {
  const { text } = sentence;
  const [head, tail] = [endOf(first.head.exec(text)), first.tail.exec(text)?.index ?? text.length];
  const [, opener, closer] = first.quoted.exec(text.slice(head, tail)) ?? ["", "", ""];
  const [wordsStart, wordsEnd] = [head + opener.length, tail - closer.length];
  const amongWords = (index) => wordsStart <= index && index < wordsEnd;
  let [start, end] = [wordsStart, wordsEnd];
  const opened = [];
  for (const mark of text.matchAll(every.mark)) {
    if (mark[0] === Kind.OPENING) opened.push(mark.index);
    else if (mark[0] === Kind.CLOSING && opened.length) {
      const opening = opened.pop();
      // A tag whose partner is among the words has to move with it.
      if (amongWords(opening) || amongWords(mark.index)) {
        [start, end] = [Math.min(start, opening), Math.max(end, endOf(mark))];
      }
    }
  }
  const pieces = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  const [before, body, after] = sentence.divide(pieces);
  return { before: before.unmask(), body, after: after.unmask() };
}

function matching(pattern, kindOf) {
  const found = (match) => [match.index, endOf(match), { kind: kindOf(match), text: match[0] }];
  return (text) => Array.from(text.matchAll(pattern), found);
}

function asTerm([start, end, translation]) {
  return [start, end, { kind: Kind.TERM, text: translation }];
}

/** Yield strings and spans. Each finder searches the gaps that those before it left. */
function* takeApart(text, [find, ...others]) {
  if (!text || !find) return yield text;
  let position = 0;
  for (const [start, end, span] of find(text)) {
    yield* takeApart(text.slice(position, start), others);
    yield span;
    position = end;
  }
  yield* takeApart(text.slice(position), others);
}

/** The tags that remain are properly nested, so they pair up without their names. */
function withLoneTagsAsOrnaments(parts) {
  const result = [...parts];
  const opened = [];
  parts.forEach((part, index) => {
    if (part.kind !== Kind.OPENING && part.kind !== Kind.CLOSING) return;
    result[index] = { kind: Kind.ORNAMENT, text: part.text };
    const name = first.pair_name.exec(part.text)?.[0].toLowerCase() ?? "";
    if (part.kind === Kind.OPENING) return opened.push({ index, name });
    const lowest = Math.max(0, opened.length - DEEPEST_SEARCH);
    const depth = opened.slice(lowest).findLastIndex((tag) => tag.name === name);
    if (depth < 0) return;
    const [partner] = opened.splice(lowest + depth);
    [result[partner.index], result[index]] = [parts[partner.index], part];
  });
  return result;
}
