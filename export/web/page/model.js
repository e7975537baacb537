// A kseq .tflite in LiteRT.js: the bare model, which reads one normalized sentence at a time.

import { getGlobalLiteRtPromise, loadAndCompile, loadLiteRt, Tensor } from "@litertjs/core";
import { asBytes, DAMAGED, readMetadata } from "./metadata.js";

const START = 1; // the token that the decoder is fed first
const SENTENCES_A_PLAN = 512; // more would fill batches better, but delay the first result
const MOST_PADDING = 24; // tokens; with as many, a sentence is faster alone than in a batch
const SHORT_TOKENS = 24; // a signature that reads more is a long bucket
const WORDS_A_CALL = 64; // enough to fill `tokenize`; those that overflow it go again

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Model {
  #compiled;
  #singles;
  #batches;
  #tokenSizes = new Map();

  /**
   * Open the content of a file. `runtime` is the address of LiteRT.js's `wasm` folder, by default
   * `litert/` beside this module.
   */
  static async open(content, { runtime = "litert/" } = {}) {
    const metadata = readMetadata(content);
    try {
      await (getGlobalLiteRtPromise() ?? loadLiteRt(new URL(runtime, import.meta.url).href));
    } catch (cause) {
      throw new Error("The runtime, LiteRT.js, did not load. Check the connection.", { cause });
    }
    let compiled;
    try {
      compiled = await loadAndCompile(asBytes(content), { accelerator: "wasm" });
      const model = new Model(compiled, metadata);
      await model.translate("."); // the first call is slow, so it is not left to a keystroke
      return model;
    } catch (cause) {
      compiled?.delete();
      throw new Error(DAMAGED, { cause });
    }
  }

  constructor(compiled, metadata) {
    this.metadata = metadata;
    this.#compiled = compiled;
    const searches = greedySearches(metadata.signatures);
    this.#singles = searches.filter(({ shape }) => shape.length === 1);
    this.#batches = searches.filter(({ shape }) => shape.length === 2);
  }

  /** A sentence's `{text, score, finished}`. `finished` is false where a length limit cut it. */
  translate(sentence) {
    return this.#translateAlone({ bytes: encoder.encode(sentence), tokens: 0 });
  }

  /** Yield what `translate` gives for each sentence, in order, but faster: in batches. */
  async *translateAll(sentences) {
    for (let start = 0; start < sentences.length; start += SENTENCES_A_PLAN) {
      for (const job of await this.#plan(sentences.slice(start, start + SENTENCES_A_PLAN))) {
        if (job.batch && !job.result) {
          const results = await this.#search(job.batch.search, job.batch.jobs);
          job.batch.jobs.forEach((each, row) => (each.result = results[row]));
        }
        yield job.settled ? job.result : this.#translateAlone(job);
      }
    }
  }

  /**
   * The attention as the model writes a given translation, or null if it has none:
   * each token's size in bytes, and `weights` [target token][source token].
   */
  async attend(source, target) {
    if (!this.metadata.signatures.decode_step?.outputs.attention) return null;
    const ids = await this.#tokenize(source);
    const [read, written] = [ids, await this.#tokenize(target)].map((side) => side.filter(Boolean));
    const tensors = await this.#run("encode", { ids });
    const weights = [];
    for (const token of [START, ...written].slice(0, -1)) {
      Object.assign(tensors, await this.#run("decode_step", { ...tensors, token: Int32Array.of(token) }));
      weights.push(tensors.attention.slice(0, read.length));
    }
    const [sourceSizes, targetSizes] = [await this.#sizes(read), await this.#sizes(written)];
    return { sourceSizes, targetSizes, weights };
  }

  close() {
    this.#compiled.delete();
  }

  /** The smallest signature that finishes a sentence is the fastest, and all give one answer. */
  async #translateAlone(job) {
    for (const search of this.#singles) {
      const isLast = search === this.#singles.at(-1);
      if (!isLast && !fits(job, search)) continue;
      const [result] = await this.#search(search, [job]);
      if (job.settled || isLast) return result;
    }
  }

  /** A job for each sentence. Those that fill a batch between them share a `batch`. */
  async #plan(sentences) {
    const jobs = sentences.map((text) => ({ text, bytes: encoder.encode(text), tokens: 0 }));
    let waiting = jobs.filter((job) => this.#batches.some((search) => fits(job, search)));
    if (this.#batches.every(({ rows }) => waiting.length < rows)) return jobs;
    await this.#countTokens(waiting);
    // A batch lasts as long as its longest translation, so like goes with like.
    waiting.sort((a, b) => a.tokens - b.tokens || a.bytes.length - b.bytes.length);
    for (const search of this.#batches) {
      const fitting = waiting.filter((job) => fits(job, search) && search.tokens - job.tokens < MOST_PADDING);
      while (fitting.length >= search.rows) {
        const batch = { search, jobs: fitting.splice(0, search.rows) };
        for (const job of batch.jobs) job.batch = batch;
      }
      waiting = waiting.filter((job) => !job.batch);
    }
    return jobs;
  }

  /** No token spans a space, so each distinct word is tokenized once, and many at a time. */
  async #countTokens(jobs) {
    const words = [...new Set(jobs.flatMap((job) => job.text.split(" ")))];
    const lineEnd = (await this.#tokenize("\n"))[1]; // after the space that starts every text
    const counts = new Map();
    while (counts.size < words.length) {
      const some = words.slice(counts.size, counts.size + WORDS_A_CALL);
      const ids = await this.#tokenize(some.join("\n ") + "\n");
      const ends = [...ids.keys()].filter((at) => ids[at] === lineEnd);
      if (!ends.length) ends.push(ids.length); // a word that fills the call by itself
      ends.slice(0, some.length).forEach((end, i) => counts.set(some[i], end - (ends[i - 1] ?? -1) - 1));
    }
    for (const job of jobs) {
      job.tokens = job.text.split(" ").reduce((sum, word) => sum + counts.get(word), 1);
    }
  }

  /** A result for each job, which is `settled` if a larger signature would give the same. */
  async #search({ name, size, tokens }, jobs) {
    const text = textBuffer(jobs.map((job) => job.bytes), size);
    const { translation, score, finished } = await this.#run(name, { text });
    const width = translation.length / jobs.length;
    return jobs.map((job, row) => {
      const bytes = translation.subarray(row * width, (row + 1) * width).filter(Boolean);
      const text = decoder.decode(Uint8Array.from(bytes));
      // If a long bucket wrote a text and had room left, the length limit cut it, as in any other.
      const isLimited = tokens > SHORT_TOKENS && bytes.length > 0 && bytes.length < width;
      job.settled = finished[row] === 1 || isLimited;
      return { text, score: score[row], finished: finished[row] === 1 };
    });
  }

  /** SentencePiece's ids, padded with zeros. */
  async #tokenize(text) {
    const [size] = this.metadata.signatures.tokenize.inputs.text.shape;
    return (await this.#run("tokenize", { text: textBuffer([encoder.encode(text)], size) })).ids;
  }

  /** Each token's bytes. It is spelt twice over, because a text's first space is dropped. */
  async #sizes(tokens) {
    const [length] = this.metadata.signatures.detokenize.inputs.ids.shape;
    for (const token of tokens) {
      if (this.#tokenSizes.has(token)) continue;
      const ids = new Int32Array(length).fill(token, 0, 2);
      const { translation } = await this.#run("detokenize", { ids });
      this.#tokenSizes.set(token, (translation.filter(Boolean).length + 1) >> 1);
    }
    return Array.from(tokens, (token) => this.#tokenSizes.get(token));
  }

  /** Call a signature, with a flat typed array for each input and output. */
  async #run(signature, inputs) {
    const ports = this.metadata.signatures[signature].inputs;
    const tensors = mapValues(ports, ({ shape }, name) => new Tensor(inputs[name], shape));
    let outputs = {};
    try {
      outputs = await this.#compiled.run(signature, tensors);
      return mapValues(outputs, (tensor) => tensor.toTypedArray());
    } finally {
      // Tensors live in WebAssembly memory, which no garbage collector frees.
      for (const tensor of [tensors, outputs].flatMap(Object.values)) tensor.delete();
    }
  }
}

/** The signatures that search greedily, smallest first. */
function greedySearches(signatures) {
  return Object.entries(signatures)
    .filter(([name]) => /^(translate|long_batch)/.test(name))
    .map(([name, { inputs, source_tokens }]) => {
      const { shape } = inputs.text; // [bytes] or [rows, bytes]
      const tokens = source_tokens ?? sourceTokensIn01(name);
      return { name, shape, tokens, size: shape.at(-1), rows: shape.at(-2) };
    })
    .sort((a, b) => a.size - b.size);
}

/** kseq 0.1 did not record how many tokens a search reads, and had only these names. */
function sourceTokensIn01(signature) {
  return Number(signature.split("_").at(-1)) || (signature === "translate" ? 128 : 24);
}

function fits({ bytes, tokens }, search) {
  return bytes.length < search.size && tokens <= search.tokens;
}

/** Rows of UTF-8, one byte an element, cut or zero-padded to `size`. A full row counts as cut. */
function textBuffer(rows, size) {
  const buffer = new Int32Array(rows.length * size);
  rows.forEach((bytes, row) => buffer.set(bytes.subarray(0, size), row * size));
  return buffer;
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
