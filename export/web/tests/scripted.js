// Run the cases on stdin, in the form of tests/text/conformance.json, and print each one's result
// with what the scripted model was asked.

import { json } from "node:stream/consumers";
import { Translator } from "../page/translator.js";

async function run({ text, metadata, glossary, answers, attention }) {
  const [asked, attended] = [[], []];
  const model = {
    metadata,
    async translate(source) {
      asked.push(source);
      return answers.find((each) => each.source === source)?.reply ?? { text: "?", finished: true };
    },
    async *translateAll(sources) {
      for (const source of sources) yield this.translate(source);
    },
    async attend(source, target) {
      attended.push([source, target]);
      const found = attention.find((each) => each.source === source && each.target === target);
      if (!found?.reply) return null;
      const { source_sizes: sourceSizes, target_sizes: targetSizes, weights } = found.reply;
      return { sourceSizes, targetSizes, weights };
    },
  };
  const options = glossary.length ? { glossary } : {};
  return { result: await new Translator(model).translateText(text, options), asked, attended };
}

console.log(JSON.stringify(await Promise.all((await json(process.stdin)).map(run))));
