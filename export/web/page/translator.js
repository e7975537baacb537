// Whole texts, through the text layer. Only the sentences that changed go to the model.

import { Glossary } from "./text/glossary.js";
import { jobsOf, join } from "./text/layer.js";
import { profileOf } from "./text/profile.js";
import { RULES } from "./text/rules.js";

const MOST_REMEMBERED = 10_000;
const LONGEST_BLOCK_MS = 15;

/** A result whose `confidence` is lower is more likely bad than good. */
export const DOUBTFUL = RULES.doubtful;

export class Translator {
  #answers = new Map();
  #attention = new Map();

  /** `model` is a `Model`, or any object with its `translate` and, ideally, its `metadata`. */
  constructor(model) {
    this.model = model;
  }

  /** A text's `{text, score, finished, confidence}`, as Python's `translate_scored` gives. */
  async translateText(text, options) {
    const pieces = [];
    for await (const piece of this.stream(text, options)) pieces.push(piece);
    return join(pieces);
  }

  /**
   * Yield such a result for each sentence, and for what lies between, as soon as it is ready.
   * The texts join into the translation. Each result also says how many sentences are `done` of
   * the `total`, and the `milliseconds` that it took. Throws if `signal` aborts.
   */
  async *stream(text, { glossary, signal } = {}) {
    if (typeof text !== "string") throw new TypeError("The text to translate must be a string.");
    if (glossary && !(glossary instanceof Glossary)) glossary = new Glossary(glossary);
    for (const memory of [this.#answers, this.#attention]) {
      if (memory.size > MOST_REMEMBERED) memory.clear();
    }
    const jobs = jobsOf(text, profileOf(this.model.metadata), glossary);
    const questions = jobs.map((job) => job.question).filter(Boolean);
    const model = this.#remembering(questions);
    let [done, lastPause] = [0, performance.now()];
    for (const job of jobs) {
      // The model runs on the page's thread, so pause to let keystrokes through.
      if (performance.now() - lastPause > LONGEST_BLOCK_MS) {
        await pause();
        lastPause = performance.now();
      }
      signal?.throwIfAborted();
      const start = performance.now();
      const result = await job.run(model);
      if (job.question) done++;
      yield { ...result, done, total: questions.length, milliseconds: performance.now() - start };
    }
  }

  /** For each line, its sentences' results, without the space around them. */
  async translate(text, signal) {
    const lines = [[]];
    for await (const piece of this.stream(text, { signal })) {
      piece.text.split("\n").forEach((part, index) => {
        if (index) lines.push([]);
        if (part.trim()) lines.at(-1).push({ ...piece, text: part.trim() });
      });
    }
    return lines;
  }

  /** The model as the text layer calls it. `questions` will come in order, so they go in batches. */
  #remembering(questions) {
    const { model } = this;
    const fresh = [...new Set(questions)].filter((question) => !this.#answers.has(question));
    const batched = model.translateAll?.(fresh);
    let next = 0;
    return {
      translate: async (sentence) => {
        if (batched && sentence === fresh[next]) {
          next++;
          this.#answers.set(sentence, (await batched.next()).value);
        }
        return { score: 0, ...(await recall(this.#answers, sentence, () => model.translate(sentence))) };
      },
      attend: (source, target) =>
        recall(this.#attention, `${source}\n${target}`, () => model.attend?.(source, target)),
    };
  }
}

async function recall(memory, key, compute) {
  if (!memory.has(key)) memory.set(key, await compute());
  return memory.get(key);
}

/** A timer would do, but browsers slow timers to one a second in a tab that is out of sight. */
function pause() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(null);
  });
}
