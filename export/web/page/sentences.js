// From a line of typed text to the sentences that a model reads.

// What Python's str.split() takes for white space. JavaScript's \s and trim() differ from it.
const SPACE = /[\p{White_Space}\x1c-\x1f]+/u;
// Intl.Segmenter ends a sentence at any full stop before a capital, even in "Dr. J. Rossi".
const TITLE = /(^| )(\p{Lu}|[Dd]ott|[Dd]r|[Pp]rof|[Ss]ig|[Aa]vv|[Ii]ng|Mrs?|Ms|St)(\.ra|\.ssa)?\. $/u;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** Drop NUL, collapse white space and apply NFC. */
function normalize(text) {
  return text.replaceAll("\0", "").split(SPACE).filter(Boolean).join(" ").normalize("NFC");
}

export function splitSentences(line) {
  const sentences = [];
  let afterTitle = false;
  for (const { segment } of segmenter.segment(normalize(line))) {
    sentences.push(afterTitle ? sentences.pop() + segment : segment);
    afterTitle = TITLE.test(segment);
  }
  return sentences.map(normalize);
}
