// The sentence that the model reads: no tags, and placeholders in the place of spans.

import { clip, endOf, every, first, normalize, respell, size } from "./rules.js";
import { MAX_SOURCE_BYTES, PLACEHOLDERS, RULES } from "./rules.js";
import { Kind } from "./spans.js";

/**
 * `{text, fits, hidden, numbers, tags}`. `hidden` maps each placeholder to a run of spans that
 * touch, as in `%s%d`, and `numbers` are those left in sight.
 */
export function writeSource(body, hiddenNumbers) {
  const [hidden, numbers, tags] = [new Map(), [], []];
  let [text, position, next] = ["", 0, 0];
  for (const match of body.text.matchAll(every.run)) {
    const [kinds] = match;
    text += body.text.slice(position, match.index);
    position = endOf(match);
    const run = body.spans.slice(next, (next += kinds.length));
    const spelling = run.map((span) => span.text).join("");
    if (!first.hidden.test(kinds)) {
      tags.push({ span: run[0], position: size(clean(`${text}x`)) - 1 }); // x keeps a last space
    } else if (kinds === Kind.NUMBER && !hiddenNumbers.has(spelling)) {
      // A model translates best with the digits in sight: they decide plurals and dates.
      numbers.push(spelling);
      text += spelling;
    } else {
      const placeholder = PLACEHOLDERS[hidden.size];
      const [textBefore, textAfter] = [body.text.slice(0, match.index), body.text.slice(position)];
      hidden.set(placeholder, { kinds, text: spelling, textBefore, textAfter });
      text += placeholder;
    }
  }
  text += body.text.slice(position);
  return { text: clean(text), fits: readable(text) === text, hidden, numbers, tags };
}

function clean(text) {
  return normalize(respell(readable(text), RULES.source_spellings));
}

/** The model would read no more, and NFC takes quadratic time on a long run of accents. */
function readable(text) {
  return clip(text, MAX_SOURCE_BYTES + 1);
}
