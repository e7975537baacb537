// A kseq .tflite in LiteRT.js: one sentence in, one sentence out.

import { getGlobalLiteRtPromise, loadAndCompile, loadLiteRt, Tensor } from "@litertjs/core";
import { DAMAGED, readMetadata } from "./metadata.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Model {
  #compiled;
  #signatures;

  /** Open the ArrayBuffer of a file. */
  static async open(content) {
    const metadata = readMetadata(content);
    await (getGlobalLiteRtPromise() ?? loadLiteRt(new URL("litert/", import.meta.url).href));
    try {
      const compiled = await loadAndCompile(new Uint8Array(content), { accelerator: "wasm" });
      const model = new Model(compiled, metadata);
      await model.translate("."); // the first call is slow, so it is not left to a keystroke
      return model;
    } catch (cause) {
      throw new Error(DAMAGED, { cause });
    }
  }

  constructor(compiled, metadata) {
    this.metadata = metadata;
    this.#compiled = compiled;
    this.#signatures = metadata.signatures;
  }

  /** Translate a normalized sentence. `finished` is false where a length limit cut it. */
  async translate(sentence) {
    const bytes = encoder.encode(sentence);
    if (this.#signatures.translate_short && bytes.length < this.#size("translate_short")) {
      const result = await this.#run("translate_short", bytes);
      if (result.finished) return result;
    }
    return this.#run("translate", bytes);
  }

  close() {
    this.#compiled.delete();
  }

  #size(signature) {
    return this.#signatures[signature].inputs.text.shape[0];
  }

  async #run(signature, bytes) {
    const padded = new Int32Array(this.#size(signature));
    padded.set(bytes.subarray(0, padded.length)); // the model reports a full buffer as cut
    const text = new Tensor(padded, [padded.length]);
    const outputs = await this.#compiled.run(signature, { text });
    const result = {
      text: decoder.decode(Uint8Array.from(outputs.translation.toTypedArray()).filter(Boolean)),
      finished: outputs.finished.toTypedArray()[0] === 1,
    };
    // Tensors live in WebAssembly memory, which no garbage collector frees.
    for (const tensor of [text, ...Object.values(outputs)]) tensor.delete();
    return result;
  }
}
