// All that writes to the page. Text only ever goes into text nodes, never into markup.

export const page = Object.fromEntries(
  [...document.querySelectorAll("[id]")].map((element) => [element.id, element]),
);

const languageNames = new Intl.DisplayNames("en", { type: "language" });
const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function showModel({ languages, parameters, quantize }, file) {
  const [source, target] = languages ?? ["", ""];
  page.source.lang = source;
  page.translation.lang = target;
  page.sourceLanguage.textContent = source ? languageName(source) : "Text";
  page.targetLanguage.textContent = target ? languageName(target) : "Translation";
  page.facts.textContent = [
    file.name,
    `${(file.size / 1e6).toFixed(1)} MB`,
    `${compact.format(parameters)} parameters`,
    quantize === "none" ? "float32" : quantize,
  ].join(" · ");
}

export function showTranslation(lines) {
  const content = new DocumentFragment();
  lines.forEach((results, row) => {
    if (row) content.append("\n");
    results.forEach((result, column) => {
      if (column) content.append(" ");
      content.append(sentenceElement(result));
    });
  });
  page.translation.replaceChildren(content);

  const results = lines.flat();
  const cut = results.filter((result) => !result.finished).length;
  const milliseconds = results.reduce((sum, result) => sum + result.milliseconds, 0);
  page.timing.textContent = results.length
    ? `${sentences(results.length)} in ${Math.ceil(milliseconds)} ms`
    : "";
  page.cut.textContent = cut
    ? `A length limit cut ${sentences(cut)}, underlined above. Try shorter sentences.`
    : "";
  page.copy.disabled = !results.length;
  page.copy.textContent = "Copy";
}

export function showBusy(busy) {
  page.translation.setAttribute("aria-busy", busy);
}

export function showError(message) {
  page.error.textContent = message;
}

function sentenceElement({ text, finished }) {
  const element = document.createElement(finished ? "span" : "mark");
  element.textContent = text;
  return element;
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
