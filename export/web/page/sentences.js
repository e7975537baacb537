// From a line of typed text to the sentences that a bare model reads.

import { normalize } from "./text/rules.js";
import { mask } from "./text/spans.js";
import * as splitting from "./text/splitting.js";

/** The normalized sentences of a line. A `Translator` splits its text by itself. */
export function splitSentences(line) {
  const masked = mask(normalize(line));
  const sentences = masked.divide(splitting.splitSentences(masked.text));
  return sentences.map((sentence) => normalize(sentence.unmask())).filter(Boolean);
}
