// Translate the texts on stdin with the .tflite that is named, through the package's Node entry.

import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { Model, Translator } from "../page/node.js";

const translator = new Translator(await Model.open(readFileSync(process.argv[2])));
const results = [];
for (const text of await json(process.stdin)) results.push(await translator.translateText(text));
console.log(JSON.stringify(results));
