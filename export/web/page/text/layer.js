// Translate real text with a model that knows only short, plain sentences.
//
// This follows kseq/text/layer.py, and tests/text/conformance.json holds both to the same answers.

import { align, total, unitsOf } from "./alignment.js";
import { setCaseAside } from "./case.js";
import { confidence } from "./confidence.js";
import { pairsOf, place } from "./markup.js";
import { numbersToHide, tidy, withAllPlaceholders, withoutNewNumbers } from "./restore.js";
import { countWords, every, findAll, first, normalize, respell, size } from "./rules.js";
import { MAX_SOURCE_BYTES, RULES } from "./rules.js";
import { writeSource } from "./source.js";
import { Kind, mask, peel } from "./spans.js";
import { splitSentences, splitToFit } from "./splitting.js";

const SHORT_BYTES = 100; // a sentence this short is not cut for its length, so splitting would not help

/**
 * A text as jobs, whose results join into its translation. `job.run(model)` gives a result, and
 * `job.question` is the first sentence that it will ask the model for, if any.
 */
export function jobsOf(text, profile, glossary) {
  text = text.toWellFormed();
  if (profile.task === "transduce") {
    if (glossary) throw new Error("This model transduces whole lines, so it takes no glossary.");
    return findAll("line", text.replaceAll("\0", "")).map((line) => lineJob(line, profile));
  }
  const masked = mask(respell(text, RULES.spellings), glossary, profile.foreign);
  const pieces = findAll("masked_line", masked.text)
    .flatMap(splitSentences)
    .flatMap((sentence) => splitToFit(sentence, MAX_SOURCE_BYTES));
  const verbatim = masked.spans
    .filter(({ kind }) => kind !== Kind.NUMBER && kind !== Kind.TERM)
    .map((span) => span.text)
    .filter((spelling) => spelling.search(first.mark) !== 0);
  return sentenceJobs(masked.divide(pieces), { ...profile, verbatim: new Set(verbatim) }, false);
}

/** Consecutive results as one, which is as doubtful as the most doubtful of them. */
export function join(results) {
  return {
    text: results.map((result) => result.text).join(""),
    score: total(results.map((result) => result.score)),
    finished: results.every((result) => result.finished),
    confidence: results.reduce((least, result) => Math.min(least, result.confidence), 1),
  };
}

function keep(text, confidence = 1) {
  return { run: async () => ({ text, score: 0, finished: true, confidence }) };
}

function lineJob(line, { calibration }) {
  const question = normalize(line);
  const run = async (model) => {
    const answer = await model.translate(question);
    return { ...answer, confidence: confidence(question, answer, calibration) };
  };
  return question ? { question, run } : keep(line);
}

function sentenceJobs(pieces, context, lineGoesOn) {
  return pieces.map((masked, index) => {
    const foreign = masked.spans.filter((span) => span.kind === Kind.FOREIGN);
    const foreignWords = total(foreign.map((span) => countWords(span.text)));
    if (foreignWords > countWords(masked.text)) return keep(masked.unmask(), 0);
    const parts = countWords(masked.text) && peel(masked);
    if (!parts || !countWords(parts.body.text)) return keep(masked.unmask());
    const next = pieces[index + 1];
    return new Sentence(masked, parts, context, next ? next.text[0] !== Kind.BREAK : lineGoesOn);
  });
}

/** One sentence on its way through the model. */
class Sentence {
  #hiddenNumbers = new Set();

  constructor(masked, { before, body, after }, context, lineGoesOn) {
    Object.assign(this, { masked, before, body, after, context, lineGoesOn });
    [body.text, this.restoreCase] = context.recase ? setCaseAside(body.text) : [body.text, String];
    this.source = writeSource(body, this.#hiddenNumbers);
    // Long numbers were counted as masked.
    if (size(this.source.text) > MAX_SOURCE_BYTES) this.#hide(this.source.numbers);
    this.question = this.source.text;
  }

  async run(model) {
    const { source, context } = this;
    const answer = await model.translate(source.text);
    const parts = answer.finished ? [] : this.#split();
    if (parts.length > 1) {
      const results = [];
      for (const job of sentenceJobs(parts, context, this.lineGoesOn)) {
        results.push(await job.run(model));
      }
      return join(results);
    }

    let text = tidy(answer.text, context.verbatim, source);
    const changed = numbersToHide(text, source, context.numberWords);
    if (changed.length) {
      this.#hide(changed);
      return this.run(model);
    }
    text = withoutNewNumbers(text, source, context.numberWords);
    text = await this.#write(withAllPlaceholders(text, source.hidden), model);
    const finished = answer.finished && source.fits;
    return {
      text: this.before + text + this.after + (this.#needsSpace(text) ? " " : ""),
      score: answer.score,
      finished,
      confidence: confidence(source.text, { ...answer, finished }, context.calibration),
    };
  }

  #hide(numbers) {
    for (const number of numbers) this.#hiddenNumbers.add(number);
    this.source = writeSource(this.body, this.#hiddenNumbers);
  }

  #split() {
    const bytes = size(this.masked.text);
    if (bytes <= SHORT_BYTES) return [];
    return this.masked.divide(splitToFit(this.masked.text, Math.floor((bytes * 2) / 3)));
  }

  /** Give a mended answer its case, its spans and its tags. */
  async #write(text, model) {
    const { source } = this;
    const units = unitsOf(text);
    if (!units.length) return source.tags.map((tag) => tag.span.text).join("");
    let tags = { before: [], after: [] };
    if (source.tags.length) {
      const sourceUnits = unitsOf(source.text);
      const links = align(sourceUnits, units, await model.attend(source.text, text));
      tags = place(pairsOf(source.tags), sourceUnits, units, links);
    }
    const reveal = (word) => word.replace(every.placeholder, (it) => source.hidden.get(it).text);
    const words = units.map((unit) => reveal(this.restoreCase(unit.text)));
    return units.flatMap(({ gap }, i) => [gap, tags.before[i], words[i], tags.after[i]]).join("");
  }

  /** A script without spaces has none between its sentences, which its translation may need. */
  #needsSpace(text) {
    const gainsSpaces = first.unspaced_end.test(this.body.text) && !first.unspaced_end.test(text);
    return this.lineGoesOn && gainsSpaces && !first.space_end.test(this.after);
  }
}
