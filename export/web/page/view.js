// All that writes to the page. Text only ever goes into text nodes, never into markup.

import { DOUBTFUL } from "./translator.js";

export const CUT_MARK = " […]";
export const page = Object.fromEntries(
  [...document.querySelectorAll("[id]")].map((element) => [element.id, element]),
);

const languageNames = new Intl.DisplayNames("en", { type: "language" });
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** One model opens at a time, or a slow download could replace the user's later choice. */
export function showLoading(name) {
  page.problem.hidden = true;
  page.error.textContent = "";
  page.facts.textContent = `Loading ${name}…`;
  page.choose.disabled = page.swap.disabled = true;
  showBusy(true);
}

export function showModel(metadata, file, canSwap) {
  page.choose.disabled = page.swap.disabled = false;
  if (!metadata) {
    page.facts.textContent = "No model";
    return showBusy(false);
  }
  const [source, target] = metadata.languages ?? ["", ""];
  page.source.lang = source;
  page.translation.lang = target;
  page.sourceLanguage.textContent = source ? languageName(source) : "Text";
  page.targetLanguage.textContent = target ? languageName(target) : "Translation";
  page.swap.hidden = !canSwap;
  page.facts.textContent = [
    file.name,
    `${(file.size / 1e6).toFixed(1)} MB`,
    `${compact.format(metadata.parameters)} parameters`,
    metadata.quantize === "none" ? "float32" : metadata.quantize,
  ].join(" · ");
}

/** One translation, which takes the place of the last as its sentences arrive. */
export class Output {
  #counts = { sentences: 0, doubtful: 0, cut: 0, milliseconds: 0 };

  constructor() {
    page.translation.replaceChildren();
    for (const line of [page.timing, page.doubt, page.cut, page.refusal]) line.textContent = "";
    page.copy.disabled = true; // until the text is whole
    page.copy.textContent = "Copy";
    showBusy(true);
  }

  add({ text, finished, confidence, done, total, milliseconds }) {
    const kind = !finished ? "cut" : confidence < DOUBTFUL ? "doubtful" : null;
    if (kind) {
      const [start, end] = [text.length - text.trimStart().length, text.trimEnd().length];
      const mark = Object.assign(document.createElement("mark"), { className: kind });
      mark.textContent = text.slice(start, end) + (finished ? "" : CUT_MARK);
      page.translation.append(text.slice(0, start), mark, text.slice(Math.max(start, end)));
      this.#counts[kind]++;
    } else {
      page.translation.append(text);
    }
    this.#counts.sentences = total;
    this.#counts.milliseconds += milliseconds;
    page.timing.textContent = `${done} of ${sentences(total)}`;
  }

  finish() {
    const { sentences: count, doubtful, cut, milliseconds } = this.#counts;
    page.timing.textContent = count ? `${sentences(count)} in ${Math.ceil(milliseconds)} ms` : "";
    if (doubtful) page.doubt.textContent = `The model is unsure of ${sentences(doubtful)}, dotted above.`;
    if (cut) {
      page.cut.textContent = `A length limit cut ${sentences(cut)}, marked${CUT_MARK}. Try shorter ones.`;
    }
    page.copy.disabled = !page.translation.textContent.trim();
  }
}

export function showBusy(busy) {
  page.translation.setAttribute("aria-busy", busy);
}

export function showError(message, canRetry = false) {
  page.problem.hidden = false;
  page.error.textContent = message;
  page.retry.hidden = !canRetry;
  page.problem.scrollIntoView({ block: "nearest" }); // on a phone, the buttons are a screen below
}

export function showRefusedCopy() {
  getSelection().selectAllChildren(page.translation);
  page.refusal.textContent = "The browser refused the clipboard. The text is selected for you to copy.";
}

function sentences(count) {
  return count === 1 ? "1 sentence" : `${count} sentences`;
}

function languageName(code) {
  try {
    return languageNames.of(code);
  } catch {
    return code; // a model's languages need not be BCP 47 tags
  }
}
