// Whole texts, as they are typed: only the sentences that changed go to the model.

import { splitSentences } from "./sentences.js";

const MOST_REMEMBERED = 10_000;
const LONGEST_BLOCK_MS = 15;

export class Translator {
  #remembered = new Map();

  constructor(model) {
    this.model = model;
  }

  /** For each line, its sentences' `{text, finished, milliseconds}`. Throws if `signal` aborts. */
  async translate(text, signal) {
    if (this.#remembered.size > MOST_REMEMBERED) this.#remembered.clear();
    const lines = [];
    let lastPause = performance.now();
    for (const line of text.split("\n")) {
      const results = [];
      for (const sentence of splitSentences(line)) {
        // The model runs on the page's thread, so pause to let keystrokes through.
        if (performance.now() - lastPause > LONGEST_BLOCK_MS) {
          await new Promise((resume) => setTimeout(resume));
          lastPause = performance.now();
        }
        signal.throwIfAborted();
        results.push(this.#remembered.get(sentence) ?? (await this.#translateSentence(sentence)));
      }
      lines.push(results);
    }
    return lines;
  }

  async #translateSentence(sentence) {
    const start = performance.now();
    const result = await this.model.translate(sentence);
    result.milliseconds = performance.now() - start;
    this.#remembered.set(sentence, result);
    return result;
  }
}
