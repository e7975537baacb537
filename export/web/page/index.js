// What the npm package exports.

export { readMetadata } from "./metadata.js";
export { Model } from "./model.js";
export { Glossary } from "./text/glossary.js";
export { DOUBTFUL, Translator } from "./translator.js";
