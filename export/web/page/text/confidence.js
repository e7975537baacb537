// The chance that a translation is good: a logistic regression on what every runtime can see.

import { total } from "./alignment.js";
import { size } from "./rules.js";

/** Of a normalized sentence and the bare model's answer to it. */
function features(source, answer) {
  const bytes = size(answer.text) + 1;
  const words = answer.text.split(" ").length + 1; // the end counts as one
  const score = Math.min(answer.score, 0);
  const ratio = Math.log(bytes / (size(source) + 1));
  return {
    bias: 1,
    score_per_word: score / words,
    score_per_byte: score / bytes,
    log_score: Math.log(0.1 - score),
    log_size: Math.log(bytes),
    log_ratio: ratio,
    ratio_gap: Math.abs(ratio),
  };
}

export function confidence(source, answer, weights) {
  if (!answer.finished) return 0;
  const terms = Object.entries(features(source, answer)).map(([name, x]) => (weights[name] ?? 0) * x);
  return 1 / (1 + Math.exp(Math.min(-total(terms), 50)));
}
