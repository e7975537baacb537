// `npm pack` runs this to fill dist/ with the library: the page's modules, less the page itself.

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const LIBRARY = ["index.js", "node.js", "metadata.js", "model.js", "translator.js", "text"];

rmSync("dist", { recursive: true, force: true });
for (const name of LIBRARY) cpSync(`page/${name}`, `dist/${name}`, { recursive: true });
writeFileSync("dist/text/data.js", `export default ${readFileSync("../../kseq/text/rules.json")}`);
cpSync("../../LICENSE", "dist/LICENSE");
