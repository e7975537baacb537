// Terms whose translation the user has fixed.

import { capitalize } from "./case.js";
import { clip, findAll, normalize, respell, RULES } from "./rules.js";

const LONGEST_TERM = 200; // characters

/**
 * Forced translations of whole words and phrases; the longest match wins.
 *
 * A term in lower case matches any case, and passes its capitals on to a translation in lower
 * case. A term with a capital matches only as written, so "Apple" leaves "apple" alone.
 */
export class Glossary {
  #root = newNode();

  /** From an object of terms and their translations, a Map, or `[term, translation]` pairs. */
  constructor(entries) {
    if (!entries || typeof entries !== "object") {
      throw new TypeError("A glossary is an object, a Map or a list of [term, translation].");
    }
    for (const entry of Symbol.iterator in entries ? entries : Object.entries(entries)) {
      this.#add(entry);
    }
  }

  /** The `[start, end, translation]` of each term in `text`, from left to right. */
  find(text) {
    const tokens = findAll("term_token", text);
    const spellings = tokens.map(spell);
    const found = [];
    for (let index = 0, start = 0; index < tokens.length; ) {
      const [following, translation] = this.#longestMatch(spellings, index);
      const end = start + tokens.slice(index, following).join("").length;
      if (translation) found.push([start, end, translation]);
      [index, start] = [following, end];
    }
    return found;
  }

  #longestMatch(spellings, start) {
    let [node, match] = [this.#root, [start + 1, ""]];
    for (let index = start; index < spellings.length; index++) {
      node = node.children.get(fold(spellings[index]));
      if (!node) break;
      const translation = choose(node.translations, spellings.slice(start, index + 1).join(""));
      if (translation) match = [index + 1, translation];
    }
    return match;
  }

  #add(entry) {
    const refuse = (remedy) => {
      throw new Error(`The glossary has the entry ${clip(`${JSON.stringify(entry)}`, 120)}. ${remedy}`);
    };
    if (!Array.isArray(entry) || entry.length !== 2 || entry.some((it) => typeof it !== "string")) {
      refuse("Give a term and its translation, both as strings.");
    }
    const [term, translation] = entry.map(normalize);
    if (!term || !translation) refuse("Fill in its empty side, or remove it.");
    if (clip(term, LONGEST_TERM) !== term) {
      refuse(`Shorten the term to at most ${LONGEST_TERM} characters.`);
    }
    if (!term.isWellFormed() || !translation.isWellFormed()) refuse("Remove its lone surrogate.");

    const spellings = findAll("term_token", respell(term, RULES.spellings)).map(spell);
    let node = this.#root;
    for (const key of spellings.map(fold)) {
      if (!node.children.has(key)) node.children.set(key, newNode());
      node = node.children.get(key);
    }
    const known = node.translations.get(spellings.join("")) ?? translation;
    if (known !== translation) {
      throw new Error(
        `The glossary translates “${term}” as both “${known}” and “${translation}”. Keep one.`,
      );
    }
    node.translations.set(spellings.join(""), translation);
  }
}

/** A point in the tree of case-folded tokens, with the translation of each spelling of it. */
function newNode() {
  return { children: new Map(), translations: new Map() };
}

function fold(spelling) {
  return spelling.toUpperCase().toLowerCase(); // by way of capitals, ß meets ss
}

function spell(token) {
  // Clipped, because NFC takes quadratic time on a long run of accents.
  return normalize(clip(token, 4 * LONGEST_TERM)).replaceAll("’", "'") || " ";
}

function choose(translations, spelling) {
  if (translations.has(spelling)) return translations.get(spelling);
  const isLower = (text) => text === text.toLowerCase();
  const translation = [...translations].find(([term]) => isLower(term))?.[1] ?? "";
  if (!isLower(translation) || isLower(spelling)) return translation;
  const initial = clip(spelling, 1);
  if (spelling === spelling.toUpperCase() && spelling !== initial) return translation.toUpperCase();
  return isLower(initial) ? translation : capitalize(translation);
}
