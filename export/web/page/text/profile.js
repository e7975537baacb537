// What the text layer needs to know about a model.

import { everyForeign, RULES } from "./rules.js";

/** Every key of the metadata is optional, since older files lack them. */
export function profileOf({ task, languages, recase, scripts, calibration } = {}) {
  const isLatin = languages?.length && languages.every((it) => RULES.latin_languages.includes(it));
  scripts ??= isLatin ? ["Latin"] : [];
  const areKnown = scripts.length && scripts.every((name) => Object.hasOwn(RULES.scripts, name));
  const numberWords = new Map(Object.entries(RULES.number_words)).get(languages?.[0]);
  return {
    task: task ?? "translate",
    recase: recase ?? false, // whether capitals reach the model in sentence case
    foreign: areKnown ? everyForeign(scripts) : null, // matches the words that it cannot read
    numberWords: numberWords ? new RegExp(numberWords, "u") : null, // of the source's language
    calibration: Object.keys(calibration ?? {}).length ? calibration : RULES.calibration,
  };
}
