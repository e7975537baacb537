// The text layer's rules, which the Python and Java layers read from the same file.

import RULES from "./data.js";

export { RULES };
export const MAX_SOURCE_BYTES = 511; // a .tflite's 512-byte buffer, less the zero that ends the text
/** Private-use characters, one token in every vocabulary, that a model is taught to carry over. */
export const PLACEHOLDERS = "\ue000\ue001\ue002\ue003\ue004\ue005\ue006\ue007";

const encoder = new TextEncoder();

/** Replace each `<<NAME>>` with its macro, or with a pattern for its words in any case. */
function expand(source) {
  return source.replace(/<<([A-Z_]+)>>/g, (_, name) => {
    if (name in RULES.macros) return expand(RULES.macros[name]);
    const words = RULES.words[name].join("|");
    return `(?:${words.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)})`;
  });
}

function compileAll(flags) {
  const compile = ([name, choices]) => [name, new RegExp(expand(choices.join("|")), flags)];
  return Object.fromEntries(Object.entries(RULES.patterns).filter(isComplete).map(compile));
}

const isComplete = ([name]) => name !== "foreign"; // which depends on the model

/** The patterns by name: `first` for one match, and `every` for all of them. */
export const first = compileAll("u");
export const every = compileAll("gu");

const spanGroups = RULES.spans.map((entry) => `(${entry.patterns.join("|")})`).join("|");
/** Group N matches a span of the Nth entry of `spans`. */
export const everySpan = new RegExp(expand(`${RULES.patterns.span_start[0]}(?:${spanGroups})`), "gu");

/** Matches words in any other script. */
export function everyForeign(scripts) {
  const known = scripts.map((name) => RULES.scripts[name]).join("");
  return new RegExp(RULES.patterns.foreign[0].replaceAll("<<KNOWN>>", () => known), "gu");
}

export const findAll = (name, text) => text.match(every[name]) ?? [];

export const countWords = (text) => findAll("word", text).length;

export const endOf = (match) => match.index + match[0].length;

/** Lengths are counted in UTF-8 bytes, which every runtime counts alike. */
export const size = (text) => encoder.encode(text).length;

/** The first `count` code points. */
export function clip(text, count) {
  return text.length <= count ? text : [...text.slice(0, 2 * count)].slice(0, count).join("");
}

export function respell(text, spellings) {
  for (const [old, spelling] of Object.entries(spellings)) text = text.replaceAll(old, spelling);
  return text;
}

/** The form in which every model sees text: no NUL, single spaces, NFC. */
export function normalize(text) {
  return text.replaceAll("\0", "").split(first.spaces).filter(Boolean).join(" ").normalize("NFC");
}
