// The package's entry for Node.js, where LiteRT.js cannot load its WebAssembly by itself.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { compileFunction } from "node:vm";
import { getGlobalLiteRtPromise, loadLiteRt } from "@litertjs/core";

export * from "./index.js";

const require = createRequire(import.meta.url);

/** LiteRT.js runs its loader with a web worker's `importScripts`, so lend it one for a moment. */
async function loadRuntime() {
  const folder = join(dirname(require.resolve("@litertjs/core")), "../wasm");
  const { warn } = console;
  globalThis.self ??= globalThis;
  globalThis.importScripts = (path) => {
    const script = `${readFileSync(path, "utf8")}; return ModuleFactory;`;
    const factory = compileFunction(script, ["require", "__dirname"])(require, folder);
    globalThis.ModuleFactory = () => factory({ printErr() {} }); // it logs each step of its start
  };
  console.warn = () => {}; // that there is no WebGPU
  try {
    await loadLiteRt(folder);
  } finally {
    console.warn = warn;
    delete globalThis.importScripts;
  }
}

await (getGlobalLiteRtPromise() ?? loadRuntime());
