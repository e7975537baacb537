// Joins the page's controls to the translator.

import { Model } from "./model.js";
import { Translator } from "./translator.js";
import { page, showBusy, showError, showModel, showTranslation } from "./view.js";

const SERVED_MODEL = "model.tflite";

let translator;
let latest = new AbortController();

async function translate() {
  if (!translator) return;
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  showBusy(true);
  try {
    showTranslation(await translator.translate(page.source.value, signal));
  } catch (error) {
    if (signal.aborted) return;
    showError(`The translation failed. ${error.message}`);
  }
  showBusy(false);
}

/** A file that does not open leaves the current model in use. */
async function openModel(name, read) {
  showBusy(true);
  showError("");
  try {
    const content = await read();
    const model = await Model.open(content);
    translator?.model.close();
    translator = new Translator(model);
    showModel(model.metadata, { name, size: content.byteLength });
  } catch (error) {
    showError(`Cannot open ${name}. ${error.message}`);
  }
  if (translator) return translate();
  page.facts.textContent = "No model";
  showBusy(false);
}

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.arrayBuffer();
}

page.source.addEventListener("input", translate);
page.choose.addEventListener("click", () => page.file.click());
page.file.addEventListener("change", () => {
  const [file] = page.file.files;
  page.file.value = ""; // so that choosing the same name again counts as a change
  openModel(file.name, () => file.arrayBuffer());
});
page.copy.hidden = !navigator.clipboard; // absent over plain HTTP
page.copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(page.translation.textContent);
  page.copy.textContent = "Copied";
});

await openModel(SERVED_MODEL, () => download(SERVED_MODEL));
page.choose.disabled = false; // not sooner, or the download could replace the user's choice
