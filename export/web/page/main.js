// Joins the page's controls to the translator.

import { Model } from "./model.js";
import { SERVED_MODELS } from "./site.js";
import { Glossary } from "./text/glossary.js";
import { Translator } from "./translator.js";
import * as view from "./view.js";

const { page } = view;

let translator;
let served = 0; // which of the site's models is in use; null for a file of the user's
let glossary;
let retry;
let latest = new AbortController();

async function translate() {
  if (!translator) return;
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  const output = new view.Output();
  try {
    for await (const piece of translator.stream(page.source.value, { glossary, signal })) {
      signal.throwIfAborted();
      output.add(piece);
    }
    signal.throwIfAborted();
    output.finish();
  } catch (error) {
    if (signal.aborted) return;
    view.showError(`The translation failed. ${error.message}`);
  }
  view.showBusy(false);
}

/** A file that does not open leaves the current model in use. */
async function openModel(name, read, { onOpen, again }) {
  view.showLoading(name);
  try {
    const content = await read();
    const model = await Model.open(content);
    latest.abort();
    translator?.model.close();
    translator = Object.assign(new Translator(model), { file: { name, size: content.byteLength } });
    onOpen();
  } catch (error) {
    retry = again;
    view.showError(`Cannot open ${name}. ${error.message}`, Boolean(again));
  }
  view.showModel(translator?.model.metadata, translator?.file, served !== null && SERVED_MODELS.length > 1);
  await translate();
}

/** `text`, if given, takes the source's place once the model is open. */
function openServed(index, text) {
  const name = SERVED_MODELS[index];
  return openModel(name, () => download(name), {
    onOpen() {
      served = index;
      if (text) page.source.value = text;
    },
    // LiteRT.js never loads its runtime twice, so with no model yet only a reload tries it all again.
    again: () => (translator ? openServed(index, text) : location.reload()),
  });
}

async function download(address) {
  let response, content;
  try {
    response = await fetch(address);
    content = await response.arrayBuffer();
  } catch (cause) {
    throw new Error("The download failed. Check the connection.", { cause });
  }
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return content;
}

function readGlossary() {
  const lines = page.glossary.value.split("\n").filter((line) => line.trim());
  page.glossaryError.textContent = "";
  try {
    const entries = lines.map((line) => {
      const sides = line.split(/[=\t]/);
      if (sides.length !== 2) throw new Error(`Write “${line}” as term = translation.`);
      return sides;
    });
    glossary = entries.length ? new Glossary(entries) : undefined;
  } catch (error) {
    glossary = undefined;
    page.glossaryError.textContent = `The glossary is not in use. ${error.message}`;
  }
}

page.source.addEventListener("input", translate);
page.glossary.addEventListener("input", () => {
  readGlossary();
  translate();
});
page.clear.addEventListener("click", () => {
  page.source.value = "";
  page.source.focus();
  translate();
});
page.swap.addEventListener("click", () => {
  const text = page.copy.disabled ? "" : page.translation.textContent.replaceAll(view.CUT_MARK, "");
  openServed(1 - served, text);
});
page.retry.addEventListener("click", () => retry());
page.choose.addEventListener("click", () => page.file.click());
page.file.addEventListener("change", () => {
  const [file] = page.file.files;
  page.file.value = ""; // so that choosing the same name again counts as a change
  if (file) openModel(file.name, () => file.arrayBuffer(), { onOpen: () => (served = null) });
});
page.copy.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(page.translation.textContent); // absent over plain HTTP
    page.copy.textContent = "Copied";
  } catch {
    view.showRefusedCopy();
  }
});

readGlossary(); // a browser may have restored it
await openServed(0);
// After the model, which needs the connection more. Plain HTTP has no service workers.
navigator.serviceWorker?.register("offline.js").catch(console.warn);
